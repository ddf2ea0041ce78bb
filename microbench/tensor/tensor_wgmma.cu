// wgmma of 64 rows by 128 columns, with B in shared memory. A is in registers: from shared memory
// too, a sparse instruction would need more bytes per cycle than shared memory gives.
#include "harness/loaded_code.hpp"
#include "tensor/tensor_kernel.cuh"
#include "tensor/wgmma_instructions.cuh"

namespace warpgauge {
namespace {

constexpr unsigned kRows = 64;
constexpr unsigned kColumns = 128;
constexpr unsigned kGroupThreads = 128;

// B in shared memory, unswizzled: blocks of 8 columns by 16 bytes, side by side along K.
template <unsigned ColumnChunks>
struct SharedB {
  static constexpr unsigned kTileChunks = kColumns * ColumnChunks;
  uint4 chunks[kTiles * kTileChunks];

  __device__ void fill(const uint4* columns) {
    for (unsigned i = threadIdx.x; i < kTiles * kTileChunks; i += blockDim.x) {
      const unsigned column = i / ColumnChunks;
      chunks[(((column / 8 * ColumnChunks) + (i % ColumnChunks)) * 8) + (column % 8)] = columns[i];
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
  }

  // In units of 16 bytes: the address, the step along K and the step along N.
  [[nodiscard]] __device__ std::uint64_t descriptor(unsigned tile) const {
    const std::uint64_t address = __cvta_generic_to_shared(chunks + (tile * kTileChunks));
    return (address / 16) | (std::uint64_t{8} << 16U) | (std::uint64_t{8 * ColumnChunks} << 32U);
  }
};

// Waits after each `Batch` instructions; the other warpgroups fill the gap.
template <class Wgmma, unsigned Batch>
__device__ void multiply_in_groups(TensorMemory memory, Rounds rounds, LoopTiming* timings) {
  __shared__ __align__(128) SharedB<Wgmma::kSparse ? 4 : 2> b;
  b.fill(static_cast<const uint4*>(memory.b));
  const unsigned first_row = threadIdx.x % kGroupThreads / kWarpLanes * 16;
  unsigned a[kTiles][4];
#pragma unroll
  for (unsigned tile = 0; tile < kTiles; ++tile)
    load_a(a[tile], static_cast<const unsigned*>(memory.a) + (((tile * kRows) + first_row) * 8));
  typename Wgmma::Sum sums[kRows * kColumns / kGroupThreads] = {};
  const LoopTiming timing = time_block<kTensorUnroll>(rounds, [&](unsigned step) {
    if (step % Batch == 0) asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    Wgmma::issue(sums, a[step % kTiles], b.descriptor(step % kTiles));
    if (step % Batch == Batch - 1) {
      asm volatile("wgmma.commit_group.sync.aligned;\n wgmma.wait_group.sync.aligned 0;" ::
                       : "memory");
    }
  });
  double* d = memory.sums_of_group(kGroupThreads, kRows * kColumns);
  report(timing, store_d(sums, d != nullptr ? d + (first_row * kColumns) : nullptr, kColumns),
         timings);
}

template <class Wgmma, unsigned Batch>
__global__ void __launch_bounds__(kTensorThreads)
    run_wgmma(TensorMemory memory, Rounds rounds, LoopTiming* timings) {
  if constexpr (kCompiledCode.wgmma) multiply_in_groups<Wgmma, Batch>(memory, rounds, timings);
}

template <class Wgmma>
TensorKernel kernel_of(const NumberFormat& format) {
  return {{format, kRows, kColumns, 32, Wgmma::kSparse},
          tensor::kInstruction("wgmma"),
          kGroupThreads,
          90,
          run_wgmma<Wgmma, 1>,
          run_wgmma<Wgmma, kTensorUnroll>};
}

}  // namespace

std::vector<TensorKernel> wgmma_kernels() {
  return {kernel_of<wgmma::Tf32>(kTf32),       kernel_of<wgmma::Fp16>(kFp16),
          kernel_of<wgmma::Bf16>(kBf16),       kernel_of<wgmma::Fp8>(kFp8),
          kernel_of<wgmma::Int8>(kInt8),       kernel_of<wgmma::SparseTf32>(kTf32),
          kernel_of<wgmma::SparseFp16>(kFp16), kernel_of<wgmma::SparseBf16>(kBf16),
          kernel_of<wgmma::SparseFp8>(kFp8),   kernel_of<wgmma::SparseInt8>(kInt8)};
}

}  // namespace warpgauge
