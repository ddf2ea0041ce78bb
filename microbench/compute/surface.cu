// The FP32 rate of one SM by independent chains and by warps, which shows its schedulers and lanes.
#include <array>

#include "compute/fma_chains.cuh"
#include "harness/plan.hpp"
#include "topics/compute.hpp"

namespace warpgauge {
namespace {

template <unsigned Chains>
__global__ void __launch_bounds__(kMaxBlockThreads)
    run_chains(float scale, Rounds rounds, LoopTiming* timings) {
  const LoopTiming timing = time_fma_chains<Chains>(scale, rounds);
  report(timing, timing.result, timings);
}

}  // namespace

template <>
Plan plan_of<compute::kSurface>(const Target& /*target*/) {
  Plan plan;
  const std::array kernels{&run_chains<1>, &run_chains<2>, &run_chains<4>, &run_chains<8>};
  for (unsigned power = 0; power < kernels.size(); ++power) {
    const unsigned chains = 1U << power;
    const auto kernel = kernels.at(power);
    for (unsigned warps = 1; warps <= 32; warps += warps < 18 ? 1 : 2) {
      plan.cases.push_back(
          plain_case({compute::kChains(chains), kWarps(warps)}, [=](const Gpu& gpu) {
            return work_per_cycle(gpu, kernel, {1, warps * kWarpLanes}, Rounds{1, 1, 6},
                                  warps * kWarpLanes * kFmaSteps, kFmaScale);
          }));
    }
  }
  return plan;
}

}  // namespace warpgauge
