// Where a timeline's time went, and why its GPUs stood idle.
#pragma once

#include <cmath>
#include <map>

#include "base/number.hpp"
#include "trace/trace.hpp"

namespace warpgauge {

// Each is the time in which at least one such activity ran, so kernels and copies may overlap.
struct TimeUse {
  double first = HUGE_VAL;
  double last = -HUGE_VAL;
  double kernel_us = 0;
  double copy_us = 0;  // memsets too
  double busy_us = 0;

  [[nodiscard]] double span_us() const { return last - first; }
  [[nodiscard]] double idle_us() const { return std::max(0.0, span_us() - busy_us); }
  [[nodiscard]] double exposed_copy_us() const { return std::max(0.0, busy_us - kernel_us); }
};

// How fast the traced host issues kernels, with its profiler's overhead.
struct HostPace {
  Number launch_us{};
  double dispatch_us = 0;  // the usual time between two launches
  // A longer time between two launches is work of the host's own, and not their dispatch.
  double longest_dispatch_us = 0;
};

enum class IdleCause { launches, queued, copy_calls, waits, pauses };

struct Idleness {
  std::map<IdleCause, Total> causes;
  double longest_pause_us = 0;
  std::map<std::string, double> calls_in_pauses;
};

struct Overview {
  TimeUse all;
  std::vector<TimeUse> gpus;
  std::vector<TimeUse> streams;
  HostPace pace;
  Idleness idleness;
};

// Its activities are in the order of their starts. Fills in their `idle_before`.
Overview overview_of(Trace& trace);

}  // namespace warpgauge
