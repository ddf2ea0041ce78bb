// The catalogue's rows by topic, and the kinds of quantity that they share.
#pragma once

#include <vector>

#include "profile/catalogue.hpp"

namespace warpgauge {

inline constexpr Quantity kSmLatency{"cycles", "measured", "lower"};
inline constexpr Quantity kSmFittedCycles{"cycles", "fitted", "lower"};
inline constexpr Quantity kChipLatency{"cycles", "measured", "lower"};
inline constexpr Quantity kSmOperations{"op/cycle", "measured", "higher"};
inline constexpr Quantity kSlowdown{"ratio", "derived", "lower"};
inline constexpr Quantity kSmRate{"B/cycle", "measured", "higher"};
inline constexpr Quantity kDeviceRate{"GB/s", "measured", "higher"};
inline constexpr Quantity kCapacity{"bytes", "fitted", "higher"};
inline constexpr Quantity kGranule{"bytes", "fitted", "same"};
inline constexpr Quantity kFittedCount{"count", "fitted", "same"};
inline constexpr Quantity kQueriedCount{"count", "queried", "higher"};
inline constexpr Quantity kEfficiency{"ratio", "derived", "higher"};
inline constexpr Quantity kHostTime{"us", "measured", "lower"};
inline constexpr Quantity kFittedHostTime{"us", "fitted", "lower"};

std::vector<MetricInfo> memory_rows();
std::vector<MetricInfo> layout_rows();
std::vector<MetricInfo> compute_rows();
std::vector<MetricInfo> concurrency_rows();
std::vector<MetricInfo> path_rows();
std::vector<MetricInfo> link_rows();
std::vector<MetricInfo> launch_rows();

}  // namespace warpgauge
