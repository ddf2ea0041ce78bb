// The commands that hand a run to people and to other tools: report, export and samples.
#include <algorithm>
#include <set>

#include "base/files.hpp"
#include "base/refuse.hpp"
#include "base/text.hpp"
#include "base/utc.hpp"
#include "check/fleet.hpp"
#include "cli/argument.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "export/export.hpp"
#include "export/prometheus.hpp"
#include "profile/locate.hpp"
#include "profile/node.hpp"
#include "report/fleet_page.hpp"
#include "report/page.hpp"

namespace warpgauge {
namespace {

using Paths = std::vector<std::filesystem::path>;

Paths with_standards(Paths inputs, const CheckRequest& check) {
  inputs.insert(inputs.end(), {check.policy.value_or(""), check.hosts.value_or("")});
  inputs.insert(inputs.end(), check.specs.begin(), check.specs.end());
  return inputs;
}

Standards page_standards(const CheckRequest& check) {
  Standards standards = standards_of(check);
  if (const Policy& policy = standards.policy;
      policy.gpus || policy.max_age_seconds || !policy.hosts.empty())
    warn({"this page does not judge the policy's gpus, hosts or max_age; --fleet does"});
  return standards;
}

// Nothing where they make a fleet: they are too many, or one folder holds several runs. A plot has
// no verdict, so it takes those too.
std::optional<Paths> side_by_side(const ReportRequest& request) {
  Paths files;
  for (const std::string& argument : request.profiles) {
    const Paths below = find_run_files(argument, kProfileFile, kMostReportedGpus + 1);
    const auto is_of_first_run = [&](const auto& file) {
      return file.parent_path().parent_path() == below.front().parent_path().parent_path();
    };
    const auto is_one_run = [&](const Paths& found) {
      return std::ranges::all_of(found, is_of_first_run);
    };
    // A run that was killed has only samples.
    if (!request.plot &&
        (below.empty() || !is_one_run(below) ||
         !is_one_run(find_run_files(argument, kSamplesFile, kMostReportedGpus + 1))))
      return std::nullopt;
    if (below.size() > 1) {
      files.insert(files.end(), below.begin(), below.end());
    } else {
      files.push_back(locate(argument, kProfileFile).file);
    }
  }
  return files.size() <= kMostReportedGpus ? std::optional(files) : std::nullopt;
}

std::vector<Profile> other_peers(const Paths& files, const std::vector<Profile>& profiles) {
  const auto identity = [](const Profile& gpu) {
    return std::pair(run_identity(gpu), gpu.gpu().ordinal());
  };
  const auto named = collect(profiles, identity);
  std::set known(named.begin(), named.end());
  std::vector<Profile> peers;
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (Profile& peer : peers_beside(files[i], profiles[i])) {
      if (known.insert(identity(peer)).second) peers.push_back(std::move(peer));
    }
  }
  return peers;
}

// Another format's name on the file would mislead whatever opens it.
void require_fitting_name(const std::string& output, bool is_plot) {
  const std::string ending = lowercase(std::filesystem::path(output).extension().string());
  constexpr std::array kPictures{".png", ".jpg",  ".jpeg", ".gif", ".webp", ".bmp",
                                 ".tif", ".tiff", ".pdf",  ".eps", ".ps",   ".svgz"};
  if (std::ranges::count(kPictures, ending) == 0 && (is_plot || ending != ".svg")) return;
  if (!is_plot)
    refuse(
        "a report is HTML, not {}; --plot NAME gives one plot as SVG, and a browser prints the "
        "page to PDF",
        ending);
  refuse("a plot is SVG, not {}; to convert it: -o - | rsvg-convert -f png -o plot.png", ending);
}

ExportOptions options_of(const ExportRequest& request) {
  ExportOptions options;
  for (const std::string& setting : request.settings) {
    const std::size_t sign = setting.find('=');
    if (sign == std::string::npos) refuse("--set {} is not KEY=VALUE", setting);
    options.given[setting.substr(0, sign)] = setting.substr(sign + 1);
  }
  if (request.base) options.base = read_text(*request.base);
  return options;
}

// A file that cannot be read has its series, so the export itself is whole.
std::string as_prometheus(Results& results, const Standards& standards) {
  const double now = seconds_now();
  PrometheusText metrics(!results.lone, now);
  results.for_each(
      [&](const ResultFile& /*file*/, const Profile& profile) { metrics.add_figures(profile); });
  metrics.add_verdicts(judge_stored_runs(results.roster(), standards, now));
  return metrics.text();
}

std::pair<std::string, ExitCode> as_one_document(Results& results, const ExportRequest& request) {
  const bool is_csv = request.format == "csv";
  const bool is_json = request.format == "json";
  if (!is_csv && !is_json && request.format != "markdown")
    refuse("--to {} describes one GPU; name one, such as {}", request.format,
           results.roster().gpus.front().now->path);
  std::string text = is_csv ? kCsvHeader : "";
  const auto add = [&](const ResultFile& /*file*/, const Profile& profile) {
    if (!is_csv && !text.empty()) text += is_json ? ',' : '\n';
    text += is_csv ? as_csv_rows(profile) : export_profile(profile, request.format, {}).text;
  };
  const ExitCode code = results.for_each(add, request.all_runs);
  return {is_json ? '[' + text + "]\n" : std::move(text), code};
}

}  // namespace

