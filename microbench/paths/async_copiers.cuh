// cp.async and TMA behind one interface. Each copies into a stage of dynamic shared memory.
#pragma once

#include "base/units.hpp"
#include "harness/access.cuh"
#include "harness/mbarrier.cuh"
#include "topics/paths.hpp"

// On 12.x a bulk copy to a cluster's memory is a system call. The other form came with CUDA 12.8,
// as those GPUs did.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 1200
#define WARPGAUGE_TMA_TARGET "cta"
#else
#define WARPGAUGE_TMA_TARGET "cluster"
#endif

namespace warpgauge {

inline constexpr unsigned kStages = 4;
inline constexpr unsigned kStageBytes = 8 * kKiB;
inline constexpr unsigned kStageWords = kStageBytes / sizeof(Words);
inline constexpr unsigned kCopierBytes =
    (kStages * kStageBytes) + (kStages * sizeof(std::uint64_t));

// Every thread copies its share, and waits for its own.
struct CpAsync {
  static constexpr unsigned kArchitecture = 80;
  static constexpr Option kPath = paths::kPath("cp_async");

  static __device__ void begin() {}

  static __device__ void copy_word(unsigned target, const Words* source) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(target), "l"(source) : "memory");
  }
  static __device__ void commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }

  static __device__ void start(unsigned stage, const Words* source) {
    for (unsigned i = threadIdx.x; i < kStageWords; i += blockDim.x)
      copy_word(shared_base() + (stage * kStageBytes) + (i * sizeof(Words)), source + i);
    commit();
  }

  // One word to stage 0, in a block of one thread.
  static __device__ void start_word(const Words* source) {
    copy_word(shared_base(), source);
    commit();
  }

  // Waits until at most `Later` copies are in flight.
  template <unsigned Later>
  static __device__ void wait(unsigned /*stage*/, unsigned /*lap*/) {
    asm volatile("cp.async.wait_group %0;" ::"n"(Later) : "memory");
  }
  static __device__ void wait_for_word(unsigned lap) { wait<0>(0, lap); }
};

// One thread starts a copy, which counts its bytes into the stage's barrier.
struct Tma {
  static constexpr unsigned kArchitecture = 90;
  static constexpr Option kPath = paths::kPath("tma");

  static __device__ unsigned barrier(unsigned stage) {
    return shared_base() + (kStages * kStageBytes) + (stage * sizeof(std::uint64_t));
  }

  static __device__ void begin() {
    if (threadIdx.x != 0) return;
    for (unsigned stage = 0; stage < kStages; ++stage) mbarrier::init(barrier(stage), 1);
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }

  static __device__ void start(unsigned stage, const Words* source) {
    if (threadIdx.x == 0) copy(stage, source, kStageWords);
  }
  static __device__ void start_word(const Words* source) { copy(0, source, 1); }

  static __device__ void copy(unsigned stage, const Words* source, unsigned words) {
    asm volatile(
        "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;\n"
        "cp.async.bulk.shared::" WARPGAUGE_TMA_TARGET
        ".global.mbarrier::complete_tx::bytes [%2], [%3], %1, [%0];" ::"r"(barrier(stage)),
        "r"(words * 16), "r"(shared_base() + (stage * kStageBytes)), "l"(source)
        : "memory");
  }

  template <unsigned Later>
  static __device__ void wait(unsigned stage, unsigned lap) {
    if (threadIdx.x == 0) mbarrier::wait(barrier(stage), lap);
  }
  static __device__ void wait_for_word(unsigned lap) { mbarrier::wait(barrier(0), lap); }
};

}  // namespace warpgauge
