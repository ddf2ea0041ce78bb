// Each instruction's dependent latency, from one chain in one warp, and its throughput, from
// several chains in a full block on every SM. Loop bodies are long, so that the branch takes under
// a hundredth of the issue slots.
#include <array>

#include "base/statistics.hpp"
#include "compute/instructions.cuh"
#include "harness/launch.cuh"
#include "harness/plan.hpp"
#include "topics/compute.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kThroughputChains = 8;

template <class Instruction, unsigned Chains>
__global__ void __launch_bounds__(kMaxBlockThreads)
    run_chains(Operands in, Rounds rounds, LoopTiming* timings) {
  const LoopTiming timing = time_chains<Instruction, Chains>(in, rounds);
  report(timing, timing.result, timings);
}

using Kernel = void (*)(Operands, Rounds, LoopTiming*);

struct Entry {
  std::string op;
  unsigned architecture;
  unsigned steps;  // in an iteration
  unsigned results;
  Kernel one_chain;
  Kernel many_chains;
};

template <class Instruction>
Entry entry(const compute::Instruction& declared) {
  return {declared.name,
          Instruction::kArchitecture,
          Instruction::kUnroll,
          Instruction::kResults,
          run_chains<Instruction, 1>,
          run_chains<Instruction, kThroughputChains>};
}

Plan plan_instructions(Sampler (*sampler_of)(const Gpu&, const Entry&)) {
  Plan plan;
  for (const Entry& next :
       {entry<Fp64Fma>(compute::kFp64), entry<Fp32Fma>(compute::kFp32),
        entry<Fp16Fma>(compute::kFp16), entry<Bf16Fma>(compute::kBf16),
        entry<Int32Add>(compute::kInt32Add), entry<Int32Mad>(compute::kInt32Mad),
        entry<Exp2>(compute::kExp2), entry<Rsqrt>(compute::kRsqrt), entry<Sine>(compute::kSin),
        entry<Fp32Divide>(compute::kFp32Div), entry<Fp64Divide>(compute::kFp64Div),
        entry<Int32Divide>(compute::kInt32Div), entry<FloatToInt>(compute::kFloatToInt),
        entry<IntToFloat>(compute::kIntToFloat), entry<Shuffle>(compute::kShuffle)}) {
    const auto prepare = [=](Gpu& gpu) {
      require_code(gpu, next.architecture, next.op);
      return Trial{sampler_of(gpu, next)};
    };
    plan.add({compute::kOp(next.op)}, prepare);
  }
  return plan;
}

Sampler one_chain(const Gpu& gpu, const Entry& entry) {
  return [&gpu, entry] {
    return cycles_per_step(gpu, entry.one_chain, {1, kWarpLanes}, Rounds{2, 1, 8}, entry.steps,
                           Operands{});
  };
}

// FP64 is 64 times slower on some GPUs, where it would not fit between another process's turns.
Sampler many_chains(const Gpu& gpu, const Entry& entry) {
  const auto run = [&gpu, entry](Rounds rounds) {
    return work_per_cycle(gpu, entry.many_chains, {gpu.sm_count, kMaxBlockThreads}, rounds,
                          1.0 * kMaxBlockThreads * entry.steps * entry.results, Operands{});
  };
  Rounds rounds{2, 4, 48};
  if (gpu.others.takes_turns()) {
    const double seconds =
        median({run({1, 1, 1}).seconds, run({1, 1, 1}).seconds, run({1, 1, 1}).seconds});
    const auto timed =
        static_cast<unsigned>(gpu.between_turns(rounds.timed, 1e-9 / std::abs(seconds), 1));
    if (timed < rounds.timed) rounds = {1, 1, timed};
  }
  return [=] { return run(rounds); };
}

}  // namespace

template <>
Plan plan_of<compute::kOneChain>(const Target& /*target*/) {
  return plan_instructions(one_chain);
}

template <>
Plan plan_of<compute::kManyChains>(const Target& /*target*/) {
  return plan_instructions(many_chains);
}

template <>
Plan plan_of<compute::kSurface>(const Target& /*target*/) {
  Plan plan;
  const std::array<Kernel, 4> kernels{run_chains<Fp32Fma, 1>, run_chains<Fp32Fma, 2>,
                                      run_chains<Fp32Fma, 4>, run_chains<Fp32Fma, 8>};
  for (unsigned power = 0; power < kernels.size(); ++power) {
    const unsigned chains = 1U << power;
    const Kernel kernel = kernels.at(power);
    for (unsigned warps = 1; warps <= 32; warps += warps < 18 ? 1 : 2) {
      plan.cases.push_back(
          plain_case({compute::kChains(chains), kWarps(warps)}, [=](const Gpu& gpu) {
            return work_per_cycle(gpu, kernel, {1, warps * kWarpLanes}, Rounds{1, 1, 6},
                                  warps * kWarpLanes * Fp32Fma::kUnroll, Operands{});
          }));
    }
  }
  return plan;
}

}  // namespace warpgauge
