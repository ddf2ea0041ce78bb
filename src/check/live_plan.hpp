// What a check of this node measures, at first and again. Slurm gives it a minute in all.
#pragma once

#include <set>

#include "check/judge.hpp"
#include "run/schedule.hpp"

namespace warpgauge {

inline constexpr int kMostRepeats = 2;
// A verdict that comes too late drains nothing, so no repeat starts after this.
inline constexpr double kLastRepeatSeconds = 40;

ProbeChoice first_choice(const Policy& policy);

// A task of one GPU.
using GpuTask = std::pair<int, TaskKey>;

// The tasks behind the figures that fail, or would if they had settled. A pair has two ends to be
// measured from, and so only the first repeat. That one also looks for the NUMA node that would
// mend a slow host link.
std::set<GpuTask> tasks_to_repeat(const std::vector<Subject>& subjects, bool is_first);

std::set<GpuTask> soak_tasks(const std::vector<Subject>& subjects);

ProbeChoice choice_of(const std::set<GpuTask>& tasks);

}  // namespace warpgauge
