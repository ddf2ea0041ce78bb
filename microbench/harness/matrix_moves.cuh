// ldmatrix and stmatrix, which the compiler may not drop. stmatrix needs compute capability 9.0.
#pragma once

#include "harness/access.cuh"

namespace warpgauge {

// clang-format off
template <bool Store, unsigned Count, bool Transposed>
__device__ void move_matrices(unsigned row, Words& w) {
  if constexpr (!Store && Count == 1) asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(w.x) : "r"(row));
  if constexpr (!Store && Count == 2) asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];" : "=r"(w.x), "=r"(w.y) : "r"(row));
  if constexpr (!Store && Count == 4 && !Transposed) asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(w.x), "=r"(w.y), "=r"(w.z), "=r"(w.w) : "r"(row));
  if constexpr (!Store && Transposed) asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(w.x), "=r"(w.y), "=r"(w.z), "=r"(w.w) : "r"(row));
  if constexpr (Store && Count == 1) asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" ::"r"(row), "r"(w.x));
  if constexpr (Store && Count == 2) asm volatile("stmatrix.sync.aligned.m8n8.x2.shared.b16 [%0], {%1, %2};" ::"r"(row), "r"(w.x), "r"(w.y));
  if constexpr (Store && Count == 4 && !Transposed) asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row), "r"(w.x), "r"(w.y), "r"(w.z), "r"(w.w));
  if constexpr (Store && Transposed) asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row), "r"(w.x), "r"(w.y), "r"(w.z), "r"(w.w));
}
// clang-format on

}  // namespace warpgauge
