// The other paths to memory, L1 at each carve-out, and the reach of the TLBs.
#pragma once

#include "topics/topic.hpp"

// clang-format off
namespace warpgauge::paths {

inline Topic topic;
inline constexpr Choice kPath{"path", "constant", "read_only", "texture", "cp_async", "tma"};
inline constexpr Param kAddresses{"addresses"}, kSpan{"span_bytes"}, kLines{"lines"};

inline constexpr Probe kCachedLatency{"path.latency", "chase/1", "cycles", Reach::local, Effort::normal, {kPath}, "constant, read-only and texture loads that hit"};
inline constexpr Probe kCachedBandwidth{"path.bandwidth", "stream/1", "B/cycle", Reach::local, Effort::normal, {kPath}, "read-only and texture loads that hit"};
inline constexpr Probe kAsyncLatency{"async.latency", "async/2", "cycles", Reach::local, Effort::normal, {kPath}, "one cp.async or TMA copy from L2, and the wait"};
inline constexpr Probe kAsyncBandwidth{"async.bandwidth", "async/1", "GB/s", Reach::local, Effort::normal, {kPath}, "cp.async and TMA from DRAM to shared memory"};
inline constexpr Probe kClusterLatency{"cluster.latency", "chase/2", "cycles", Reach::local, Effort::normal, {}, "a pointer chase in another block's shared memory"};
inline constexpr Probe kClusterBandwidth{"cluster.bandwidth", "stream/1", "B/cycle", Reach::local, Effort::normal, {}, "reads of another block's shared memory"};
inline constexpr Probe kCarveouts{"latency.carveout", "chase/1", "cycles", Reach::local, Effort::normal, {kSharedBytes, kFootprint}, "the chase around L1's capacity, at each carve-out"};
inline constexpr Probe kTranslation{"latency.translation", "chase/1", "cycles", Reach::local, Effort::normal, {kSpan}, "a chase of a few lines spread over the free memory"};

inline const auto& kLeastL1Capacity = topic.add("l1.least_capacity_bytes", kCapacity, kCarveouts, "L1's capacity at the largest shared-memory carve-out");
inline const auto& kUnifiedBytes = topic.add("l1.unified_bytes", kCapacity, kCarveouts, "L1's capacity plus the carve-out");
inline const auto& kConstantLatency = topic.add("constant.latency_cycles", kLatency, direct(kCachedLatency, {kPath("constant"), kAddresses(1)}), "a dependent, indexed load that hits the constant cache, with all lanes on one word");
inline const auto& kDivergentConstantLatency = topic.add("constant.divergent_latency_cycles", kLatency, direct(kCachedLatency, {kPath("constant"), kAddresses(32)}), "the same with a word for each lane");
inline const auto& kAddressPenalty = topic.add("constant.address_penalty_cycles", kFittedCycles, kCachedLatency, "what each further word in a warp's load adds");
inline const auto& kReadOnlyLatency = topic.add("read_only.latency_cycles", kLatency, direct(kCachedLatency, {kPath("read_only")}), "a dependent ld.global.nc that hits");
inline const auto& kReadOnlyRate = topic.add("read_only.read_bytes_per_cycle", kSmRate, direct(kCachedBandwidth, {kPath("read_only")}), "16-byte ones on one SM");
inline const auto& kTextureLatency = topic.add("texture.latency_cycles", kLatency, direct(kCachedLatency, {kPath("texture")}), "a dependent, unfiltered tex1Dfetch that hits");
inline const auto& kTextureRate = topic.add("texture.read_bytes_per_cycle", kSmRate, direct(kCachedBandwidth, {kPath("texture")}), "16-byte ones on one SM");
inline const auto& kCpAsyncLatency = topic.add("cp_async.latency_cycles", kLatency, direct(kAsyncLatency, {kPath("cp_async")}), "16 bytes from L2 to shared memory by cp.async, and the wait");
inline const auto& kCpAsyncRate = topic.add("cp_async.dram_gb_s", kRate, direct(kAsyncBandwidth, {kPath("cp_async")}), "cp.async from DRAM to shared memory");
inline const auto& kTmaLatency = topic.add("tma.latency_cycles", kLatency, direct(kAsyncLatency, {kPath("tma")}), "16 bytes from L2 to shared memory by a bulk copy, and the wait");
inline const auto& kTmaRate = topic.add("tma.dram_gb_s", kRate, direct(kAsyncBandwidth, {kPath("tma")}), "bulk copies of 8 KiB from DRAM to shared memory");
inline const auto& kDistributedLatency = topic.add("distributed_shared.latency_cycles", kLatency, direct(kClusterLatency), "a dependent load from the shared memory of the other block of a cluster");
inline const auto& kDistributedRate = topic.add("distributed_shared.read_bytes_per_cycle", kSmRate, direct(kClusterBandwidth), "16-byte ones on the median SM, while all SMs do so");
inline constexpr CurveTable kCarveoutCurve{{kCarveouts, {"carveout"}}, kSharedBytes, Param{"capacity_bytes"}};
inline constexpr CurveTable kAddressCurve{{kCachedLatency, {"constant"}}, kAddresses, Param{"cycles"}};
inline constexpr CurveTable kSpans{{kTranslation, {"translation"}}, kSpan, Param{"cycles"}};
inline const auto& kFreeReach = topic.add("translation.free_reach_bytes", kCapacity, kTranslation, "the widest span of addresses that adds under 1% to an L2 hit");
inline const auto& kReach = topic.add("translation.reach_bytes", kCapacity, kTranslation, "the widest span that adds under 10%");
inline const auto& kTranslationPenalty = topic.add("translation.penalty_cycles", kFittedCycles, kTranslation, "what the widest span measured adds");
inline constexpr struct TlbTable : Table {
  Param<> level{"level"}, reach{"reach_bytes"}, miss{"miss_cycles"};
} kTlbs{{kTranslation, {"tlb"}}};
inline const auto& kTlbLevels = topic.add("tlb.levels", kFittedCount, kTranslation, "TLBs whose end the spans pass; a further one may reach beyond all memory");
inline const auto& kTlbReach = topic.add("tlb.reach_bytes", kCapacity, kTranslation, "the span that the first of them covers");
inline const auto& kTlbMiss = topic.add("tlb.miss_cycles", kFittedCycles, kTranslation, "what a miss in it adds");

}  // namespace warpgauge::paths
