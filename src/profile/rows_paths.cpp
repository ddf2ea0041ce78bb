#include "profile/catalogue_rows.hpp"

namespace warpgauge {

// clang-format off
std::vector<MetricInfo> path_rows() {
  constexpr Quantity kReach{"bytes", "fitted", "higher"};
  return {
    {"l1.least_capacity_bytes", kCapacity, "latency.carveout", "L1's capacity at the largest shared-memory carve-out"},
    {"l1.unified_bytes", kCapacity, "latency.carveout", "L1's capacity plus the carve-out"},

    {"constant.latency_cycles", kSmLatency, "path.latency", "a dependent, indexed load that hits the constant cache, with all lanes on one word"},
    {"constant.divergent_latency_cycles", kSmLatency, "path.latency", "the same with a word for each lane"},
    {"constant.address_penalty_cycles", kSmFittedCycles, "path.latency", "what each further word in a warp's load adds"},
    {"read_only.latency_cycles", kSmLatency, "path.latency", "a dependent ld.global.nc that hits"},
    {"read_only.read_bytes_per_cycle", kSmRate, "path.bandwidth", "16-byte ones on one SM"},
    {"texture.latency_cycles", kSmLatency, "path.latency", "a dependent, unfiltered tex1Dfetch that hits"},
    {"texture.read_bytes_per_cycle", kSmRate, "path.bandwidth", "16-byte ones on one SM"},
    {"cp_async.latency_cycles", kChipLatency, "async.latency", "16 bytes from L2 to shared memory by cp.async, and the wait"},
    {"cp_async.dram_gb_s", kDeviceRate, "async.bandwidth", "cp.async from DRAM to shared memory"},
    {"tma.latency_cycles", kChipLatency, "async.latency", "16 bytes from L2 to shared memory by a bulk copy, and the wait"},
    {"tma.dram_gb_s", kDeviceRate, "async.bandwidth", "bulk copies of 8 KiB from DRAM to shared memory"},
    {"distributed_shared.latency_cycles", kChipLatency, "cluster.latency", "a dependent load from the shared memory of the other block of a cluster"},
    {"distributed_shared.read_bytes_per_cycle", {"B/cycle", "measured", "higher"}, "cluster.bandwidth", "16-byte ones on the median SM, while all SMs do so"},

    {"translation.free_reach_bytes", kReach, "latency.translation", "the widest span of addresses that adds under 1% to an L2 hit"},
    {"translation.reach_bytes", kReach, "latency.translation", "the widest span that adds under 10%"},
    {"translation.penalty_cycles", {"cycles", "fitted", "lower"}, "latency.translation", "what the widest span measured adds"},
  };
}
// clang-format on

}  // namespace warpgauge
