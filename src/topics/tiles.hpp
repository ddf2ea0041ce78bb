// What a kernel's tiles are chosen by: the cost of each shape of the instructions that feed and
// drive the tensor cores, the clusters that fit, and how many SMs fill a level of memory.
#pragma once

#include "topics/topic.hpp"

// clang-format off
namespace warpgauge::tiles {

inline Topic topic;

// Each of these probes times a shape in two cases: one operation with its wait, and many at once.
// A sample is an SM's cycles for each operation, which does kWork FLOP or bytes.
inline constexpr Param<bool> kDependent{"dependent"};
inline constexpr Param kWork{"work"};

inline constexpr Param kColumns{"n"}, kMatrices{"matrices"}, kPitch{"pitch_bytes"}, kBoxRows{"rows"}, kRowBytes{"row_bytes"},
    kClusterBlocks{"cluster_blocks"}, kSms{"sms"}, kResident{"resident_clusters"};
inline constexpr Param<bool> kSwizzled{"swizzled"}, kTransposed{"transposed"};
inline constexpr Choice kSourceOfA{"a", "registers", "shared"}, kMove{"move", "load", "store"},
    kMeeting{"meeting", "all_arrive", "hand_over"}, kLevel{"level", "l2", "dram"};
inline constexpr std::array kClusterSizes{2U, 4U, 8U, 16U};

inline constexpr Probe kWgmmas{"tile.wgmma", "tile/1", "cycles", Reach::local, Effort::normal, {kDependent, kWork}, "FP16 wgmma by N, with A in registers and in shared memory"};
inline constexpr Probe kMatrixMoves{"tile.matrix", "tile/1", "cycles", Reach::local, Effort::normal, {kDependent, kWork}, "ldmatrix and stmatrix by count, pitch and swizzle"};
inline constexpr Probe kBoxCopies{"tile.tma", "tile/1", "cycles", Reach::local, Effort::normal, {kDependent, kWork}, "TMA loads, stores and multicasts of a tensor in L2, by box"};
inline constexpr Probe kBarriers{"tile.mbarrier", "tile/1", "cycles", Reach::local, Effort::normal, {kDependent, kWork}, "an mbarrier's phases, by threads"};
inline constexpr Probe kClusterReads{"tile.cluster", "tile/1", "cycles", Reach::local, Effort::normal, {kDependent, kWork}, "distributed shared memory by cluster size"};
inline constexpr Probe kClusterCensus{"tile.groups", "census/1", "group", Reach::local, Effort::normal, {kClusterBlocks, kResident}, "the SMs that clusters join; a sample is an SM"};
inline constexpr Probe kSmSweep{"tile.sms", "stream/1", "GB/s", Reach::local, Effort::normal, {kLevel, kSms}, "reads of L2 and DRAM by the number of SMs"};

// A row has a shape's parameters, "latency_cycles", "cycles" and this column.
struct ShapeTable : Table {
  const char* rate;
};
inline constexpr ShapeTable kWgmmaTable{{kWgmmas, {"tiles", "wgmma"}}, "flop_per_cycle"}, kMatrixTable{{kMatrixMoves, {"tiles", "matrix"}}, "bytes_per_cycle"},
    kTmaTable{{kBoxCopies, {"tiles", "tma"}}, "bytes_per_cycle"}, kBarrierTable{{kBarriers, {"tiles", "mbarrier"}}, nullptr},
    kClusterTable{{kClusterReads, {"tiles", "distributed_shared"}}, "bytes_per_cycle"};
inline constexpr std::array kShapeTables{&kWgmmaTable, &kMatrixTable, &kTmaTable, &kBarrierTable, &kClusterTable};
inline constexpr Table kGroupTable{kClusterCensus, {"tiles", "clusters"}};
inline constexpr CurveTable kSmCurves{{kSmSweep, {"tiles", "sms"}}, kSms, Param{"gb_s"}};

inline const auto& kLeastRegisterN = topic.add("wgmma.least_n_from_registers", {"columns", Origin::fitted, Better::same}, kWgmmas, "the least N within 5% of the best rate, with A in registers");
inline const auto& kLeastSharedN = topic.add("wgmma.least_n_from_shared", {"columns", Origin::fitted, Better::same}, kWgmmas, "the same with A in shared memory");
inline const auto& kLdmatrixLatency = topic.add("ldmatrix.latency_cycles", kLatency, direct(kMatrixMoves, {kDependent(true), kMatrices(4)}), "a dependent ldmatrix.x4 with no bank conflict");
inline const auto& kBarrierLatency = topic.add("mbarrier.latency_cycles", kLatency, direct(kBarriers, {kMeeting("all_arrive"), kThreads(1)}), "one thread's arrival, and its wait for that phase");
inline const auto& kHandOver = topic.add("mbarrier.hand_over_cycles", kLatency, direct(kBarriers, {kMeeting("hand_over")}), "from one warp's arrival until another, which waits for it, arrives in turn");
inline const auto& kGroups = topic.add("cluster.groups", {"groups", Origin::fitted, Better::same}, kClusterCensus, "groups of SMs within which clusters of 8 blocks are placed");
inline const auto& kLargestGroup = topic.add("cluster.largest_group_sms", kSomeSms, kClusterCensus, "SMs in the largest of them");
inline const auto& kUnreachedSms = topic.add("cluster.unreached_sms", kSomeSms, kClusterCensus, "SMs on which no such cluster ever runs");
inline const auto& kL2FillingSms = topic.add("l2.filling_sms", kSomeSms, kSmSweep, "SMs that read L2 at nine tenths of the rate of all");
inline const auto& kDramFillingSms = topic.add("dram.filling_sms", kSomeSms, kSmSweep, "the same for DRAM");

}  // namespace warpgauge::tiles
