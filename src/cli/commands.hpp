// Each command as a function of its arguments. They throw InputError and MeasureError.
#pragma once

#include <string>
#include <vector>

#include "base/error.hpp"
#include "check/judge.hpp"
#include "fit/curve_file.hpp"
#include "run/record_node.hpp"

namespace warpgauge {

ExitCode run_command(const WorkerCommand& worker, const RunRequest& request);
ExitCode doctor_command(const WorkerCommand& worker, const std::vector<std::string>& devices);

// An empty `output` is standard output.
ExitCode fit_command(const std::string& samples, const std::string& output);
ExitCode fit_curve_command(const std::string& file, const CurveHints& hints, bool as_json);
ExitCode redact_command(const std::string& run, const std::string& output);

struct ShowRequest {
  std::vector<std::string> words;  // profiles and filters
  std::vector<std::string> only;
  bool summary = false;
};

ExitCode show_command(const ShowRequest& request);
ExitCode get_command(const std::string& profile, const std::string& key);

// `topic` is "probes", "metrics", "results", or empty for all.
ExitCode list_command(const std::string& topic, bool as_json);

struct CheckRequest {
  std::vector<std::string> paths;  // none for this node
  std::vector<std::string> specs;
  std::optional<std::string> policy;
  std::optional<std::string> hosts;
  bool all = false;
  bool json = false;
  bool junit = false;
  bool line = false;
};

struct CompareRequest {
  std::string before;
  std::string after;
  double threshold_percent = 5;
  std::vector<std::string> only;
  bool ratios = false;
};

Standards standards_of(const CheckRequest& request);

ExitCode check_command(const WorkerCommand& worker, const RunRequest& run,
                       const CheckRequest& request);
ExitCode compare_command(const CompareRequest& request, bool as_json);

struct ReportRequest {
  std::vector<std::string> profiles;
  std::optional<std::string> plot;
  bool fleet = false;
};

struct ExportRequest {
  std::string format;
  std::optional<std::string> base;
  std::vector<std::string> settings;  // KEY=VALUE
  bool all_runs = false;
};

ExitCode report_command(const ReportRequest& request, const CheckRequest& check,
                        const std::string& output);
ExitCode export_command(const std::string& profile, const ExportRequest& request,
                        const CheckRequest& check, const std::string& output);
ExitCode samples_command(const std::string& samples, bool as_json, const std::string& output);

struct PredictRequest {
  std::vector<std::string> words;  // profiles, and then perhaps a description's file
  Json members = Json::object();   // from flags, in place of the file's
  bool each = false;               // the file's list is a sweep, and no step
};

struct AccessRequest {
  std::optional<std::string> file;
  Json members = Json::object();
  bool measure = false;
};

struct ExplainRequest {
  std::string file;
  std::optional<std::string> on;      // another GPU's profile
  std::optional<std::string> before;  // an earlier file of the same program
  std::vector<std::string> kernels;   // parts of names
  std::optional<std::size_t> top;
};

struct VerifyRequest {
  std::vector<std::string> devices;
  std::optional<std::string> measured;  // an earlier verify.json, in place of a GPU
};

ExitCode predict_command(const PredictRequest& request, bool as_json);
ExitCode access_command(const WorkerCommand& worker, const std::string& profile,
                        const AccessRequest& request, const std::vector<std::string>& devices,
                        bool as_json);
ExitCode explain_command(const std::string& profile, const ExplainRequest& request, bool as_json);
ExitCode verify_command(const WorkerCommand& worker, const std::string& source,
                        const VerifyRequest& request, bool as_json, const std::string& output);

struct InstructionRequest {
  std::vector<std::string> words;     // profiles and forms
  std::vector<std::string> measured;  // PTX to time on a GPU
};

ExitCode instruction_command(const WorkerCommand& worker, const InstructionRequest& request,
                             const std::vector<std::string>& devices, bool as_json);

// Parses the arguments, runs the command and reports its errors. Returns the exit code.
int run_command_line(int argc, const char* const* argv, const WorkerCommand& worker);

}  // namespace warpgauge
