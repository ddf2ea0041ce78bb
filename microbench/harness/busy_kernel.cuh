#pragma once

#include "harness/access.cuh"

namespace warpgauge {

// Works for a time that `iterations` sets, and touches no memory.
static __global__ void keep_busy(float scale, unsigned iterations, unsigned* sink) {
  auto value = static_cast<float>(threadIdx.x);
  for (unsigned i = 0; i < iterations; ++i) value = fmaf(value, scale, 1);
  consume(__float_as_uint(value), sink);
}

}  // namespace warpgauge
