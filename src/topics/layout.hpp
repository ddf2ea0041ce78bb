// Where each SM sits on the chip, and how fast it is.
#pragma once

#include "topics/topic.hpp"

// clang-format off
namespace warpgauge::layout {

inline Topic topic;
inline constexpr Param kIndex{"index"};  // an SM's place among those that ran a block

inline constexpr Probe kSmLatency{"layout.latency", "chase/1", "cycles", Reach::local, Effort::normal, {kSm}, "each SM's latency to L2"};
inline constexpr Probe kHomes{"layout.homes", "survey/1", "cycles", Reach::local, Effort::normal, {kSm}, "each SM's atomics on the same 64 lines; a sample is a line"};
inline constexpr Probe kMisses{"layout.dram", "survey/1", "cycles", Reach::local, Effort::normal, {kSm}, "each SM's misses on the same 64 lines; a sample is a line"};
inline constexpr Probe kSmCompute{"layout.compute", "chain/1", "op/cycle", Reach::local, Effort::quick, {kSm}, "each SM's FP32 rate, alone"};
inline constexpr Probe kSmBandwidth{"layout.bandwidth", "stream/1", "B/cycle", Reach::local, Effort::normal, {kSm}, "each SM's read rate from L2, alone"};

inline const auto& kSmCount = topic.add("sm.count", kCount, kSmCompute, "SMs that ran a block");
inline const auto& kSlowestFp32 = topic.add("sm.slowest_fp32_ratio", kEfficiency, kSmCompute, "the slowest SM's FP32 rate per second over the median SM's");
inline const auto& kSlowestL2Read = topic.add("sm.slowest_l2_read_ratio", kEfficiency, kSmBandwidth, "the slowest SM's read rate from L2 over the median SM's");
inline const auto& kPartitions = topic.add("l2.partitions", kFittedCount, kHomes, "groups of SMs that find the same lines near");
inline const auto& kFastestSmLatency = topic.add("l2.fastest_sm_latency_cycles", kLatency, kSmLatency, "a near hit in L2, from the SM that is nearest");
inline const auto& kSlowestSmLatency = topic.add("l2.slowest_sm_latency_cycles", kLatency, kSmLatency, "the same from the SM that is furthest");
inline const auto& kLoneSmRead = topic.add("l2.lone_sm_read_bytes_per_cycle", kSmRate, kSmBandwidth, "the median SM's reads from L2 while the others are idle");
inline const auto& kDramNearLatency = topic.add("dram.near_latency_cycles", kLatency, kMisses, "a miss to memory on the SM's own partition; the least of three");
inline const auto& kDramFarLatency = topic.add("dram.far_latency_cycles", kLatency, kMisses, "the same to memory on another");

inline constexpr struct SmTable : Table {
  Param<> sm = kSm, partition{"partition"}, fp32_rate{"fp32_gflop_s"}, l2_rate{"l2_read_bytes_per_cycle"}, l2_latency{"l2_latency_cycles"};
} kSms{{kSmCompute, {"layout", "sms"}}};

}  // namespace warpgauge::layout
