// The cost of a register spill: one loop, compiled with room for its values and with too little.
// The block is the same in both, so that a change in occupancy is no part of the figure.
#include "harness/launch.cuh"
#include "harness/registry.hpp"
#include "occupancy/pressure.cuh"

namespace warpgauge {
namespace {

constexpr unsigned kLive = 96;

template <unsigned Registers>
__global__ void __maxnreg__(Registers) keep_live(float scale, Rounds rounds, LoopTiming* timings) {
  const LoopTiming timing = time_live_values<kLive>(scale, rounds);
  report(timing, timing.result, timings);
}

}  // namespace

Plan probes::occupancy_spill(Gpu& gpu) {
  constexpr unsigned kWarps = 16;
  Plan plan;
  for (const auto kernel :
       {keep_live<128>, keep_live<96>, keep_live<80>, keep_live<64>, keep_live<48>}) {
    const cudaFuncAttributes attributes = attributes_of(kernel);
    plan.cases.push_back(plain_case({{"registers", attributes.numRegs},
                                     {"local_bytes", attributes.localSizeBytes},
                                     {"live", kLive}},
                                    [=, &gpu] {
                                      constexpr Rounds kRounds{4, 4, 32};
                                      prefer_l1(kernel);
                                      launch(kernel, {gpu.stream(), 1, kWarps * kWarpLanes}, 0.5F,
                                             kRounds, gpu.results<LoopTiming>());
                                      return cycles_each(gpu, kRounds.timed * kWarps);
                                    }));
  }
  return plan;
}

}  // namespace warpgauge
