#include "check/live_plan.hpp"

#include <algorithm>

#include "topics/catalogue.hpp"
#include "topics/link.hpp"
#include "topics/soak.hpp"

namespace warpgauge {
namespace {

// None for what the driver says, and for the soak, which runs once and only if it is asked for.
const Probe* probe_of(std::string_view key) {
  const FigureInfo* info = find_figure(key);
  if (info == nullptr || info == &link::kNvlinks || soak::is_soak(info->source.probe))
    return nullptr;
  return info->source.probe;
}

GpuTask task_on(int gpu, const Probe& probe, std::optional<int> peer = {}) {
  return {gpu, {std::string(probe.name), peer}};
}

bool fails(const Ruling& ruling) {
  return ruling.verdict == Verdict::fail || ruling.cause == Cause::unsettled;
}

void add_pairs(const Subject& gpu, std::set<GpuTask>& tasks) {
  for (const Ruling& pair : gpu.pairs) {
    const Probe* probe = fails(pair) ? probe_of(pair.key) : nullptr;
    if (probe != nullptr && pair.peer)
      tasks.insert({task_on(gpu.index, *probe, pair.peer), task_on(*pair.peer, *probe, gpu.index)});
  }
}

// Each node costs a GPU about 0.4 s. So of the links that only warn, the slowest speaks for all,
// and only where nothing fails.
void add_numa(const std::vector<Subject>& subjects, std::set<GpuTask>& tasks) {
  std::optional<std::pair<double, int>> slowest;
  for (const Subject& gpu : subjects) {
    for (const Ruling& ruling : gpu.rulings) {
      if (probe_of(ruling.key) != &link::kPinned) continue;
      if (ruling.cause == Cause::slow_link) tasks.insert(task_on(gpu.index, link::kNuma));
      const std::pair rate(ruling.measured.value_or(0), gpu.index);
      if (ruling.cause == Cause::slow_host) slowest = std::min(rate, slowest.value_or(rate));
    }
  }
  if (slowest && tasks.empty()) tasks.insert(task_on(slowest->second, link::kNuma));
}

}  // namespace

ProbeChoice first_choice(const Policy& policy) {
  std::set<std::string> probes;
  for (const Probe* probe : all_probes()) {
    if (probe->effort == Effort::quick && probe != &link::kNuma) probes.emplace(probe->name);
  }
  for (const std::string& key : metric_keys()) {
    if (policy.bounds(key) && probe_of(key) != nullptr) probes.emplace(probe_of(key)->name);
  }
  return {
      .effort = Effort::quick, .only = {probes.begin(), probes.end()}, .chooser = "a live check"};
}

std::set<GpuTask> tasks_to_repeat(const std::vector<Subject>& subjects, bool is_first) {
  std::set<GpuTask> tasks;
  for (const Subject& gpu : subjects) {
    if (is_first) add_pairs(gpu, tasks);
    for (const Ruling& ruling : gpu.rulings) {
      const Probe* probe = fails(ruling) && ruling.link.empty() ? probe_of(ruling.key) : nullptr;
      if (probe == nullptr) continue;
      if (probe->reach != Reach::each_peer) tasks.insert(task_on(gpu.index, *probe));
      for (const Ruling& pair : gpu.pairs) {
        if (probe->reach == Reach::each_peer && pair.peer)
          tasks.insert(task_on(gpu.index, *probe, pair.peer));
      }
    }
  }
  if (is_first) add_numa(subjects, tasks);
  return tasks;
}

std::set<GpuTask> soak_tasks(const std::vector<Subject>& subjects) {
  std::set<GpuTask> tasks;
  for (const Subject& gpu : subjects) {
    if (gpu.kind == Subject::Kind::gpu)
      tasks.insert({task_on(gpu.index, soak::kLoad), task_on(gpu.index, soak::kMemory)});
  }
  return tasks;
}

ProbeChoice choice_of(const std::set<GpuTask>& tasks) {
  return {.effort = Effort::quick, .only = {"*"}, .wants = [tasks](const Task& task) {
            return tasks.contains(task_on(task.device, *task.probe, task.peer));
          }};
}

}  // namespace warpgauge
