// The instruction and constant caches, the geometry of L1 and L2, persisting lines, and DRAM's
// refresh.
#pragma once

#include "base/hash.hpp"
#include "topics/topic.hpp"

// clang-format off
namespace warpgauge::caches {

inline Topic topic;
inline constexpr Param kTrial{"trial"};
inline constexpr Param kSlowestApart{"slowest_apart"}, kFastestCollision{"fastest_collision"};  // over the usual pair's time
inline constexpr Param kSetAside{"set_aside_bytes"};
inline constexpr Param<bool> kPersisting{"persisting"};

inline constexpr Probe kCodeLoops{"cache.instruction", "code-loop/1", "cycles", Reach::local, Effort::normal, {kFootprint}, "one warp's independent FMAs, by the size of their loop"};
inline constexpr Probe kCodeNeighbours{"cache.neighbours", "code-loop/1", "cycles", Reach::local, Effort::normal, {kFootprint}, "such a loop alone, and beside other code on each other SM"};
inline constexpr Probe kConstantChase{"cache.constant", "chase/1", "cycles", Reach::local, Effort::normal, {kFootprint}, "a pointer chase in constant memory"};
inline constexpr Probe kL1Sets{"cache.l1_sets", "eviction/1", "cycles", Reach::local, Effort::normal, {kTrial}, "the first 1, 2, 3... lines of an eviction set of L1"};
inline constexpr Probe kL2Sets{"cache.l2_sets", "eviction/1", "cycles", Reach::local, Effort::normal, {kTrial}, "the same in L2"};
inline constexpr Probe kCollisions{"cache.l2_slices", "collision/1", "group", Reach::local, Effort::normal, {kSlowestApart, kFastestCollision}, "lines whose atomics collide; a sample is a line"};
inline constexpr Probe kPersistence{"cache.persisting", "persist/1", "ratio", Reach::local, Effort::normal, {kFootprint, kPersisting, kSetAside}, "a window's lines after a flush, over their time as misses"};
inline constexpr Probe kRefreshes{"dram.refresh", "refresh/1", "cycles", Reach::local, Effort::normal, {kTrial}, "misses on one line, at known times"};

// The cycles from the start of one of those misses to the next. They are irregular, so that the
// probe has no period of its own.
WARPGAUGE_HOST_DEVICE constexpr unsigned cycles_after_miss(unsigned number) {
  return 3000 + static_cast<unsigned>(mix_bits(number + 1) % 3000);
}

inline constexpr CurveTable kCodeCurve{{kCodeLoops, {"instruction_cache"}}, kFootprint, Param{"cycles"}};
inline constexpr CurveTable kConstantCurve{{kConstantChase, {"constant_cache"}}, kFootprint, Param{"cycles"}};
inline constexpr CurveTable kL1WayCurve{{kL1Sets, {"ways", "l1"}}, Param{"lines"}, Param{"cycles"}};
inline constexpr CurveTable kL2WayCurve{{kL2Sets, {"ways", "l2"}}, Param{"lines"}, Param{"cycles"}};
inline constexpr CurveTable kKeptCurve{{kPersistence, {"persisting"}}, kFootprint, Param{"kept_share"}};

inline const auto& kNearCodeCapacity = topic.add("instruction_cache.near_capacity_bytes", kCapacity, kCodeLoops, "the loop's size at which instructions stop coming at full rate");
inline const auto& kNearCodeMiss = topic.add("instruction_cache.near_miss_cycles", kFittedCycles, kCodeLoops, "what that adds to each instruction of a lone warp");
inline const auto& kFarCodeCapacity = topic.add("instruction_cache.far_capacity_bytes", kCapacity, kCodeLoops, "the size at which they begin to come from L2");
inline const auto& kFarCodeMiss = topic.add("instruction_cache.far_miss_cycles", kFittedCycles, kCodeLoops, "what that adds further");
inline const auto& kFarCodeSharers = topic.add("instruction_cache.far_sharing_sms", kSomeSms, kCodeNeighbours, "SMs that share the first SM's far cache, itself included: 1 where it is private");
inline const auto& kConstantCapacity = topic.add("constant.capacity_bytes", kCapacity, kConstantChase, "the nearest constant cache, for indexed loads");
inline const auto& kConstantMiss = topic.add("constant.miss_latency_cycles", kFittedCycles, kConstantChase, "a dependent, indexed load that misses it");
inline const auto& kL1Ways = topic.add("l1.ways", kFittedCount, kL1Sets, "the most lines of one set that stay together");
inline const auto& kL2Ways = topic.add("l2.ways", kFittedCount, kL2Sets, "the most lines of one set that stay together");
inline const auto& kL2Slices = topic.add("l2.slices", kFittedCount, kCollisions, "groups of lines whose atomics wait for one another");
inline const auto& kPersistingLimit = topic.add("l2.persisting_limit_bytes", {"bytes", Origin::queried, Better::same}, kPersistence, "the most that the driver sets aside for persisting lines");
inline const auto& kPersistingCapacity = topic.add("l2.persisting_capacity_bytes", kCapacity, kPersistence, "the bytes of a larger persisting window that outlast a flush");
inline const auto& kRefreshPeriod = topic.add("dram.refresh_period_us", {"us", Origin::fitted, Better::same}, kRefreshes, "from one stall of a line of idle DRAM to the next");
inline const auto& kRefreshShare = topic.add("dram.refresh_share", {"ratio", Origin::fitted, Better::same}, kRefreshes, "the share of the time for which that line is stalled; no ceiling on a stream");

}  // namespace warpgauge::caches
