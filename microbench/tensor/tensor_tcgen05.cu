// tcgen05.mma of 128 rows by 256 columns, with A and B in shared memory and D in tensor memory. One
// thread issues them all, and the block's four warps only fill the operands and read the result.
#include "tensor/tcgen05_instructions.cuh"
#include "tensor/tensor_kernel.cuh"
#include "tensor/tensor_memory.cuh"

namespace warpgauge {
namespace tcgen05 {
namespace {

// The issuing thread's wait for all that it has issued.
struct Completion {
  std::uint32_t barrier;
  unsigned phase = 0;

  __device__ void wait() {
    constexpr unsigned kMostTries = 1U << 22U;
    asm volatile(
        "tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%0];" ::"r"(barrier)
        : "memory");
    unsigned done = 0;
#pragma unroll 1
    for (unsigned tries = 0; done == 0; ++tries) {
      if (tries == kMostTries) __trap();
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;\n"
          "selp.u32 %0, 1, 0, p; }"
          : "=r"(done)
          : "r"(barrier), "r"(phase)
          : "memory");
    }
    phase ^= 1U;
  }
};

// Returns the first tile's descriptor.
__device__ inline std::uint64_t fill(uint4* operand, const void* rows, unsigned row_count) {
  for (unsigned i = threadIdx.x; i < kTiles * row_count * kRowChunks; i += blockDim.x)
    operand[place_of_chunk(i)] = static_cast<const uint4*>(rows)[i];
  return matrix_descriptor(shared_address(operand));
}

template <class Mma, bool Dependent>
__device__ void multiply(TensorMemory memory, Rounds rounds, LoopTiming* timings) {
  extern __shared__ __align__(1024) uint4 operands[];
  __shared__ std::uint64_t barrier;
  // The shuffle keeps the compiler from working the address out again in each timed wait.
  Completion completion{__shfl_sync(~0U, shared_address(&barrier), 0)};
  const std::uint64_t a = fill(operands, memory.a, kM);
  const std::uint64_t b = fill(operands + (kTiles * kM * kRowChunks), memory.b, kN);
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(completion.barrier) : "memory");
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");

  const std::uint32_t d = allocate();
#pragma unroll 1
  for (unsigned column = 0; column < kN + kScaleColumns; ++column)
    store_column(own_lanes(d) + column, column < kN ? 0 : 0x01010101U * Mma::kScaleCode);
  meet();

  LoopTiming timing{};
  // The shuffle tells the compiler that a warp branches as one, which it needs to know to issue
  // from uniform registers without a loop around each instruction.
  if (__shfl_sync(~0U, threadIdx.x / kWarpLanes, 0) == 0) {
    timing = time_rounds(rounds, [&](unsigned count) {
      if (is_elected()) {
        iterate<kTensorUnroll>(count, [&](unsigned step) {
          const unsigned tile = step % kTiles;
          Mma::issue(d, a + (tile * kM * kRowChunks), b + (tile * kN * kRowChunks));
          if constexpr (Dependent) completion.wait();
        });
        if constexpr (!Dependent) completion.wait();
      }
      __syncwarp();
    });
    __syncwarp();
  }
  meet();

#pragma unroll 1
  for (unsigned column = 0; blockIdx.x == 0 && column < kN; ++column) {
    const std::uint32_t word = load_column(own_lanes(d) + column);
    typename Mma::Sum sum{};
    memcpy(&sum, &word, sizeof sum);
    memory.d[(threadIdx.x * kN) + column] = sum;
  }
  release(d);
  report(timing, 0, timings);
}

template <class Mma, bool Dependent>
__global__ void __launch_bounds__(kLanes)
    run_tcgen05(TensorMemory memory, Rounds rounds, LoopTiming* timings) {
  if constexpr (kIsCompiled && kCompiledCode.architecture != Mma::kAbsentFrom)
    multiply<Mma, Dependent>(memory, rounds, timings);
}

template <class Mma>
TensorKernel kernel_of(const NumberFormat& format, unsigned architecture) {
  const bool held = architecture != Mma::kAbsentFrom;
  return {.shape = {format, kM, kN, kRowBytes, false},
          .instruction = tensor::kInstruction("tcgen05"),
          .group_threads = kLanes,
          .architecture = 100,
          .dependent = held ? run_tcgen05<Mma, true> : nullptr,
          .overlapped = held ? run_tcgen05<Mma, false> : nullptr,
          .shared_bytes = kAloneSharedBytes,
          .one_group = true};
}

}  // namespace
}  // namespace tcgen05

std::vector<TensorKernel> tcgen05_kernels(unsigned architecture) {
  using tcgen05::kernel_of;
  return {kernel_of<tcgen05::Tf32>(kTf32, architecture),
          kernel_of<tcgen05::Fp16>(kFp16, architecture),
          kernel_of<tcgen05::Bf16>(kBf16, architecture),
          kernel_of<tcgen05::Fp8>(kFp8, architecture),
          kernel_of<tcgen05::Int8>(kInt8, architecture),
          kernel_of<tcgen05::Mxfp8>(kMxfp8, architecture),
          kernel_of<tcgen05::Fp6>(kSharedFp6, architecture),
          kernel_of<tcgen05::Fp4>(kFp4, architecture)};
}

}  // namespace warpgauge
