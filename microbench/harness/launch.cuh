#pragma once

#include <cuda_runtime.h>

#include "harness/cuda_check.hpp"

namespace warpgauge {

inline constexpr unsigned kWarpLanes = 32;
inline constexpr unsigned kMaxBlockThreads = 1024;

struct LaunchOn {
  cudaStream_t stream = nullptr;
  dim3 blocks = 1;
  unsigned threads = 1;
  std::size_t shared_bytes = 0;
};

template <class T>
struct SameAs {
  using Type = T;
};

// Arguments convert to the kernel's parameter types, as in a call.
template <class... Params>
void launch(void (*kernel)(Params...), const LaunchOn& on, typename SameAs<Params>::Type... args) {
  void* pointers[] = {static_cast<void*>(&args)..., nullptr};
  check(cudaLaunchKernel(kernel, on.blocks, on.threads, pointers, on.shared_bytes, on.stream),
        "launch a kernel");
}

// Gives L1 all of the memory that it shares with shared memory.
template <class... Params>
void prefer_l1(void (*kernel)(Params...)) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, 0),
        "set the L1 carve-out");
}

}  // namespace warpgauge
