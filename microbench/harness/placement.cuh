// Running one block on a chosen SM. A launch cannot name an SM, so every SM gets blocks, and all
// but one leave at once.
#pragma once

#include "harness/launch.cuh"
#include "harness/placement.hpp"

namespace warpgauge {

struct Claim {
  unsigned sm;
  unsigned* claims;  // blocks that found themselves on it
};

__device__ inline unsigned this_sm() {
  unsigned sm = 0;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
  return sm;
}

// True for every thread of one block, and for no other.
__device__ inline bool wins(Claim claim) {
  const bool first = threadIdx.x == 0 && this_sm() == claim.sm && atomicAdd(claim.claims, 1) == 0;
  return __syncthreads_or(first ? 1 : 0) != 0;
}

// Calls `enqueue` with ever more blocks, until one has run on the SM.
void place_on_sm(const Gpu& gpu, unsigned sm,
                 const std::function<void(unsigned blocks, Claim claim)>& enqueue);

// Runs a kernel whose blocks of 1024 threads begin with wins(), and waits for it.
template <class... Params>
void run_on_sm(const Gpu& gpu, unsigned sm, void (*kernel)(Claim, Params...),
               typename SameAs<Params>::Type... args) {
  place_on_sm(gpu, sm, [&](unsigned blocks, Claim claim) {
    launch(kernel, {gpu.stream(), blocks, kMaxBlockThreads}, claim, args...);
  });
}

}  // namespace warpgauge
