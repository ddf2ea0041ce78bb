#include "profile/catalogue_rows.hpp"

namespace warpgauge {

// clang-format off
std::vector<MetricInfo> concurrency_rows() {
  constexpr Quantity kSeen{"count", "measured", "higher"};
  constexpr Quantity kInFlight{"bytes", "fitted", "lower"};
  constexpr Quantity kGlobalAtomics{"Gop/s", "measured", "higher"};
  return {
    {"sm.resident_blocks", kSeen, "occupancy.resident", "the most blocks seen on an SM at once"},
    {"sm.resident_warps", kSeen, "occupancy.resident", "the most warps seen on an SM at once"},
    {"sm.resident_registers", kSeen, "occupancy.resident", "the most registers seen in use on an SM at once"},
    {"dram.loaded_latency_cycles", {"cycles", "fitted", "lower"}, "occupancy.latency", "a dependent load while the other SMs read at 90% of their highest rate"},

    {"occupancy.request_latency_ns", {"ns", "fitted", "lower"}, "occupancy.bandwidth", "bytes in flight over the rate, at light load: a warp's wait for a 16-byte load from DRAM"},
    {"occupancy.little_bytes_per_sm", kInFlight, "occupancy.bandwidth", "Little's law: that latency times the highest rate, for each SM"},
    {"occupancy.fill_bytes_per_sm", kInFlight, "occupancy.bandwidth", "bytes that each SM must really have in flight for 95% of the highest rate"},
    {"occupancy.calculator_agreement", {"ratio", "derived", "higher"}, "occupancy.resident", "the share of cases in which the toolkit's calculator gave the blocks seen"},
    {"occupancy.spill_cycles", {"cycles", "fitted", "lower"}, "occupancy.spill", "SM time for each further register that a warp spills and reloads"},
    {"occupancy.spill_slowdown", kSlowdown, "occupancy.spill", "a loop over 96 values in 64 registers, over the same loop with no spill"},
    {"occupancy.tail_wave_cost", kSlowdown, "occupancy.tail", "what one block beyond a full wave adds, as a share of what a second wave adds"},

    {"sync.warp_cycles", kSmLatency, "sync.barrier", "__syncwarp in a converged warp"},
    {"sync.block_cycles", kSmLatency, "sync.barrier", "__syncthreads among 256 threads"},
    {"sync.block_1024_cycles", kSmLatency, "sync.barrier", "__syncthreads among 1024 threads"},
    {"sync.cluster_cycles", kChipLatency, "sync.barrier", "a barrier of two blocks of 256 threads that orders memory, as cluster.sync"},
    {"sync.cluster_relaxed_cycles", kChipLatency, "sync.barrier", "the same barrier, relaxed"},
    {"sync.grid_cycles", kChipLatency, "sync.barrier", "a cooperative grid barrier, with 256 threads on every SM"},
    {"sync.block_fence_cycles", kSmLatency, "sync.fence", "a store to global memory, then __threadfence_block"},
    {"sync.device_fence_cycles", kChipLatency, "sync.fence", "the same with __threadfence"},
    {"sync.system_fence_cycles", {"cycles", "measured", "lower"}, "sync.fence", "the same with __threadfence_system"},

    {"atomic.shared_latency_cycles", kSmLatency, "atomic.latency", "a dependent atomic add in shared memory"},
    {"atomic.shared_op_per_cycle", kSmOperations, "atomic.shared", "32-bit atomic adds in shared memory, a word for each thread"},
    {"atomic.shared_contended_op_per_cycle", kSmOperations, "atomic.shared", "the same with 1024 threads on one word"},
    {"atomic.global_near_latency_cycles", kChipLatency, "layout.homes", "a dependent atomic add whose line's home is the SM's own partition"},
    {"atomic.global_far_latency_cycles", kChipLatency, "layout.homes", "the same where it is another"},
    {"atomic.global_gop_s", kGlobalAtomics, "atomic.global", "32-bit atomic adds in L2 from all SMs, a word for each thread"},
    {"atomic.global_contended_gop_s", kGlobalAtomics, "atomic.global", "the same with all threads on one word"},
  };
}
// clang-format on

}  // namespace warpgauge
