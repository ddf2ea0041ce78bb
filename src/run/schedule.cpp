#include "run/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/refuse.hpp"
#include "base/suggestion.hpp"
#include "base/text.hpp"
#include "topics/catalogue.hpp"
#include "topics/soak.hpp"

namespace warpgauge {
namespace {

// The flag that leaves the probe out, if one does. A probe named by --only runs under --quick too.
std::optional<std::string> excluding_flag(const ProbeChoice& choice, const Probe& probe) {
  const auto matches = [&](const std::string& glob) {
    return matches_glob(glob, std::string(probe.name));
  };
  if (std::ranges::any_of(choice.skip, matches)) return "--skip";
  if (soak::is_soak(&probe)) {
    if (choice.soak_seconds == 0) return "a run with no --soak";
  } else if (choice.only.empty()) {
    if (choice.effort < probe.effort)
      return probe.effort == Effort::full ? "a run with no --full" : "--quick";
  } else if (std::ranges::none_of(choice.only, matches)) {
    return choice.chooser;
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
    refuse("{} '{}' matches no probe{} ('warpgauge list' names them all)", flag, glob,
           suggestion(glob, is_group ? std::vector{glob + ".*"} : names));
  }
}

void add_pairs(Task task, const Device& gpu, Schedule& schedule) {
  for (const Peer& peer : gpu.peers) {
    task.peer = peer.index;
    task.over_pcie = peer.link == PeerLink::pcie;
    if (peer.link == PeerLink::none) {
      schedule.left_out.push_back(task.gap(Gap::Cause::not_applicable,
                                           fmt::format("no peer access to GPU {}", peer.index)));
    } else {
      schedule.tasks.push_back(task);
    }
  }
}

std::vector<Task> in_rounds(std::vector<Task> tasks, Effort effort) {
  // Six is the fewest that give a median a 95% interval.
  constexpr unsigned kRounds = 6;
  if (effort == Effort::quick) return tasks;
  const auto drifting =
      std::ranges::stable_partition(tasks, [](const Task& task) { return !drifts(*task.probe); });
  const auto others = drifting.begin() - tasks.begin();
  std::vector<Task> spread;
  for (unsigned round = 1; round <= kRounds; ++round) {
    spread.insert(spread.end(), tasks.begin() + (others * (round - 1) / kRounds),
                  tasks.begin() + (others * round / kRounds));
    for (const Task& task : drifting) spread.emplace_back(task).round = round;
  }
  return spread;
}

}  // namespace

void check_probe_choice(const ProbeChoice& choice) {
  check_globs("--only", choice.only);
  check_globs("--skip", choice.skip);
  const auto excluded = [&](const Probe* probe) {
    return excluding_flag(choice, *probe).has_value();
  };
  if (std::ranges::all_of(all_probes(), excluded))
    refuse("no probe is left to run{}",
           choice.skip.empty() ? "; the soak's need --soak DURATION" : " after --skip");
}

Schedule make_schedule(const ProbeChoice& choice, const Device& gpu, std::size_t visible_gpus,
                       const std::vector<Route>& routes) {
  using enum Gap::Cause;
  Schedule schedule;
  for (const Probe* probe : all_probes()) {
    Task task{probe, {}, gpu.ordinal()};
    if (probe == &soak::kLoad) task.soak_seconds = choice.soak_seconds;
    if (const auto flag = excluding_flag(choice, *probe)) {
      schedule.left_out.push_back(task.gap(skipped, "left out by " + *flag));
    } else if (probe->reach == Reach::local || probe->reach == Reach::host) {
      schedule.tasks.push_back(task);
    } else if (visible_gpus < 2) {
      schedule.left_out.push_back(task.gap(not_applicable, "only one GPU is visible"));
    } else if (gpu.peers.empty()) {
      schedule.left_out.push_back(task.gap(skipped, "--device names only one GPU"));
    } else if (probe->reach == Reach::all_peers) {
      task.others = collect(gpu.peers, &Peer::index);
      schedule.tasks.push_back(task);
    } else if (probe->reach == Reach::each_peer) {
      add_pairs(task, gpu, schedule);
    } else if (std::ranges::any_of(routes,
                                   [&](Route route) { return route.touches(task.device); })) {
      task.routes = routes;
      task.over_pcie = std::ranges::all_of(gpu.peers, [](const Peer& peer) {
        return peer.link == PeerLink::pcie || peer.link == PeerLink::none;
      });
      schedule.tasks.push_back(task);
    } else {
      schedule.left_out.push_back(
          task.gap(not_applicable, "no peer access, or none by the other GPUs' kind of link"));
    }
  }
  if (choice.wants) std::erase_if(schedule.tasks, std::not_fn(choice.wants));
  return schedule;
}

NodePlan plan_node(const std::vector<Schedule>& schedules, Effort effort) {
  NodePlan plan;
  for (const Schedule& schedule : schedules) {
    std::vector<Task>& own = plan.side_by_side.emplace_back();
    std::vector<Task>& last = plan.afterwards.emplace_back();
    std::vector<Task> shared;
    for (const Task& task : schedule.tasks) {
      const bool is_own = task.probe->reach == Reach::local || schedules.size() == 1;
      std::vector<Task>& earlier = is_own ? own : shared;
      const bool runs_last = soak::is_soak(task.probe) || task.probe->name.starts_with("energy.");
      (runs_last ? last : earlier).push_back(task);
    }
    own = in_rounds(own, effort);
    std::ranges::move(in_rounds(shared, effort), std::back_inserter(plan.in_turn));
  }
  std::ranges::stable_partition(
      plan.in_turn, [](const Task& task) { return task.probe->reach < Reach::all_peers; });
  return plan;
}

}  // namespace warpgauge
