// An mbarrier's phase, in which every thread arrives and then waits; and a hand-over, in which two
// warps wake one another in turn, as a producer and a consumer do.
#include "harness/access.cuh"
#include "harness/cycles.cuh"
#include "harness/mbarrier.cuh"
#include "harness/plan.hpp"
#include "tiles/tile_case.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kPhases = 16;  // even, so that each step keeps its parity

template <bool HandOver>
__global__ void __launch_bounds__(kMaxBlockThreads)
    meet_at_mbarrier(Rounds rounds, LoopTiming* timings) {
  if constexpr (kCompiledCode.architecture >= 90) {
    const unsigned warp = HandOver ? threadIdx.x / kWarpLanes : 0;
    const unsigned own = shared_base() + (8 * warp);
    const unsigned other = HandOver ? shared_base() + (8 * (1 - warp)) : own;
    if (threadIdx.x == warp * kWarpLanes) mbarrier::init(own, HandOver ? kWarpLanes : blockDim.x);
    __syncthreads();
    if (warp == 1) mbarrier::arrive(other);
    const LoopTiming timing = time_block<kPhases>(rounds, [&](unsigned phase) {
      if (HandOver) mbarrier::wait(own, phase);
      mbarrier::arrive(other);
      if (!HandOver) mbarrier::wait(own, phase);
    });
    report(timing, 0, timings);
  }
}

template <bool HandOver>
Case mbarrier_case(unsigned threads) {
  const Option meeting = HandOver ? tiles::kMeeting("hand_over") : tiles::kMeeting("all_arrive");
  return tile_case({meeting, kThreads(threads)}, true, 1, [=](Gpu& gpu) {
    return Trial{[=, &gpu] {
      return cycles_per_step(gpu, meet_at_mbarrier<HandOver>, {1, threads, 16}, Rounds{2, 2, 16},
                             kPhases * (HandOver ? 2 : 1));
    }};
  });
}

}  // namespace

template <>
Plan plan_of<tiles::kBarriers>(const Target& target) {
  require_code(target, 90, "mbarrier.try_wait");
  Plan plan;
  for (const unsigned threads : {1U, 32U, 128U, 256U, 512U, 1024U})
    plan.cases.push_back(mbarrier_case<false>(threads));
  plan.cases.push_back(mbarrier_case<true>(2 * kWarpLanes));
  return plan;
}

}  // namespace warpgauge
