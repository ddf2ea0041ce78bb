// The real supervisor, workers and kernels on a described node, whose GPUs are all one real one.
//
//   warpgauge-rehearsal NODE [PROBE_GLOB...]
//
// NODE is JSON: the members of described_node.hpp, and "default_effort" in place of --quick. No
// link is real, so it keeps no file, and the JSON that it prints holds no figure.
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "base/files.hpp"
#include "base/text.hpp"
#include "check/fleet.hpp"
#include "check/outputs.hpp"
#include "check/pairs.hpp"
#include "fit/fit.hpp"
#include "hardware/topology.hpp"
#include "profile/node.hpp"
#include "rehearsal/described_node.hpp"
#include "topics/link.hpp"
#include "worker.hpp"

namespace warpgauge::rehearsal {
namespace {

Json summary_of(const Recording& recording, const Profile& profile) {
  Json summary{{"links", Json::object()},
               {"pairs", Json::object()},
               {"measured", Json::array()},
               {"warnings", profile.warnings},
               {"probe_ms", Json::object()}};
  for (const Peer& peer : profile.gpu().peers) {
    summary["links"][std::to_string(peer.index)] = link_label(peer);
    summary["pairs"][std::to_string(peer.index)] =
        link::kPeers.status.in(row_for(profile, peer.index)).value_or("ok");
  }
  for (const Metric& metric : profile.metrics) {
    if (metric.value) summary["measured"].push_back(metric.key);
  }
  for (const Series& series : recording.series) {
    if (series.probe == link::kGroup.name)
      summary["group_gpus"] = exact(link::kGpus.in(series.params));
  }
  for (const Telemetry& after : recording.telemetry) {
    if (const Number ms = field<double>(after.readings, "probe_ms"))
      summary["probe_ms"][after.probe].push_back(exact(ms));
  }
  return summary;
}

// What check makes of the faults and the wiring.
Subject judged_without_rates(const Profile& profile) {
  Subject gpu = judge_gpu(profile, {});
  gpu.figures.clear();
  std::erase_if(gpu.pairs, [](const Ruling& pair) { return pair.measured.has_value(); });
  std::erase_if(gpu.rulings, [](const Ruling& ruling) {
    return !ruling.link.empty() || !ruling.key.starts_with("run.");
  });
  std::ranges::move(worst_pairs(gpu.pairs), std::back_inserter(gpu.rulings));
  return gpu;
}

Json rehearse(const std::string& description, const std::vector<std::string>& globs) {
  const Json options = parse_json(description);
  const ScratchFolder folder;
  setenv(kNodeVariable, description.c_str(), 1);
  setenv(kFolderVariable, folder.path().c_str(), 1);
  const WorkerCommand worker{.argv = {"/proc/self/exe", "worker"},
                             .startup_seconds = this_node().stalled >= 0 ? 5.0 : 240.0};
  const Effort effort = options.value("default_effort", false) ? Effort::normal : Effort::quick;

  Json outcome{{"gpus", Json::array()}};
  std::vector<Subject> subjects;
  const auto on_task = [](const auto&...) {};
  const auto on_recorded = [&](const std::filesystem::path& samples) {
    const Recording recording = read_recording(samples);
    const Profile profile = fit_profile(recording);
    outcome["gpus"].push_back(summary_of(recording, profile));
    subjects.push_back(judged_without_rates(profile));
  };
  outcome["complete"] = record_node(worker, {.probes = {effort, globs}, .output = folder.path()},
                                    {on_task, on_recorded});
  judge_together(subjects);
  outcome["line"] = verdict_line(subjects);
  for (const Subject& gpu : subjects) outcome["verdicts"].push_back(name_of(gpu.verdict()));
  outcome["refusals"] = Json::array();
  std::ifstream refusals(shared_file("refusals"));
  for (std::string line; std::getline(refusals, line);) outcome["refusals"].push_back(line);
  return outcome;
}

}  // namespace
}  // namespace warpgauge::rehearsal

int main(int argc, char** argv) try {
  using namespace warpgauge;
  if (argc == 3 && std::string_view(argv[1]) == "worker") return serve_request(argv[2]);
  if (argc < 2) throw InputError("usage: warpgauge-rehearsal NODE [PROBE_GLOB...]");
  std::cout << pretty(rehearsal::rehearse(argv[1], {argv + 2, argv + argc}));
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