ExitCode report_command(const ReportRequest& request, const CheckRequest& check,
                        const std::string& output) {
  require_fitting_name(output, request.plot.has_value());
  const auto files = request.fleet || check.hosts ? std::nullopt : side_by_side(request);
  if (!files) {
    if (request.plot) refuse("a plot holds up to {} GPUs; name those", kMostReportedGpus);
    const Standards standards = standards_of(check);
    const double now = seconds_now();
    const Roster roster(request.profiles, now, kEveryRun);
    if (roster.archive.files.empty())
      refuse("{} holds no {}", joined(request.profiles, ", "), kProfileFile);
    write_output(output, fleet_page(roster, standards, now),
                 with_standards(inputs_of(roster), check));
    return ExitCode::ok;
  }
  const auto profiles = collect(*files, read_profile);
  const auto peers = other_peers(*files, profiles);
  write_output(output,
               request.plot ? report_plot(profiles, *request.plot, peers)
                            : report_page(profiles, page_standards(check), peers),
               with_standards(*files, check));
  return ExitCode::ok;
}

ExitCode export_command(const std::string& profile, const ExportRequest& request,
                        const CheckRequest& check, const std::string& output) {
  const ExportOptions options = options_of(request);
  check_export(request.format, options);
  const bool has_verdicts = request.format == "prometheus";
  if (!has_verdicts && (check.policy || check.hosts || !check.specs.empty()))
    refuse("--to {} holds no verdict, so it takes no --policy, --spec or --hosts", request.format);
  if (has_verdicts && request.all_runs) refuse("--to prometheus holds only the newest runs");
  Results results(profile, request.all_runs ? kEveryRun : kMostOpenedRuns);
  if (!request.all_runs) results.say_passed_over();
  if (has_verdicts) {
    const std::string text = as_prometheus(results, standards_of(check));
    write_output(output, text, with_standards(inputs_of(results.roster()), check));
    return ExitCode::ok;
  }
  if (!results.lone || request.all_runs) {
    const auto [text, code] = as_one_document(results, request);
    write_output(output, text, inputs_of(results.roster()));
    return code;
  }
  const Exported exported =
      export_profile(read_profile(results.lone->file), request.format, options);
  write_output(output, exported.text, {results.lone->file, request.base.value_or("")});
  for (const std::string& note : exported.notes) say(note);
  return ExitCode::ok;
}

ExitCode samples_command(const std::string& samples, bool as_json, const std::string& output) {
  const auto file = locate(samples, kSamplesFile).file;
  const Recording recording = read_recording(file);
  warn(recording.warnings);
  write_output(output, sample_rows(recording, as_json), {file});
  return ExitCode::ok;
}

}  // namespace warpgauge
