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
  {"coalescing.l2", "gather/2", "GB/s", false, "useful rate by stride, offset and width, in L2"},
  {"coalescing.dram", "gather/1", "GB/s", false, "useful rate by stride, offset and width, in DRAM"},
  {"coalescing.stores", "scatter/1", "Gop/s", false, "4-byte stores to L2, each lane's to another line"},
  {"instruction.latency", "chain/1", "cycles", false, "one dependent chain of each instruction"},
  {"instruction.throughput", "chain/1", "op/cycle", true, "each instruction on every SM at once"},
  {"instruction.surface", "chain/1", "op/cycle", false, "FP32 FMAs by independent chains and warps"},
  {"divergence.paths", "diverge/1", "cycles", false, "a block's time by paths, lanes to a path and active lanes"},
  {"divergence.branch", "diverge/1", "cycles", false, "a short if-else, predicated and as a branch"},
  {"occupancy.bandwidth", "in-flight/1", "GB/s", false, "DRAM reads by resident warps and bytes in flight"},
  {"occupancy.latency", "chase/1", "cycles", false, "a pointer chase in DRAM while the other SMs read"},
  {"occupancy.resident", "census/1", "count", false, "blocks seen on an SM at once, by size, registers and shared memory"},
  {"occupancy.spill", "spill/1", "cycles", false, "one loop with ever fewer registers"},
  {"occupancy.tail", "tail/1", "us", false, "a kernel's time by blocks, around whole waves"},
  {"sync.barrier", "barrier/1", "cycles", false, "warp, block, cluster and grid barriers"},
  {"sync.fence", "fence/1", "cycles", false, "a store and a fence, at each scope"},
  {"atomic.latency", "atomic/1", "cycles", false, "a chain of dependent atomics in shared memory"},
  {"atomic.shared", "atomic/1", "op/cycle", false, "atomic adds in shared memory, by contention"},
  {"atomic.global", "atomic/1", "Gop/s", false, "atomic adds in global memory, by contention"},
  {"path.latency", "chase/1", "cycles", false, "constant, read-only and texture loads that hit"},
  {"path.bandwidth", "stream/1", "B/cycle", false, "read-only and texture loads that hit"},
  {"async.latency", "async/2", "cycles", false, "one cp.async or TMA copy from L2, and the wait"},
  {"async.bandwidth", "async/1", "GB/s", false, "cp.async and TMA from DRAM to shared memory"},
  {"cluster.latency", "chase/2", "cycles", false, "a pointer chase in another block's shared memory"},
  {"cluster.bandwidth", "stream/1", "B/cycle", false, "reads of another block's shared memory"},
  {"latency.carveout", "chase/1", "cycles", false, "the chase around L1's capacity, at each carve-out"},
  {"latency.translation", "chase/1", "cycles", false, "a chase of a few lines spread over the free memory"},
  {"layout.latency", "chase/1", "cycles", false, "each SM's latency to L2"},
  {"layout.homes", "survey/1", "cycles", false, "each SM's atomics on the same 64 lines; a sample is a line"},
  {"layout.dram", "survey/1", "cycles", false, "each SM's misses on the same 64 lines; a sample is a line"},
  {"layout.compute", "chain/1", "op/cycle", true, "each SM's FP32 rate, alone"},
  {"layout.bandwidth", "stream/1", "B/cycle", false, "each SM's read rate from L2, alone"},
  {"host.pinned", "copy/1", "us", true, "copies to and from cudaHostAlloc memory, by engine and kernel"},
  {"host.link", "nvml/1", "count", true, "PCIe generation and width during a copy"},
  {"host.opposed", "copy/1", "us", false, "a pinned copy each way while the other way is kept busy"},
  {"host.overlap", "overlap/1", "us", false, "a copy and a kernel, apart and together"},
  {"host.mapped", "chase/1", "cycles", false, "a pointer chase in mapped host memory"},
  {"host.registered", "copy/1", "us", false, "copies to and from cudaHostRegister memory"},
  {"host.pageable", "copy/1", "us", false, "copies to and from ordinary memory"},
  {"host.numa", "copy/1", "us", true, "copies to and from each NUMA node"},
  {"host.together", "copy/1", "us", true, "copies to and from pinned memory while every GPU of the run does so"},
  {"peer.copy", "copy/1", "us", true, "copies to and from each other GPU, by engine and kernel"},
  {"peer.latency", "chase/1", "cycles", true, "a pointer chase in each other GPU's memory"},
  {"launch.cold", "launch/1", "us", false, "the first launch of a kernel"},
  {"launch.stream", "launch/1", "us", true, "enqueue, back-to-back and round-trip cost, by parameter size"},
  {"launch.graph", "launch/1", "us", false, "building, updating and replaying graphs, against a stream"},
  {"launch.dependent", "launch/1", "us", false, "a chain of kernels, with and without programmatic dependent launch"},
  {"launch.blocks", "launch/1", "us", false, "grids of empty blocks, many to an SM and one to an SM"},
  // Last, because they leave the GPU hot and its clock low.
  {"tensor.latency", "tensor/1", "cycles", false, "dependent mma.sync and wgmma instructions"},
  {"tensor.burst", "tensor/1", "op/cycle", true, "a millisecond of each tensor instruction, on random data and zeros"},
  {"tensor.sustained", "tensor/1", "op/cycle", false, "three seconds of BF16, or of each type with --full"},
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
