// Each form's dependent latency, from one chain in one warp; its throughput, from several chains in
// a full block on every SM; and its time beside each pipe's rival, with half of a block on each.
#include <cmath>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "compute/form_kernels.hpp"
#include "harness/launch.cuh"
#include "harness/plan.hpp"
#include "ptx/kernels.hpp"
#include "topics/compute.hpp"

namespace warpgauge {
namespace {

using PrepareForm = std::function<Trial(const Gpu&, const FormKernel&)>;

// Every case holds it, and the table is large.
using SharedKernels = std::shared_ptr<const FormKernels>;

SharedKernels kernels_for(const Target& target) {
  return std::make_shared<const FormKernels>(target);
}

Plan plan_forms(const SharedKernels& kernels, Timing timing, const PrepareForm& prepare) {
  Plan plan;
  for (const ptx::Form& form : kernels->forms()) {
    plan.add(case_of(form), [kernels, &form, timing, prepare](Gpu& gpu) {
      return prepare(gpu, kernels->sound(gpu, form, timing));
    });
  }
  return plan;
}

unsigned iterations_in(double cycles, double cycles_each) {
  return static_cast<unsigned>(std::clamp(std::round(cycles / cycles_each), 1.0, 1e5));
}

Trial one_chain(const Gpu& gpu, const FormKernel& kernel) {
  const auto sample = [&gpu, kernel] {
    constexpr Rounds kRounds{2, 1, 8};
    kernel.launch(gpu, 1, kWarpLanes, kRounds);
    return cycles_each(gpu, kRounds.timed * kernel.form.steps);
  };
  return {sample, kernel.fields()};
}

// A metric's sample is long enough to show the clock under that load. FP64 is 64 times slower on
// some GPUs, where that would not fit between another process's turns.
Trial many_chains(const Gpu& gpu, const FormKernel& kernel) {
  const double work = 1.0 * kMaxBlockThreads * kernel.form.steps * kernel.form.results;
  const auto run = [&gpu, kernel, work](Rounds rounds) {
    kernel.launch(gpu, gpu.sm_count, kMaxBlockThreads, rounds);
    return per_cycle(gpu, gpu.sm_count, rounds.timed * work);
  };
  Rounds rounds{2, 4, 48};
  if (kernel.form.key.empty()) {
    constexpr double kEnoughCycles = 100'000;
    const double rate = std::max(run({1, 0, 1}).value, run({1, 0, 1}).value);
    rounds = {1, 2, std::max(4U, iterations_in(kEnoughCycles, work / rate))};
  }
  if (gpu.others.takes_turns()) {
    const double seconds =
        median({run({1, 1, 1}).seconds, run({1, 1, 1}).seconds, run({1, 1, 1}).seconds});
    const auto timed =
        static_cast<unsigned>(gpu.between_turns(rounds.timed, 1e-9 / std::abs(seconds), 1));
    if (timed < rounds.timed) rounds = {1, 1, timed};
  }
  return {[=] { return run(rounds); }, kernel.fields()};
}

// The cycles for both halves of a block to do their iterations. An interruption only adds.
Reading time_halves(const Gpu& gpu, const FormKernel& kernel, unsigned own, unsigned rival,
                    unsigned rivals) {
  const auto run = [&] {
    kernel.launch(gpu, 1, kMaxBlockThreads, {std::min(own, 1U), 0, own}, rival,
                  {std::min(rivals, 1U), 0, rivals});
    return cycles_each(gpu, 1);
  };
  return std::ranges::min({run(), run()}, {},
                          [](const Reading& each) { return std::abs(each.value); });
}

constexpr unsigned kHalfWarps = kMaxBlockThreads / kWarpLanes / 2;

// For each rival alone, the cycles of an iteration.
std::vector<Reading> time_rivals(const Gpu& gpu, const FormKernels& kernels) {
  constexpr unsigned kIterations = 32;
  const FormKernel kernel = kernels.of_rivals(gpu);
  std::vector<Reading> readings;
  for (unsigned rival = 1; rival <= ptx::rival_forms().size(); ++rival)
    readings.emplace_back(time_halves(gpu, kernel, 0, rival, kIterations)).value /= kIterations;
  return readings;
}

// The form alone, and then for each rival the rival alone for as long, and the two together.
Trial beside_rivals(const Gpu& gpu, const FormKernel& kernel, const std::vector<Reading>& rivals) {
  constexpr double kEnoughCycles = 25'000;
  const unsigned own = iterations_in(kEnoughCycles, time_halves(gpu, kernel, 1, 1, 0).value);
  const Reading alone = time_halves(gpu, kernel, own, 1, 0);
  const auto sample = [=, &gpu, item = 0U]() mutable {
    if (++item == 1) return alone;
    const unsigned rival = item / 2;
    const unsigned iterations = iterations_in(alone.value, rivals.at(rival - 1).value);
    return time_halves(gpu, kernel, item % 2 == 0 ? 0 : own, rival, iterations);
  };
  const double each = kernel.step ? kernel.step->instructions : 0;
  return {sample, {compute::kIssued(std::round(each * kernel.form.steps * own * kHalfWarps))}};
}

}  // namespace

template <>
Plan plan_of<compute::kOneChain>(const Target& target) {
  return plan_forms(kernels_for(target), Timing::latency, one_chain);
}

template <>
Plan plan_of<compute::kManyChains>(const Target& target) {
  return plan_forms(kernels_for(target), Timing::throughput, many_chains);
}

template <>
Plan plan_of<compute::kPairs>(const Target& target) {
  const SharedKernels kernels = kernels_for(target);
  const auto rivals = [kernels, known = Shared<std::vector<Reading>>()](const Gpu& gpu) {
    return known.get([&] { return time_rivals(gpu, *kernels); });
  };
  Plan plan =
      plan_forms(kernels, Timing::throughput, [=](const Gpu& gpu, const FormKernel& kernel) {
        return beside_rivals(gpu, kernel, rivals(gpu));
      });
  const auto& forms = ptx::rival_forms();
  for (Case& next : plan.cases) next.items = 1 + (2 * forms.size());
  for (std::size_t rival = 0; rival < forms.size(); ++rival) {
    plan.cases.push_back(plain_case(
        {compute::kPipe(forms[rival].pipe), compute::kIssued(ptx::kRivalSteps * kHalfWarps)},
        [=](const Gpu& gpu) { return rivals(gpu).at(rival); }));
    plan.cases.back().items = 1;
  }
  return plan;
}

}  // namespace warpgauge
