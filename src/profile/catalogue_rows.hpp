// The catalogue's rows by topic, and the kinds of quantity that they share.
#pragma once

#include <vector>

#include "profile/catalogue.hpp"

namespace warpgauge {

inline constexpr Quantity kSmLatency{"cycles", "measured", "lower", 0.01};
inline constexpr Quantity kSmFittedCycles{"cycles", "fitted", "lower", 0.01};
inline constexpr Quantity kChipLatency{"cycles", "measured", "lower", 0.05};
inline constexpr Quantity kSmOperations{"op/cycle", "measured", "higher", 0.02};
inline constexpr Quantity kSlowdown{"ratio", "derived", "lower", 0.03};
inline constexpr Quantity kSmRate{"B/cycle", "measured", "higher", 0.02};
inline constexpr Quantity kDeviceRate{"GB/s", "measured", "higher", 0.02};
inline constexpr Quantity kCapacity{"bytes", "fitted", "higher", 0.05};
inline constexpr Quantity kGranule{"bytes", "fitted", "same", 0};
inline constexpr Quantity kFittedCount{"count", "fitted", "same", 0};
inline constexpr Quantity kQueriedCount{"count", "queried", "higher", 0};
inline constexpr Quantity kEfficiency{"ratio", "derived", "higher", 0.1};
inline constexpr Quantity kHostTime{"us", "measured", "lower", 0.4};
inline constexpr Quantity kFittedHostTime{"us", "fitted", "lower", 0.4};

std::vector<MetricInfo> memory_rows();
std::vector<MetricInfo> layout_rows();
std::vector<MetricInfo> compute_rows();
std::vector<MetricInfo> concurrency_rows();
std::vector<MetricInfo> path_rows();
std::vector<MetricInfo> link_rows();
std::vector<MetricInfo> launch_rows();

}  // namespace warpgauge
