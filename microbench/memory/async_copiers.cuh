// cp.async and TMA behind one interface. Each copies into a stage of dynamic shared memory.
#pragma once

#include "base/units.hpp"
#include "memory/access.cuh"

namespace warpgauge {

inline constexpr unsigned kStages = 4;
inline constexpr unsigned kStageBytes = 8 * kKiB;
inline constexpr unsigned kStageWords = kStageBytes / sizeof(Words);
inline constexpr unsigned kSharedBytes =
    (kStages * kStageBytes) + (kStages * sizeof(std::uint64_t));

// Every thread copies its share, and waits for its own.
struct CpAsync {
  static constexpr unsigned kArchitecture = 80;
  static constexpr const char* kName = "cp_async";

  static __device__ void begin() {}

  static __device__ void start(unsigned stage, const Words* source, unsigned words) {
    for (unsigned i = threadIdx.x; i < words; i += blockDim.x) {
      const unsigned target = shared_base() + (stage * kStageBytes) + (i * sizeof(Words));
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(target), "l"(source + i)
                   : "memory");
    }
    asm volatile("cp.async.commit_group;" ::: "memory");
  }

  // Waits for the oldest copy, of which `Later` were started after it.
  template <unsigned Later>
  static __device__ void wait(unsigned /*stage*/, unsigned /*lap*/) {
    asm volatile("cp.async.wait_group %0;" ::"n"(Later) : "memory");
  }
};

// One thread starts a copy, which counts its bytes into the stage's barrier.
struct Tma {
  static constexpr unsigned kArchitecture = 90;
  static constexpr const char* kName = "tma";

  static __device__ unsigned barrier(unsigned stage) {
    return shared_base() + (kStages * kStageBytes) + (stage * sizeof(std::uint64_t));
  }

  static __device__ void begin() {
    if (threadIdx.x != 0) return;
    for (unsigned stage = 0; stage < kStages; ++stage) {
      asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(barrier(stage)) : "memory");
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }

  static __device__ void start(unsigned stage, const Words* source, unsigned words) {
    if (threadIdx.x != 0) return;
    asm volatile(
        "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;\n"
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%2], [%3], %1, [%0];" ::
            "r"(barrier(stage)),
        "r"(words * 16), "r"(shared_base() + (stage * kStageBytes)), "l"(source)
        : "memory");
  }

  template <unsigned Later>
  static __device__ void wait(unsigned stage, unsigned lap) {
    constexpr unsigned kMostTries = 1U << 20U;
    unsigned done = threadIdx.x;
#pragma unroll 1
    for (unsigned tries = 0; done == 0; ++tries) {
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
          : "=r"(done)
          : "r"(barrier(stage)), "r"(lap % 2)
          : "memory");
      if (tries == kMostTries) __trap();
    }
  }
};

}  // namespace warpgauge
