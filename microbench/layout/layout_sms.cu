// Each SM alone: its latency to L2, its FP32 rate and its read rate from L2. A figure for the whole
// GPU is the median SM's, and would hide one that is slow.
#include "compute/fma_chains.cuh"
#include "harness/access.cuh"
#include "harness/placement.cuh"
#include "harness/plan.hpp"
#include "memory/chase.hpp"
#include "topics/layout.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kLoads = 8;
constexpr unsigned kRowBytes = kMaxBlockThreads * sizeof(Words);

__global__ void __launch_bounds__(kMaxBlockThreads)
    compute_alone(Claim claim, float scale, Rounds rounds, LoopTiming* timing) {
  if (!wins(claim)) return;
  const LoopTiming taken = time_fma_chains<8>(scale, rounds);
  report_to(*timing, taken, taken.result);
}

__global__ void __launch_bounds__(kMaxBlockThreads)
    read_alone(Claim claim, const Words* rows, Rounds rounds, LoopTiming* timing) {
  if (!wins(claim)) return;
  unsigned digest = 0;
  const LoopTiming taken = time_block<kLoads>(rounds, [&](unsigned row) {
    digest ^= fold(load_global<16, Cache::l2>(rows + (row * kMaxBlockThreads) + threadIdx.x));
  });
  report_to(*timing, taken, digest);
}

}  // namespace

template <>
Plan plan_of<layout::kSmLatency>(const Target& target) {
  // A sample is one whole lap, so that every SM is timed on the same lines.
  constexpr unsigned kLines = 512;
  return {case_for_each_sm(target, [](const Gpu& gpu, unsigned sm) {
    return l2_chase(gpu, gpu.workspace(), Ring::of_lines(kLines * Ring::kLineBytes), sm, kLines);
  })};
}

template <>
Plan plan_of<layout::kSmCompute>(const Target& target) {
  return {case_for_each_sm(target, [](const Gpu& gpu, unsigned sm) -> Sampler {
    return [&gpu, sm] {
      constexpr Rounds kRounds{1, 1, 4};
      run_on_sm(gpu, sm, compute_alone, kFmaScale, kRounds, gpu.results<LoopTiming>());
      return per_cycle(gpu, 1, kMaxBlockThreads * kRounds.timed * kFmaSteps);
    };
  })};
}

template <>
Plan plan_of<layout::kSmBandwidth>(const Target& target) {
  return {case_for_each_sm(target, [](const Gpu& gpu, unsigned sm) -> Sampler {
    const auto* rows =
        reinterpret_cast<const Words*>(gpu.workspace().first(kLoads * kRowBytes).data);
    return [&gpu, rows, sm] {
      constexpr Rounds kRounds{2, 2, 32};
      run_on_sm(gpu, sm, read_alone, rows, kRounds, gpu.results<LoopTiming>());
      return per_cycle(gpu, 1, kRowBytes * kLoads * kRounds.timed);
    };
  })};
}

}  // namespace warpgauge
