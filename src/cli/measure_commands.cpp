// The commands run and doctor.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/files.hpp"
#include "base/text.hpp"
#include "check/outputs.hpp"
#include "check/summary.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "fit/fit.hpp"
#include "profile/node.hpp"
#include "profile/table.hpp"
#include "report/page.hpp"
#include "run/selection.hpp"
#include "samples/codec.hpp"
#include "topics/catalogue.hpp"
#include "topics/soak.hpp"

namespace warpgauge {
namespace {

ExitCode outcome_of(const Recording& recording, const Profile& profile) {
  ExitCode code = recording.complete ? ExitCode::ok : ExitCode::inconclusive;
  for (const Gap& gap : recording.gaps) {
    if (gap.is_error()) code = worse(code, ExitCode::inconclusive);
    if (condemns(gap.cause)) code = ExitCode::hardware_failed;
  }
  for (const Metric& metric : profile.metrics) {
    if (!is_trouble(metric.status)) continue;
    code = worse(code, ExitCode::inconclusive);
    // The warnings have named whatever cost a whole probe.
    if (metric.status == Status::invalid)
      say(fmt::format("{} is invalid: {}", metric.key, metric.reason));
  }
  return code;
}

void keep_beside(const std::filesystem::path& samples, const char* name,
                 const std::string& text) try {
  write_atomically(samples.parent_path() / name, text);
} catch (const InputError& error) {
  throw MeasureError(fmt::format("{}; the samples are kept for 'warpgauge fit'", error.what()));
}

// One GPU of a run.
struct Result {
  std::filesystem::path samples;
  Recording recording;
  Profile profile;
};

Result fit_and_store(const std::filesystem::path& samples) {
  Recording recording = read_recording(samples);
  const std::string text = to_text(fit_profile(recording));
  keep_beside(samples, kProfileFile, text);
  return {samples, std::move(recording), parse_profile(text)};  // rounded as it is stored
}

void store_reports(const std::vector<Result>& results) {
  for (std::size_t gpu = 0; gpu < results.size(); ++gpu) {
    auto peers = collect(results, &Result::profile);
    peers.erase(peers.begin() + static_cast<std::ptrdiff_t>(gpu));
    keep_beside(results[gpu].samples, "report.html",
                report_page({results[gpu].profile}, {}, peers));
  }
}

// A fault of the hardware is the outcome even where nothing can be printed.
ExitCode show_results(const std::vector<Result>& results, bool as_summary) {
  ExitCode code = ExitCode::ok;
  std::optional<std::string> failure;
  const auto print = [&](const std::string& text) {
    try {
      print_data(text);
    } catch (const InputError& error) {
      failure = error.what();
    }
  };
  for (const auto& [samples, recording, profile] : results) {
    if (!as_summary) print(render_table(profile, output_takes_colour()) + '\n');
    warn(profile.warnings);
    code = worse(code, outcome_of(recording, profile));
    const Subject health = judge_endurance(profile);
    if (health.verdict() > Verdict::pass || profile.run.contains(soak::kAskedSeconds))
      print(fmt::format("The soak and the error counters of gpu{}: {}\n{}\n", health.index,
                        name_of(health.verdict()), findings_text(health, output_takes_colour())));
    if (profile.run.contains(soak::kAskedSeconds))
      code = worse(code, exit_code_of(health.verdict()));
    if (!as_summary) say("samples, profile and report are in " + samples.parent_path().string());
  }
  const auto node = collect(results, &Result::profile);
  if (as_summary && !results.empty()) {
    const std::filesystem::path folder = results.front().samples.parent_path();
    print(fmt::format("{}Files in {}; 'warpgauge show' on it gives more.\n",
                      render_summary(node, {}, output_takes_colour()),
                      printable((results.size() > 1 ? folder.parent_path() : folder).string())));
  } else {
    print(render_matrix(node));
  }
  if (failure) say(*failure);
  return failure ? worse(code, ExitCode::bad_input) : code;
}

ExitCode examine_gpu(const WorkerCommand& worker, const Device& gpu, const Schedule& schedule) {
  std::string text =
      '\n' +
      printable(fmt::format("GPU {}: {}, compute capability {}, {}, {}", gpu.ordinal(), gpu.name,
                            gpu.compute_capability, gpu.pci_bus_id, gpu.uuid)) +
      '\n';

  ExitCode code = ExitCode::ok;
  std::map<std::string, std::vector<std::string>> obstacles;
  const auto note = [&](const Gap& gap) {
    obstacles[gap.probe].push_back(gap.reason);
    if (gap.is_error()) code = ExitCode::inconclusive;
  };
  std::ranges::for_each(schedule.left_out, note);
  supervise(worker, {{.plan_only = true}, schedule.tasks},
            [&](const Task& /*task*/, const Message& message) {
              if (const auto* gap = std::get_if<Gap>(&message)) note(*gap);
            });

  for (const std::string& probe : probe_names()) {
    const auto& reasons = obstacles[probe];
    text += fmt::format("  {:<20} {}\n", probe,
                        reasons.empty() ? "ready" : printable(joined(reasons, "; ")));
  }
  print_data(text);
  return code;
}

}  // namespace

ExitCode run_command(const WorkerCommand& worker, const RunRequest& request) {
  // All is stored before anything is printed, since a reader that leaves ends this process.
  std::vector<Result> results;
  const RunProgress progress{show_task, [&](const std::filesystem::path& samples) {
                               results.push_back(fit_and_store(samples));
                             }};
  // Who chooses probes wants their figures, which the summary may lack.
  const bool as_summary = output_is_terminal() && request.probes.only.empty();
  try {
    const bool complete = record_node(worker, request, progress);
    store_reports(results);
    if (!complete) throw MeasureError("interrupted");
  } catch (const MeasureError& error) {
    const ExitCode code = show_results(results, as_summary);
    say(error.what());
    return worse(code, ExitCode::inconclusive);
  }
  return show_results(results, as_summary);
}

ExitCode doctor_command(const WorkerCommand& worker, const std::vector<std::string>& devices) {
  std::ranges::for_each(devices, check_device_selector);
  print_data("warpgauge " WARPGAUGE_VERSION "\n");
  Inventory inventory;
  try {
    inventory = take_inventory(worker);
  } catch (const MeasureError& error) {
    print_data(
        fmt::format("Nothing can be measured here: {}\nCommands that read files still work.\n",
                    printable(error.what())));
    return ExitCode::inconclusive;
  }
  const Json machine = json_of(inventory.machine);
  print_data(printable(fmt::format("Driver {} for CUDA {}; built with CUDA {}",
                                   text_of(member(machine, "driver_version"),
                                           "of unknown version (no NVML, so no telemetry)"),
                                   text_of(member(machine, "driver_cuda_version")),
                                   text_of(member(machine, "toolkit_version")))) +
             '\n');
  ExitCode code = ExitCode::ok;
  const auto gpus = select_devices(inventory, devices);
  for (const Device& gpu : gpus) {
    const Schedule schedule =
        make_schedule({.effort = Effort::full, .soak_seconds = soak::kLeastSeconds}, gpu,
                      inventory.gpus.size(), routes_among(gpus));
    code = worse(code, examine_gpu(worker, gpu, schedule));
  }
  return code;
}

}  // namespace warpgauge
