// A pointer chase through constant memory, with one node in each 64 bytes, in random order.
#include "base/text.hpp"
#include "harness/cycles.cuh"
#include "harness/plan.hpp"
#include "memory/ring.hpp"
#include "topics/caches.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kConstantBytes = 32 * kKiB;
constexpr unsigned kNodeBytes = 64;
constexpr unsigned kConstantHops = 32;

__constant__ unsigned constant_nodes[kConstantBytes / sizeof(unsigned)];

// The start depends on the lane, or ptxas would use the uniform datapath's loads.
__global__ void __launch_bounds__(kWarpLanes)
    chase_constant_ring(unsigned zero, Rounds rounds, LoopTiming* timings) {
  unsigned offset = threadIdx.x * zero;
  const LoopTiming timing = time_block<kConstantHops>(rounds, [&](unsigned) {
    offset =
        *reinterpret_cast<const unsigned*>(reinterpret_cast<const char*>(constant_nodes) + offset);
  });
  report(timing, offset, timings);
}

Case constant_ring_case(std::size_t footprint) {
  const auto prepare = [=](Gpu& gpu) {
    const Ring ring(footprint / kNodeBytes, kNodeBytes, kNodeBytes, kNodeBytes);
    std::vector<unsigned> words(footprint / sizeof(unsigned));
    for (unsigned node = 0; node < ring.nodes(); ++node)
      words[ring.offset_of(node) / sizeof(unsigned)] = ring.offset_of(node + 1);
    check(cudaMemcpyToSymbolAsync(constant_nodes, words.data(), footprint, 0,
                                  cudaMemcpyHostToDevice, gpu.stream()),
          "fill constant memory");
    gpu.synchronize();
    return Trial{[&gpu, lap = 1 + (ring.nodes() / kConstantHops)] {
      return cycles_per_step(gpu, chase_constant_ring, {1, kWarpLanes}, Rounds{2 * lap, 1, 32},
                             kConstantHops, 0U);
    }};
  };
  return {{kFootprint(footprint)}, prepare};
}

}  // namespace

template <>
Plan plan_of<caches::kConstantChase>(const Target& /*target*/) {
  Plan plan{collect(geometric_sizes(256, kConstantBytes, 4, kNodeBytes), constant_ring_case)};
  plan.refine = [](const std::vector<Outcome>& outcomes) {
    return collect(sizes_at_knees(outcomes, kFootprint, 0.04, kNodeBytes), constant_ring_case);
  };
  return plan;
}

}  // namespace warpgauge
