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

void add_peer_tasks(const std::string& probe, int device, const std::vector<Peer>& peers,
                    Schedule& schedule) {
  using enum Gap::Cause;
  for (const Peer& peer : peers) {
    const Task task{probe, peer.index, device};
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

Schedule make_schedule(const ProbeChoice& choice, int device, const std::vector<Peer>& peers,
                       std::size_t visible_gpus) {
  Schedule schedule;
  for (const ProbeInfo& probe : all_probes()) {
    const std::string name(probe.name);
    if (const auto flag = excluding_flag(choice, probe)) {
      schedule.left_out.push_back({name, {}, Gap::Cause::skipped, "left out by " + *flag});
    } else if (!runs_per_peer(name) && name != kAllLinksProbe) {
      schedule.tasks.push_back({name, {}, device});
    } else if (visible_gpus < 2) {
      schedule.left_out.push_back(
          {name, {}, Gap::Cause::not_applicable, "only one GPU is visible"});
    } else if (peers.empty()) {
      schedule.left_out.push_back({name, {}, Gap::Cause::skipped, "--device names only one GPU"});
    } else if (runs_per_peer(name)) {
      add_peer_tasks(name, device, peers, schedule);
    } else {
      Task& task = schedule.tasks.emplace_back(Task{name, {}, device});
      for (const Peer& peer : peers) task.others.push_back(peer.index);
    }
  }
  return schedule;
}

NodePlan plan_node(const std::vector<Schedule>& schedules) {
  if (schedules.size() == 1) return {{schedules.front().tasks}, {}};
  NodePlan plan;
  for (const Schedule& schedule : schedules) {
    std::vector<Task>& own = plan.side_by_side.emplace_back();
    for (const Task& task : schedule.tasks)
      (needs_node_alone(task.probe) ? plan.in_turn : own).push_back(task);
  }
  std::ranges::stable_partition(plan.in_turn,
                                [](const Task& task) { return task.probe != kAllLinksProbe; });
  return plan;
}

}  // namespace warpgauge
