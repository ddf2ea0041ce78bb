// What the tensor kernels share. Counted in registers, the fragments of every type are
// laid out alike: four lanes to a row, and eight rows to a warp.
#pragma once

#include <vector>

#include "harness/cycles.cuh"
#include "tensor/tensor_problem.hpp"

namespace warpgauge {

inline constexpr unsigned kTensorThreads = 512;
inline constexpr unsigned kTensorUnroll = 4 * kTiles;  // instructions in an iteration

struct TensorMemory {
  const void* a;
  const void* b;
  double* d;
  unsigned kept_groups = 1;  // the first so many warps or warpgroups leave their sums in d, in turn

  // Where the thread's group leaves its sums, or null.
  [[nodiscard]] __device__ double* sums_of_group(unsigned threads, unsigned sums) const {
    const unsigned group = ((blockIdx.x * blockDim.x) + threadIdx.x) / threads;
    return group < kept_groups ? d + (std::size_t{group} * sums) : nullptr;
  }
};

struct TensorKernel {
  using Function = void (*)(TensorMemory, Rounds, LoopTiming*);

  TensorShape shape;
  Option instruction;
  unsigned group_threads;  // how many issue one instruction together
  unsigned architecture;   // the oldest code that holds it
  Function dependent;      // each instruction waits for the one before
  Function overlapped;
  std::size_t shared_bytes = 0;
  bool one_group = false;  // of a block issues instructions, and is the whole block
};

// For each type, dense and sparse: the best that such code holds, or failing that the oldest, with
// null functions.
std::vector<TensorKernel> mma_kernels(unsigned architecture);
std::vector<TensorKernel> wgmma_kernels();
std::vector<TensorKernel> tcgen05_kernels(unsigned architecture);
std::vector<TensorKernel> blackwell_mma_kernels();  // of compute capability 12

struct Lane {
  unsigned row = threadIdx.x % kWarpLanes / 4;
  unsigned place = threadIdx.x % 4;
};

// `rows` points to this warp's first row of a tile of A.
template <class Word, unsigned Count>
__device__ void load_a(Word (&a)[Count], const Word* rows) {
  constexpr unsigned kRowWords = Count == 4 ? 8 : 4;
  const Lane lane;
#pragma unroll
  for (unsigned i = 0; i < Count; ++i)
    a[i] = rows[((lane.row + (8 * (i % 2))) * kRowWords) + lane.place + (4 * (i / 2))];
}

// `rows` points to this warp's first row of D, or is null. Returns a digest.
template <class Sum, unsigned Count>
__device__ std::uint64_t store_d(const Sum (&sums)[Count], double* rows, unsigned columns) {
  const Lane lane;
  Sum total = 0;
#pragma unroll
  for (unsigned i = 0; i < Count; ++i) {
    total += sums[i];
    if (rows == nullptr) continue;
    rows[((lane.row + (8 * (i / 2 % 2))) * columns) + (8 * (i / 4)) + (2 * lane.place) + (i % 2)] =
        sums[i];
  }
  return static_cast<std::uint64_t>(total);
}

}  // namespace warpgauge
