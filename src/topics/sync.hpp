// Barriers, fences and atomics.
#pragma once

#include "topics/layout.hpp"

// clang-format off
namespace warpgauge::sync {

inline Topic topic;
inline constexpr Choice kScope{"scope", "warp", "block", "cluster", "cluster_relaxed", "grid", "device", "system"}, kSpace{"space", "shared"};
inline constexpr Param kThreadsPerWord{"threads_per_word"}, kWords{"words"}, kPlaces{"places"};
inline constexpr unsigned kLeastPlaces = 128;  // at which a fence beyond the block is timed

inline constexpr Probe kBarrier{"sync.barrier", "barrier/2", "cycles", Reach::local, Effort::normal, {kScope}, "warp, block, cluster and grid barriers"};
inline constexpr Probe kFence{"sync.fence", "fence/2", "cycles", Reach::local, Effort::normal, {kScope}, "a store and a fence, at each scope"};
inline constexpr Probe kAtomicChain{"atomic.latency", "atomic/1", "cycles", Reach::local, Effort::normal, {kSpace}, "a chain of dependent atomics in shared memory"};
inline constexpr Probe kSharedAtomics{"atomic.shared", "atomic/1", "op/cycle", Reach::local, Effort::normal, {kThreadsPerWord}, "atomic adds in shared memory, by contention"};
inline constexpr Probe kGlobalAtomics{"atomic.global", "atomic/2", "Gop/s", Reach::local, Effort::normal, {kWords, kThreads}, "atomic adds in global memory, by contention"};

inline const auto& kWarpBarrier = topic.add("sync.warp_cycles", kLatency, direct(kBarrier, {kScope("warp")}), "__syncwarp in a converged warp");
inline const auto& kBlockBarrier = topic.add("sync.block_cycles", kLatency, direct(kBarrier, {kScope("block"), kThreads(256)}), "__syncthreads among 256 threads");
inline const auto& kFullBlockBarrier = topic.add("sync.block_1024_cycles", kLatency, direct(kBarrier, {kScope("block"), kThreads(1024)}), "__syncthreads among 1024 threads");
inline const auto& kClusterBarrier = topic.add("sync.cluster_cycles", kLatency, direct(kBarrier, {kScope("cluster"), kBlocks(2)}), "a barrier of two blocks of 256 threads that orders memory, as cluster.sync");
inline const auto& kRelaxedClusterBarrier = topic.add("sync.cluster_relaxed_cycles", kLatency, direct(kBarrier, {kScope("cluster_relaxed"), kBlocks(2)}), "the same barrier, relaxed");
inline const auto& kGridBarrier = topic.add("sync.grid_cycles", kLatency, kBarrier, "a cooperative grid barrier, with 256 threads on every SM");
inline const auto& kBlockFence = topic.add("sync.block_fence_cycles", kLatency, direct(kFence, {kScope("block")}), "a store to global memory, then __threadfence_block");
inline const auto& kDeviceFence = topic.add("sync.device_fence_cycles", kLatency, direct(kFence, {kScope("device")}), "the same with __threadfence: the mean over SMs and lines");
inline const auto& kSystemFence = topic.add("sync.system_fence_cycles", kLatency, direct(kFence, {kScope("system")}), "that mean with __threadfence_system");

inline const auto& kSharedAtomicLatency = topic.add("atomic.shared_latency_cycles", kLatency, direct(kAtomicChain, {kSpace("shared")}), "a dependent atomic add in shared memory");
inline const auto& kSharedAtomicRate = topic.add("atomic.shared_op_per_cycle", kSmOperations, direct(kSharedAtomics, {kThreadsPerWord(1)}), "32-bit atomic adds in shared memory, a word for each thread");
inline const auto& kContendedSharedRate = topic.add("atomic.shared_contended_op_per_cycle", kSmOperations, direct(kSharedAtomics, {kThreadsPerWord(1024)}), "the same with 1024 threads on one word");
inline const auto& kNearAtomicLatency = topic.add("atomic.global_near_latency_cycles", kLatency, layout::kHomes, "a dependent atomic add whose line's home is the SM's own partition");
inline const auto& kFarAtomicLatency = topic.add("atomic.global_far_latency_cycles", kLatency, layout::kHomes, "the same where it is another");
inline const auto& kGlobalAtomicRate = topic.add("atomic.global_gop_s", kOperationRate, kGlobalAtomics, "32-bit atomic adds in L2 from all SMs, a word for each thread");
inline const auto& kContendedGlobalRate = topic.add("atomic.global_contended_gop_s", kOperationRate, direct(kGlobalAtomics, {kWords(1)}), "the same with all threads on one word");

inline constexpr CurveTable kBarrierTable{{kBarrier, {"sync", "barriers"}}, kThreads, Param<>{"cycles"}};
inline constexpr CurveTable kSharedAtomicTable{{kSharedAtomics, {"atomic", "shared"}}, kThreadsPerWord, Param<>{"op_per_cycle"}};
inline constexpr CurveTable kGlobalAtomicTable{{kGlobalAtomics, {"atomic", "global"}}, kWords, Param<>{"gop_s"}};

}  // namespace warpgauge::sync
