// The GPU's activities by the range and by the operator within which the host issued them. Both
// take a trace whose activities are in the order of their issue.
#pragma once

#include <map>

#include "trace/trace.hpp"

namespace warpgauge {

// All ranges of one name. A range counts what those within it count.
struct RangeUse {
  std::string name;
  Total on_host{};
  double kernel_us = 0;
  double copy_us = 0;
  double idle_us = 0;  // just before its activities
};

std::vector<RangeUse> uses_of_ranges(const Trace& trace);

// The kernels of one of the trace's operators, without those of operators within it.
struct OperatorUse {
  Total calls;
  std::map<Index, Total> works;
};

std::vector<OperatorUse> uses_of_operators(const Trace& trace);

}  // namespace warpgauge
