#pragma once

#include "harness/case.hpp"
#include "harness/describe.hpp"
#include "harness/gpu.hpp"
#include "harness/launch.cuh"

namespace warpgauge {

inline void require_clusters(const Gpu& gpu) {
  require_code(gpu, 90, "a cluster");
  if (device_attribute(cudaDevAttrClusterLaunch, gpu.index) == 0) {
    throw Unmeasurable(Gap::Cause::not_applicable, "this GPU takes no cluster launch");
  }
}

// As cluster.sync(): it also orders memory.
__device__ inline void sync_cluster() {
#if __CUDA_ARCH__ >= 900
  asm volatile("barrier.cluster.arrive;\n barrier.cluster.wait;" ::: "memory");
#endif
}

// Without the fence, which is most of the cost.
__device__ inline void sync_cluster_relaxed() {
#if __CUDA_ARCH__ >= 900
  asm volatile("barrier.cluster.arrive.relaxed;\n barrier.cluster.wait;" ::: "memory");
#endif
}

}  // namespace warpgauge
