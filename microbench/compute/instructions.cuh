// One step of a dependent chain for each instruction. Operands arrive at run time and chains start
// from the thread's number, so that ptxas can neither fold them nor use the uniform datapath.
#pragma once

#include <cstdint>

#include "harness/cycles.cuh"
#include "harness/loaded_code.hpp"

namespace warpgauge {

// Values that keep every chain finite and normal, and so off any slow path.
struct Operands {
  float scale = 0.5F;
  float offset = 1.25F;
  double wide_scale = 0.5;
  double wide_offset = 1.25;
  unsigned whole = 2000000011;
  unsigned one = 1;
};

inline constexpr unsigned kPairOffset = 0x30003000;

// `Results` a lane and step. `Unroll` steps make a loop body, which the instruction cache must
// hold. FP32 needs every issue slot, and so the longest.
template <class T, unsigned Results = 1, unsigned Unroll = 512, unsigned Architecture = 75>
struct Chain {
  static constexpr unsigned kResults = Results;
  static constexpr unsigned kUnroll = Unroll;
  static constexpr unsigned kArchitecture = Architecture;

  T value;

  __device__ void start(unsigned seed) { value = static_cast<T>(seed + 3); }
  [[nodiscard]] __device__ std::uint64_t digest() const {
    return static_cast<std::uint64_t>(value);
  }
};

struct Fp64Fma : Chain<double> {
  __device__ void step(const Operands& in) { value = fma(value, in.wide_scale, in.wide_offset); }
};

// One operand is an immediate, here and for the pairs: an FMA that reads three registers afresh
// takes two cycles of the register file, which would be measured in place of the lanes.
struct Fp32Fma : Chain<float, 1, 1536> {
  __device__ void step(const Operands& in) { value = fmaf(value, in.scale, 1.25F); }
};

struct Fp16Fma : Chain<unsigned, 2> {
  __device__ void step(const Operands& /*in*/) {
    asm volatile("fma.rn.f16x2 %0, %0, %0, %1;" : "+r"(value) : "r"(kPairOffset));
  }
};

struct Bf16Fma : Chain<unsigned, 2, 512, 80> {
  __device__ void step(const Operands& /*in*/) {
    asm volatile("fma.rn.bf16x2 %0, %0, %0, %1;" : "+r"(value) : "r"(kPairOffset));
  }
};

// Fibonacci: each sum is used twice, so no two can be fused into one three-input add.
struct Int32Add : Chain<unsigned> {
  unsigned previous = 1;

  __device__ void step(const Operands& /*in*/) {
    const unsigned older = previous;
    previous = value;
    asm volatile("add.u32 %0, %0, %1;" : "+r"(value) : "r"(older));
  }
};

struct Int32Mad : Chain<unsigned> {
  __device__ void step(const Operands& in) {
    asm volatile("mad.lo.u32 %0, %0, %1, %2;" : "+r"(value) : "r"(in.whole), "r"(in.one));
  }
};

struct Exp2 : Chain<float> {
  __device__ void step(const Operands& /*in*/) {
    asm volatile("ex2.approx.ftz.f32 %0, %0;" : "+f"(value));
  }
};

struct Rsqrt : Chain<float> {
  __device__ void step(const Operands& /*in*/) {
    asm volatile("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  }
};

struct Sine : Chain<float, 1, 256> {
  __device__ void step(const Operands& /*in*/) {
    asm volatile("sin.approx.ftz.f32 %0, %0;" : "+f"(value));
  }
};

// The divisor is what changes, so that no reciprocal can be hoisted.
struct Fp32Divide : Chain<float, 1, 32> {
  __device__ void step(const Operands& in) { value = __fdiv_rn(in.offset, value); }
};

struct Fp64Divide : Chain<double, 1, 16> {
  __device__ void step(const Operands& in) { value = __ddiv_rn(in.wide_offset, value); }
};

struct Int32Divide : Chain<unsigned, 1, 32> {
  __device__ void step(const Operands& in) { value = in.whole / value; }
};

// The result's bits are the next input, so that the chain holds one conversion and not two.
struct FloatToInt : Chain<unsigned> {
  __device__ void step(const Operands& /*in*/) {
    asm volatile("cvt.rzi.s32.f32 %0, %1;" : "=r"(value) : "f"(__uint_as_float(value)));
  }
};

struct IntToFloat : Chain<float> {
  __device__ void step(const Operands& /*in*/) {
    asm volatile("cvt.rn.f32.s32 %0, %1;" : "=f"(value) : "r"(__float_as_uint(value)));
  }
};

struct Shuffle : Chain<unsigned> {
  __device__ void step(const Operands& in) {
    value = __shfl_xor_sync(~0U, value, static_cast<int>(in.one));
  }
};

// Times `Chains` independent chains in each thread of the block. An iteration is kUnroll steps.
template <class Instruction, unsigned Chains>
__device__ LoopTiming time_chains(const Operands& in, Rounds rounds) {
  LoopTiming timing{};
  if constexpr (kCompiledCode.architecture >= Instruction::kArchitecture) {
    Instruction chains[Chains];
#pragma unroll
    for (unsigned i = 0; i < Chains; ++i) chains[i].start(threadIdx.x + i);
    timing = time_block<Instruction::kUnroll>(
        rounds, [&](unsigned step) { chains[step % Chains].step(in); });
#pragma unroll
    for (unsigned i = 0; i < Chains; ++i) timing.result += chains[i].digest();
  }
  return timing;
}

}  // namespace warpgauge
