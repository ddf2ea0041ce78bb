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
  check(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), on.blocks, on.threads, pointers,
                         on.shared_bytes, on.stream),
        "launch a kernel");
}

// The same with one launch attribute: a cluster, a cooperative launch, a dependent one.
template <class... Params>
void launch(void (*kernel)(Params...), const LaunchOn& on, cudaLaunchAttribute attribute,
            typename SameAs<Params>::Type... args) {
  const cudaLaunchConfig_t config{on.blocks, on.threads, on.shared_bytes, on.stream, &attribute, 1};
  check(cudaLaunchKernelEx(&config, kernel, args...), "launch a kernel");
}

inline cudaLaunchAttribute in_clusters_of(unsigned blocks) {
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributeClusterDimension;
  attribute.val.clusterDim = {blocks, 1, 1};
  return attribute;
}

// How many such clusters the GPU holds at once; 0 where it has none of that size.
template <class... Params>
unsigned resident_clusters(void (*kernel)(Params...), unsigned blocks, unsigned threads,
                           std::size_t shared_bytes) {
  cudaLaunchAttribute attribute = in_clusters_of(blocks);
  const cudaLaunchConfig_t config{blocks, threads, shared_bytes, nullptr, &attribute, 1};
  int clusters = 0;
  succeeded(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  return succeeded(cudaOccupancyMaxActiveClusters(&clusters, kernel, &config)) ? clusters : 0;
}

// The share of an SM's largest shared memory that is taken from L1. The driver rounds it up.
template <class... Params>
void set_carveout(void (*kernel)(Params...), int percent) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, percent),
        "set the L1 carve-out");
}

// Gives L1 all of the memory that it shares with shared memory.
template <class... Params>
void prefer_l1(void (*kernel)(Params...)) {
  set_carveout(kernel, 0);
}

// A launch may have over 48 KiB of shared memory only after this.
template <class... Params>
void allow_shared(void (*kernel)(Params...), std::size_t bytes) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(bytes)),
        "raise a kernel's shared memory");
}

// How many blocks the toolkit's calculator says that an SM holds.
template <class... Params>
unsigned resident_blocks(void (*kernel)(Params...), unsigned threads,
                         std::size_t shared_bytes = 0) {
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, static_cast<int>(threads),
                                                      shared_bytes),
        "query occupancy");
  return blocks;
}

template <class... Params>
cudaFuncAttributes attributes_of(void (*kernel)(Params...)) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "query a kernel");
  return attributes;
}

}  // namespace warpgauge
