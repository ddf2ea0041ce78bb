#include "profile/catalogue_rows.hpp"

namespace warpgauge {

// clang-format off
std::vector<MetricInfo> layout_rows() {
  constexpr Quantity kShare{"ratio", "derived", "higher"};
  return {
    {"sm.count", {"count", "measured", "higher"}, "layout.compute", "SMs that ran a block"},
    {"sm.slowest_fp32_ratio", kShare, "layout.compute", "the slowest SM's FP32 rate a second over the median SM's"},
    {"sm.slowest_l2_read_ratio", kShare, "layout.bandwidth", "the slowest SM's read rate from L2 over the median SM's"},
    {"l2.partitions", kFittedCount, "layout.homes", "groups of SMs that find the same lines near"},
    {"l2.fastest_sm_latency_cycles", kChipLatency, "layout.latency", "a near hit in L2, from the SM that is nearest"},
    {"l2.slowest_sm_latency_cycles", kChipLatency, "layout.latency", "the same from the SM that is furthest"},
    {"l2.lone_sm_read_bytes_per_cycle", kSmRate, "layout.bandwidth", "the median SM's reads from L2 while the others are idle"},
    {"dram.near_latency_cycles", kChipLatency, "layout.dram", "a miss to memory on the SM's own partition; the least of three"},
    {"dram.far_latency_cycles", kChipLatency, "layout.dram", "the same to memory on another"},
  };
}
// clang-format on

}  // namespace warpgauge
