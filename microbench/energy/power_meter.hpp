// The board's mean power under a steady load, from NVML's energy counter.
#pragma once

#include <functional>

#include "harness/gpu.hpp"

namespace warpgauge {

struct CounterStep {
  double seconds;  // when it was seen
  double joules;
};

// Over `least_seconds` of the counter's steps if they agree, and otherwise over a second.
double mean_watts(const std::function<CounterStep()>& next, double least_seconds);

// Calls `step`, which does some milliseconds of the load and waits for it, for `settling_seconds`,
// and then until the power is known. That is the mean since the last call of `begin`. Throws
// Unmeasurable.
double watts_under(const Gpu& gpu, double settling_seconds, const std::function<void()>& step,
                   const std::function<void()>& begin);

}  // namespace warpgauge
