#include "run/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "samples/probes.hpp"

namespace warpgauge {
namespace {

// The flag that leaves the probe out, if one does. A probe named by --only runs under --quick too.
std::optional<std::string> excluding_flag(const ProbeChoice& choice, const ProbeInfo& probe) {
  const auto matches = [&](const std::string& glob) {
    return matches_glob(glob, std::string(probe.name));
  };
  if (std::ranges::any_of(choice.skip, matches)) return "--skip";
  if (choice.only.empty()) {
    if (choice.effort == Effort::quick && !probe.quick) return "--quick";
  } else if (std::ranges::none_of(choice.only, matches)) {
    return "--only";
  }
  return std::nullopt;
}

void check_globs(const std::string& flag, const std::vector<std::string>& globs) {
  const auto names = probe_names();
  for (const std::string& glob : globs) {
    const auto matches = [&](const std::string& name) { return matches_glob(glob, name); };
    if (std::ranges::any_of(names, matches)) continue;
    const bool is_group = std::ranges::any_of(
        names, [&](const std::string& name) { return name.starts_with(glob + '.'); });
    throw InputError(
        fmt::format("{} '{}' matches no probe; did you mean '{}'? 'warpgauge list' "
                    "names them all",
                    flag, glob, is_group ? glob + ".*" : nearest(glob, names)));
  }
}

void add_peer_tasks(const std::string& probe, const std::vector<Peer>& peers,
                    std::size_t visible_gpus, Schedule& schedule) {
  using enum Gap::Cause;
  if (visible_gpus < 2) {
    schedule.left_out.push_back({probe, {}, not_applicable, "only one GPU is visible"});
  } else if (peers.empty()) {
    schedule.left_out.push_back({probe, {}, skipped, "--device names only one GPU"});
  }
  for (const Peer& peer : peers) {
    const Task task{probe, peer.index};
    if (peer.link == "none") {
      schedule.left_out.push_back({probe, task.params(), not_applicable,
                                   fmt::format("no peer access to GPU {}", peer.index)});
    } else {
      schedule.tasks.push_back(task);
    }
  }
}

}  // namespace

void check_probe_choice(const ProbeChoice& choice) {
  check_globs("--only", choice.only);
  check_globs("--skip", choice.skip);
  const auto excluded = [&](const ProbeInfo& probe) {
    return excluding_flag(choice, probe).has_value();
  };
  if (std::ranges::all_of(all_probes(), excluded))
    throw InputError("--skip leaves no probe to run");
}

Schedule make_schedule(const ProbeChoice& choice, const std::vector<Peer>& peers,
                       std::size_t visible_gpus) {
  Schedule schedule;
  for (const ProbeInfo& probe : all_probes()) {
    const std::string name(probe.name);
    if (const auto flag = excluding_flag(choice, probe)) {
      schedule.left_out.push_back({name, {}, Gap::Cause::skipped, "left out by " + *flag});
    } else if (runs_per_peer(name)) {
      add_peer_tasks(name, peers, visible_gpus, schedule);
    } else {
      schedule.tasks.push_back({name});
    }
  }
  return schedule;
}

}  // namespace warpgauge
