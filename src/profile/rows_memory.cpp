#include <fmt/format.h>

#include "profile/catalogue_rows.hpp"

namespace warpgauge {
namespace {

constexpr Quantity kLevelLatency{"cycles", "fitted", "lower"};
constexpr Quantity kL2Rate{"GB/s", "measured", "higher"};

// clang-format off
void add_coalescing(std::vector<MetricInfo>& rows, std::string_view prefix, std::string_view probe, std::string_view level) {
  const auto add = [&](std::string_view name, std::string_view pattern) {
    rows.push_back({fmt::format("{}.{}_efficiency", prefix, name), kEfficiency, probe,
                    fmt::format("useful rate of 4-byte loads {} over that of contiguous ones, in {}", pattern, level)});
  };
  add("stride2", "at every second element");
  add("stride8", "at every eighth element");
  add("misaligned", "one element off a line");
  add("random", "at random");
}

}  // namespace

std::vector<MetricInfo> memory_rows() {
  std::vector<MetricInfo> rows{
    {"register.latency_cycles", kSmLatency, "latency.register", "one FP32 FMA that needs the one before"},

    {"shared.latency_cycles", kSmLatency, "latency.shared", "a dependent 4-byte load from shared memory"},
    {"shared.read_bytes_per_cycle", kSmRate, "bandwidth.shared", "conflict-free 16-byte loads on one SM"},
    {"shared.write_bytes_per_cycle", kSmRate, "bandwidth.shared", "conflict-free 16-byte stores on one SM"},
    {"shared.copy_bytes_per_cycle", kSmRate, "bandwidth.shared", "bytes read plus bytes written on one SM"},
    {"shared.banks", kFittedCount, "banks.throughput", "banks of shared memory"},
    {"shared.bank_width_bytes", kGranule, "banks.throughput", "bytes that a bank serves at once"},
    {"shared.cycles_per_way", kSmFittedCycles, "banks.throughput", "how long each conflict way keeps shared memory busy"},
    {"shared.conflict_penalty_cycles", kSmFittedCycles, "banks.latency", "latency that each extra conflict way adds to a 4-byte load"},

    {"l1.latency_cycles", kSmFittedCycles, "latency.global", "a dependent load that hits L1"},
    {"l1.capacity_bytes", kCapacity, "latency.global", "L1's capacity with the shared-memory carve-out at 0"},
    {"l1.line_bytes", kGranule, "latency.line", "bytes that one L1 tag covers"},
    {"l1.sector_bytes", kGranule, "latency.sector", "bytes that one L1 miss brings in"},
    {"l1.read_bytes_per_cycle", kSmRate, "bandwidth.l1", "16-byte loads that hit L1, on one SM"},
    {"l1.write_bytes_per_cycle", {"B/cycle", "measured", "higher"}, "bandwidth.l1", "stores through L1 from one SM, while all SMs store"},
    {"l1.copy_bytes_per_cycle", {"B/cycle", "measured", "higher"}, "bandwidth.l1", "bytes read from L1 plus bytes written through it, on one SM"},

    {"l2.near_latency_cycles", kLevelLatency, "latency.global", "a dependent load that hits the median SM's own part of L2"},
    {"l2.far_latency_cycles", kLevelLatency, "latency.global", "the same at a footprint that needs all of L2"},
    {"l2.near_capacity_bytes", kCapacity, "latency.global", "the footprint that an SM reaches at the near latency"},
    {"l2.capacity_bytes", kCapacity, "latency.global", "the footprint that all of L2 holds"},
    {"l2.sector_bytes", kGranule, "coalescing.l2", "the least that L2 sends to an SM"},
    {"l2.read_gb_s", kL2Rate, "bandwidth.l2", "reads from L2 with L1 bypassed and no line shared between blocks"},
    {"l2.write_gb_s", kL2Rate, "bandwidth.l2", "writes that stay in L2"},
    {"l2.copy_gb_s", kL2Rate, "bandwidth.l2", "bytes read plus bytes written, within L2"},
    {"l2.scattered_write_gop_s", {"Gop/s", "measured", "higher"}, "coalescing.stores", "4-byte stores that stay in L2, each lane's to another line"},

    {"dram.latency_cycles", kLevelLatency, "latency.global", "a dependent load from the median SM, at 4 times L2's size or more"},
    {"dram.fetch_bytes", kGranule, "coalescing.dram", "the least that is fetched from DRAM"},
    {"dram.pin_rate_gb_s", {"GB/s", "queried", "higher"}, "", "twice the highest memory clock, times the bus width"},
    {"dram.read_gb_s", kDeviceRate, "bandwidth.dram", "a kernel's reads of random data"},
    {"dram.write_gb_s", kDeviceRate, "bandwidth.dram", "a kernel's writes of random data"},
    {"dram.copy_gb_s", kDeviceRate, "bandwidth.dram", "bytes read plus bytes written by a kernel"},
    {"dram.memcpy_gb_s", kDeviceRate, "bandwidth.dram", "bytes read plus bytes written by cudaMemcpy"},
  };
  add_coalescing(rows, "coalescing", "coalescing.dram", "DRAM");
  add_coalescing(rows, "coalescing.l2", "coalescing.l2", "L2");
  add_coalescing(rows, "coalescing.l1", "coalescing.l1", "L1");
  rows.push_back({"sm.clock_mhz", {"MHz", "measured", "higher"}, "latency.register", "the SM clock under light load: cycles over the GPU's own nanoseconds"});
  return rows;
}
// clang-format on

}  // namespace warpgauge
