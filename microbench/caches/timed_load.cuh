// One load, timed alone.
#pragma once

#include "harness/access.cuh"
#include "harness/cycles.cuh"

namespace warpgauge {

inline constexpr unsigned kCacheLineBytes = 128;

// The store cannot issue until the load has returned, nor the clock be read before the store. The
// time includes both.
template <Cache Policy>
__device__ unsigned time_load(const std::byte* address) {
  __shared__ unsigned sink;
  const unsigned start = short_clock();
  store_shared<4>(static_cast<unsigned>(__cvta_generic_to_shared(&sink)),
                  load_global<4, Policy>(address));
  return short_clock() - start;
}

}  // namespace warpgauge
