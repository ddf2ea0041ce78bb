// What the files that declare commands share. They alone include CLI11, which is slow to compile.
#pragma once

#include <CLI/CLI.hpp>

#include "base/text.hpp"
#include "cli/commands.hpp"

namespace warpgauge {

inline constexpr const char* kProfileHelp =
    "profile.json, a run's folder or a bundled result's name";
inline constexpr const char* kFleetHelp =
    "A profile, a bundled result's name, or the folder of a GPU, a node or a fleet";
inline constexpr const char* kSamplesHelp =
    "samples.jsonl, a run's folder or a bundled result's name";
inline constexpr const char* kOutputHelp = "Write here, not to standard output";

// Where the parser leaves each command's arguments.
struct Arguments {
  RunRequest request;
  bool quick = false;
  bool full = false;
  std::string max_memory;
  std::string input;
  std::string output;
  std::string word;
  bool json = false;
  CurveHints hints;
  ShowRequest show;
  CheckRequest check;
  CompareRequest compare;
  ReportRequest report;
  ExportRequest exported;
  PredictRequest predict;
  AccessRequest access;
  ExplainRequest explain;
  VerifyRequest verify;
  InstructionRequest instruction;
};

struct Commands {
  explicit Commands(const char* description) : app(description, "warpgauge") {}

  CLI::App& add(const std::string& name, const std::string& summary,
                const std::vector<std::string>& examples, std::function<ExitCode()> action) {
    actions[name] = std::move(action);
    return *app.add_subcommand(name, summary)
                ->footer("Examples:\n  warpgauge " + joined(examples, "\n  warpgauge "));
  }

  template <class Value>
  static CLI::Option* add_value(CLI::App& command, const char* flag, Value& value, const char* type,
                                const std::string& help) {
    return command.add_option(flag, value, help)->type_name(type)->allow_extra_args(false);
  }

  static CLI::Option* add_list(CLI::App& command, const char* flag,
                               std::vector<std::string>& values, const char* type,
                               const char* help) {
    return add_value(command, flag, values, type, help)->delimiter(',');
  }

  void add_profile(CLI::App& command, const char* help = kProfileHelp) {
    command.add_option("PROFILE", arguments.input, help)->required();
  }
  void add_json(CLI::App& command) { command.add_flag("--json", arguments.json, "Print JSON"); }

  void add_output(CLI::App& command, const char* type, const char* help, bool required = false) {
    add_value(command, "-o,--output", arguments.output, type, help)
        ->required(required)
        ->check([](const std::string& path) { return path.empty() ? "the path is empty" : ""; });
  }

  CLI::App app;
  Arguments arguments;
  std::map<std::string, std::function<ExitCode()>> actions;
};

void add_model_commands(Commands& all, const WorkerCommand& worker);

}  // namespace warpgauge
