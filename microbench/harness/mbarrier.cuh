// An mbarrier of compute capability 9.0 and later, by its address in shared memory.
#pragma once

namespace warpgauge::mbarrier {

__device__ inline void init(unsigned barrier, unsigned arrivals) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals) : "memory");
}

__device__ inline void arrive(unsigned barrier) {
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(barrier) : "memory");
}

// Sleeps until then, or for a time that the hardware sets.
__device__ inline bool has_ended(unsigned barrier, unsigned phase) {
  unsigned done = 0;
  asm volatile(
      "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
      : "=r"(done)
      : "r"(barrier), "r"(phase % 2)
      : "memory");
  return done != 0;
}

__device__ inline void wait(unsigned barrier, unsigned phase) {
  constexpr unsigned kMostTries = 1U << 20U;
  // NOLINTNEXTLINE(readability-implicit-bool-conversion)
  if (__builtin_expect(has_ended(barrier, phase), 1)) return;
#pragma unroll 1
  for (unsigned tries = 0; !has_ended(barrier, phase); ++tries) {
    if (tries == kMostTries) __trap();
  }
}

}  // namespace warpgauge::mbarrier
