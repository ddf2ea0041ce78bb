#include "samples/probes.hpp"

#include <algorithm>
#include <array>

namespace warpgauge {
namespace {

// clang-format off
constexpr auto kProbes = std::to_array<ProbeInfo>({
  {"latency.register", "fma-chain/1", "cycles", true, "a chain of dependent FP32 FMAs"},
  {"latency.shared", "chase/1", "cycles", true, "a pointer chase in shared memory"},
  {"latency.global", "chase/1", "cycles", true, "a pointer chase over footprints from L1 to DRAM"},
  {"latency.sector", "chase/1", "cycles", false, "a chase at short strides: what one L1 miss brings in"},
  {"latency.line", "chase/1", "cycles", false, "a chase over scattered runs: what one L1 tag covers"},
  {"bandwidth.shared", "stream/1", "B/cycle", true, "read, write and copy in shared memory"},
  {"bandwidth.l1", "stream/1", "B/cycle", true, "read, write and copy at footprints that L1 holds"},
  {"bandwidth.l2", "stream/1", "GB/s", true, "read, write and copy at footprints that L2 holds"},
  {"bandwidth.dram", "stream/1", "GB/s", true, "read, write and copy beyond L2, and cudaMemcpy"},
  {"banks.latency", "banks/1", "cycles", false, "shared-memory latency by stride and width"},
  {"banks.throughput", "banks/1", "cycles", false, "shared-memory cycles a request by stride and width"},
  {"coalescing.l1", "gather/1", "GB/s", false, "useful rate by stride, offset and width, in L1"},
  {"coalescing.l2", "gather/1", "GB/s", false, "useful rate by stride, offset and width, in L2"},
  {"coalescing.dram", "gather/1", "GB/s", false, "useful rate by stride, offset and width, in DRAM"},
  {"host.pinned", "copy/1", "us", true, "copies to and from cudaHostAlloc memory, by engine and kernel"},
  {"host.link", "nvml/1", "count", true, "PCIe generation and width during a copy"},
  {"host.overlap", "overlap/1", "us", false, "a copy and a kernel, apart and together"},
  {"host.mapped", "chase/1", "cycles", false, "a pointer chase in mapped host memory"},
  {"host.registered", "copy/1", "us", false, "copies to and from cudaHostRegister memory"},
  {"host.pageable", "copy/1", "us", false, "copies to and from ordinary memory"},
  {"host.numa", "copy/1", "us", true, "copies to and from each NUMA node"},
  {"peer.copy", "copy/1", "us", true, "copies to and from each other GPU, by engine and kernel"},
  {"peer.latency", "chase/1", "cycles", true, "a pointer chase in each other GPU's memory"},
  {"launch.cold", "launch/1", "us", false, "the first launch of a kernel"},
  {"launch.stream", "launch/1", "us", true, "enqueue, back-to-back and round-trip cost, by parameter size"},
  {"launch.graph", "launch/1", "us", false, "building, updating and replaying graphs, against a stream"},
});
// clang-format on

}  // namespace

std::span<const ProbeInfo> all_probes() { return kProbes; }

std::vector<std::string> probe_names() {
  std::vector<std::string> names;
  names.reserve(kProbes.size());
  for (const ProbeInfo& probe : kProbes) names.emplace_back(probe.name);
  return names;
}

const ProbeInfo* find_probe(std::string_view name) {
  const auto found = std::ranges::find(kProbes, name, &ProbeInfo::name);
  return found == kProbes.end() ? nullptr : &*found;
}

}  // namespace warpgauge
