// The commands that give verdicts: check and compare.
#include <algorithm>
#include <cmath>

#include "base/files.hpp"
#include "base/refuse.hpp"
#include "base/suggestion.hpp"
#include "base/text.hpp"
#include "base/utc.hpp"
#include "check/comparison_outputs.hpp"
#include "check/fleet.hpp"
#include "check/outputs.hpp"
#include "check/ratios.hpp"
#include "cli/argument.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace warpgauge {
namespace {

// Each format still gets its output where nothing could be measured.
std::vector<Subject> measure_and_judge(const WorkerCommand& worker, const RunRequest& run,
                                       Standards standards) {
  standards.policy.hosts.clear();  // one node cannot answer for the others
  try {
    return judge_this_node(worker, run, standards, show_task);
  } catch (const MeasureError& error) {
    Subject node{.kind = Subject::Kind::host, .host = "this host", .rulings = {{"run"}}};
    node.rulings.front().conclude(Verdict::inconclusive, Cause::no_figure, error.what());
    say(error.what());
    return {node};
  }
}

// A lone name is a file's, so that a slip in one does not read as a silent host.
std::vector<std::string> hosts_in(const std::string& argument) {
  std::error_code ignored;
  const bool is_range = argument.find_first_of("[,") != std::string::npos &&
                        argument.find('/') == std::string::npos &&
                        !std::filesystem::exists(argument, ignored);
  return is_range ? parse_text_of("--hosts", argument, parse_host_list)
                  : parse_file(argument, parse_host_list);
}

ExitCode print_verdicts(const std::vector<Subject>& subjects,
                        const std::vector<PassedOver>& passed_over, const CheckRequest& request) {
  if (request.json) {
    print_verdict_json(subjects, passed_over, print_data);
  } else if (request.junit) {
    print_verdict_junit(subjects, print_data);
  } else if (request.line) {
    print_data(verdict_line(subjects) + '\n');
  } else {
    const auto gpus = std::ranges::count(subjects, Subject::Kind::gpu, &Subject::kind);
    print_verdict_table(subjects, passed_over, request.all || gpus <= 2, output_takes_colour(),
                        print_data);
  }
  return exit_code_of(verdict_of(subjects));
}

CompareOptions options_of(const CompareRequest& request) {
  if (std::isnan(request.threshold_percent)) refuse("--threshold is not a number");
  const auto keys = compared_keys();
  for (const std::string& glob : request.only) {
    if (std::ranges::any_of(keys, [&](const std::string& key) { return matches_glob(glob, key); }))
      continue;
    refuse("--only '{}' matches no metric{}", glob, suggestion(glob, keys));
  }
  return {request.threshold_percent / 100, request.only};
}

ExitCode print_changes(const Profile& before, const Profile& after, const CompareOptions& options,
                       bool as_json) {
  const Comparison comparison = compare_profiles(before, after, options);
  print_data(as_json ? pretty(json_of(comparison))
                     : comparison_table(comparison, output_takes_colour()));
  if (!comparison.has_measured) say("the two profiles have no measured figure in common");
  if (before.gpu().name != after.gpu().name || before.gpu().uuid != after.gpu().uuid)
    say("these are two different cards; --ratios sets them side by side, with no verdict");
  return comparison.exit_code();
}

ExitCode print_ratios(const Profile& first, const Profile& second, const CompareOptions& options,
                      bool as_json) {
  const auto ratios = ratios_between(first, second, options);
  if (ratios.empty()) throw MeasureError("the two profiles have no figure in common");
  print_data(as_json ? pretty(json_of(ratios)) : ratio_table(ratios, first, second));
  return ExitCode::ok;
}

}  // namespace

Standards standards_of(const CheckRequest& request) {
  Standards standards;
  for (const std::string& file : request.specs)
    parse_file(file, [&](std::string_view text) { standards.specs.extend(text); });
  if (request.policy) standards.policy = parse_file(*request.policy, parse_policy);
  if (request.hosts) standards.policy.hosts = hosts_in(*request.hosts);
  return standards;
}

ExitCode check_command(const WorkerCommand& worker, const RunRequest& run,
                       const CheckRequest& request) {
  const Standards standards = standards_of(request);
  if (request.paths.empty()) {
    if (request.hosts)
      refuse("--hosts is for a check of stored runs: one node cannot answer for others");
    return print_verdicts(measure_and_judge(worker, run, standards), {}, request);
  }
  if (!run.devices.empty() || run.probes.soak_seconds > 0)
    refuse("{} is for a check of this node, which takes no path",
           run.devices.empty() ? "--soak" : "--device");
  const double now = seconds_now();
  const Roster roster(request.paths, now);
  const auto subjects = judge_stored_runs(roster, standards, now);
  if (subjects.empty()) say("no profile was found in " + joined(request.paths, ", "));
  if (request.junit || request.line) say_passed_over(roster);
  return print_verdicts(subjects, roster.passed_over, request);
}

ExitCode compare_command(const CompareRequest& request, bool as_json) {
  const CompareOptions options = options_of(request);
  Results before(request.before);
  Results after(request.after);
  before.say_passed_over();
  after.say_passed_over();
  if (before.lone && after.lone) {
    const Profile old_profile = read_profile(before.lone->file);
    return (request.ratios ? print_ratios : print_changes)(
        old_profile, read_profile(after.lone->file), options, as_json);
  }
  if (request.ratios) refuse("--ratios takes two GPUs; name one's folder on each side");
  const auto gpus = compare_fleets(before.roster(), after.roster(), options);
  print_data(as_json ? pretty(json_of(gpus)) : comparison_table(gpus, output_takes_colour()));
  return exit_code_of(gpus);
}

}  // namespace warpgauge
