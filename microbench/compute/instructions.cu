// Each instruction's dependent latency, from one chain in one warp, and its throughput, from
// several chains in a full block on every SM. Loop bodies are long, so that the branch takes under
// a hundredth of the issue slots.
#include <array>

#include "compute/instructions.cuh"
#include "harness/launch.cuh"
#include "harness/registry.hpp"
#include "harness/require.hpp"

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
  const char* op;
  unsigned architecture;
  unsigned steps;  // in an iteration
  unsigned results;
  Kernel one_chain;
  Kernel many_chains;
};

template <class Instruction>
Entry entry(const char* op) {
  return {op,
          Instruction::kArchitecture,
          Instruction::kUnroll,
          Instruction::kResults,
          run_chains<Instruction, 1>,
          run_chains<Instruction, kThroughputChains>};
}

Plan plan_instructions(const Gpu& gpu, Reading (*measure)(const Gpu&, const Entry&)) {
  Plan plan;
  for (const Entry& next :
       {entry<Fp64Fma>("fp64"), entry<Fp32Fma>("fp32"), entry<Fp16Fma>("fp16"),
        entry<Bf16Fma>("bf16"), entry<Int32Add>("int32_add"), entry<Int32Mad>("int32_mad"),
        entry<Exp2>("exp2"), entry<Rsqrt>("rsqrt"), entry<Sine>("sin"),
        entry<Fp32Divide>("fp32_div"), entry<Fp64Divide>("fp64_div"),
        entry<Int32Divide>("int32_div"), entry<FloatToInt>("float_to_int"),
        entry<IntToFloat>("int_to_float"), entry<Shuffle>("shuffle")}) {
    const auto prepare = [=, &gpu](const Scout&) {
      require_code(gpu, next.architecture, next.op);
      return Trial{[=, &gpu] { return measure(gpu, next); }};
    };
    plan.cases.push_back({{{"op", next.op}}, prepare});
  }
  return plan;
}

}  // namespace

Plan probes::instruction_latency(Gpu& gpu) {
  return plan_instructions(gpu, [](const Gpu& on, const Entry& entry) {
    constexpr Rounds kRounds{2, 1, 8};
    launch(entry.one_chain, {on.stream(), 1, kWarpLanes}, {}, kRounds, on.results<LoopTiming>());
    return cycles_each(on, kRounds.timed * entry.steps);
  });
}

Plan probes::instruction_throughput(Gpu& gpu) {
  return plan_instructions(gpu, [](const Gpu& on, const Entry& entry) {
    constexpr Rounds kRounds{2, 4, 48};
    launch(entry.many_chains, {on.stream(), on.sm_count, kMaxBlockThreads}, {}, kRounds,
           on.results<LoopTiming>());
    return per_cycle(on, on.sm_count,
                     1.0 * kMaxBlockThreads * kRounds.timed * entry.steps * entry.results);
  });
}

Plan probes::instruction_surface(Gpu& gpu) {
  Plan plan;
  const std::array<Kernel, 4> kernels{run_chains<Fp32Fma, 1>, run_chains<Fp32Fma, 2>,
                                      run_chains<Fp32Fma, 4>, run_chains<Fp32Fma, 8>};
  for (unsigned power = 0; power < kernels.size(); ++power) {
    const unsigned chains = 1U << power;
    const Kernel kernel = kernels.at(power);
    for (unsigned warps = 1; warps <= 32; warps += warps < 18 ? 1 : 2) {
      plan.cases.push_back(plain_case({{"chains", chains}, {"warps", warps}}, [=, &gpu] {
        constexpr Rounds kRounds{1, 1, 6};
        launch(kernel, {gpu.stream(), 1, warps * kWarpLanes}, {}, kRounds,
               gpu.results<LoopTiming>());
        return per_cycle(gpu, 1, warps * kWarpLanes * kRounds.timed * Fp32Fma::kUnroll);
      }));
    }
  }
  return plan;
}

}  // namespace warpgauge
