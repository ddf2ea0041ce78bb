// mma.sync with every operand in registers, so that nothing but the tensor cores limits it.
#include "harness/loaded_code.hpp"
#include "tensor/mma_instructions.cuh"
#include "tensor/tensor_kernel.cuh"

namespace warpgauge {
namespace {

template <class Mma, unsigned Chains>
__device__ void multiply(TensorMemory memory, Rounds rounds, LoopTiming* timings) {
  using Word = Mma::Word;
  const Lane lane;
  Word a[kTiles][Mma::kA];
  Word b[kTiles][Mma::kB];
#pragma unroll
  for (unsigned tile = 0; tile < kTiles; ++tile) {
    load_a(a[tile], static_cast<const Word*>(memory.a) + (tile * kWarpLanes * Mma::kA));
    const Word* column =
        static_cast<const Word*>(memory.b) + (((8 * tile) + lane.row) * 4 * Mma::kB);
#pragma unroll
    for (unsigned i = 0; i < Mma::kB; ++i) b[tile][i] = column[lane.place + (4 * i)];
  }
  typename Mma::Sum sums[Chains][Mma::kD] = {};
  const LoopTiming timing = time_block<kTensorUnroll>(rounds, [&](unsigned step) {
    Mma::issue(sums[step % Chains], a[step % kTiles], b[step % kTiles]);
  });
#pragma unroll
  for (unsigned i = Mma::kD; i < Chains * Mma::kD; ++i)
    sums[0][i % Mma::kD] += sums[i / Mma::kD][i % Mma::kD];
  report(timing, store_d(sums[0], memory.sums_of_group(kWarpLanes, kWarpLanes * Mma::kD), 8),
         timings);
}

template <class Mma, unsigned Chains>
__global__ void __launch_bounds__(kTensorThreads)
    run_mma(TensorMemory memory, Rounds rounds, LoopTiming* timings) {
  if constexpr (Mma::is_in(kCompiledCode)) multiply<Mma, Chains>(memory, rounds, timings);
}

template <class Mma>
TensorKernel kernel_of(const NumberFormat& format, LoadedCode code) {
  constexpr unsigned kRowBytes = sizeof(typename Mma::Word) * kWarpLanes * Mma::kA / Mma::kRows;
  const bool held = Mma::is_in(code);
  return {{format, Mma::kRows, 8, kRowBytes, Mma::kB == 4},
          tensor::kInstruction("mma"),
          kWarpLanes,
          Mma::kFrom,
          held ? run_mma<Mma, 1> : nullptr,
          held ? run_mma<Mma, kTiles> : nullptr};
}

template <class Mma, class Older>
TensorKernel either_of(const NumberFormat& format, LoadedCode code) {
  return Mma::is_in(code) ? kernel_of<Mma>(format, code) : kernel_of<Older>(format, code);
}

}  // namespace

std::vector<TensorKernel> mma_kernels(unsigned architecture) {
  const LoadedCode code{architecture, false};
  return {either_of<mma::Fp64, mma::AmpereFp64>(kFp64, code),
          kernel_of<mma::Tf32>(kTf32, code),
          either_of<mma::Fp16, mma::TuringFp16>(kFp16, code),
          kernel_of<mma::Bf16>(kBf16, code),
          kernel_of<mma::WhereFp8IsNative<mma::Fp8>>(kFp8, code),
          either_of<mma::Int8, mma::TuringInt8>(kInt8, code),
          kernel_of<mma::SparseTf32>(kTf32, code),
          kernel_of<mma::SparseFp16>(kFp16, code),
          kernel_of<mma::SparseBf16>(kBf16, code),
          kernel_of<mma::WhereFp8IsNative<mma::SparseFp8>>(kFp8, code),
          kernel_of<mma::SparseInt8>(kInt8, code)};
}

std::vector<TensorKernel> blackwell_mma_kernels() {
  constexpr LoadedCode kCode{120, false, true};
  return {kernel_of<mma::Mxfp8>(kMxfp8, kCode), kernel_of<mma::Fp6>(kFp6, kCode),
          kernel_of<mma::Fp4>(kFp4, kCode)};
}

}  // namespace warpgauge
