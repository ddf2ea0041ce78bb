#pragma once

namespace warpgauge {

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
