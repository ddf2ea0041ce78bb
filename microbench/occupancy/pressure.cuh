#pragma once

#include "harness/cycles.cuh"

namespace warpgauge {

// Keeps `Live` values in flight, each of which needs its neighbour, so that none can be finished
// early or recomputed. An iteration is one FMA on each.
template <unsigned Live>
__device__ LoopTiming time_live_values(float scale, Rounds rounds) {
  float values[Live];
#pragma unroll
  for (unsigned i = 0; i < Live; ++i) values[i] = static_cast<float>(threadIdx.x + i);
  LoopTiming timing = time_block<Live>(
      rounds, [&](unsigned i) { values[i] = fmaf(values[i], scale, values[(i + 1) % Live]); });
#pragma unroll
  for (unsigned i = 0; i < Live; ++i) timing.result ^= __float_as_uint(values[i]);
  return timing;
}

}  // namespace warpgauge
