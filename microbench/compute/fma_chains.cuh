// Chains of FP32 FMAs. The scale arrives at run time and chains start from the thread's number, so
// that ptxas can neither fold them nor use the uniform datapath.
#pragma once

#include <cstdint>

#include "harness/cycles.cuh"

namespace warpgauge {

// FP32 needs every issue slot, so the loop is as long as the instruction cache allows.
inline constexpr unsigned kFmaSteps = 1536;
inline constexpr float kFmaScale = 0.5F;

// Times `Chains` independent chains in each thread of the block. An iteration is kFmaSteps steps.
// One operand is an immediate: an FMA that reads three registers afresh takes two cycles of the
// register file, which would be measured in place of the lanes.
template <unsigned Chains>
__device__ LoopTiming time_fma_chains(float scale, Rounds rounds) {
  float chains[Chains];
#pragma unroll
  for (unsigned i = 0; i < Chains; ++i) chains[i] = static_cast<float>(threadIdx.x + i + 3);
  LoopTiming timing = time_block<kFmaSteps>(rounds, [&](unsigned step) {
    chains[step % Chains] = fmaf(chains[step % Chains], scale, 1.25F);
  });
#pragma unroll
  for (unsigned i = 0; i < Chains; ++i) timing.result += static_cast<std::uint64_t>(chains[i]);
  return timing;
}

}  // namespace warpgauge
