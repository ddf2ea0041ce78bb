// The tensor cores' latency, burst and sustained rate. The clock falls under this load, and further
// on random data, so each sample takes its cycles and its clock over the same stretch. Before a
// kernel is timed, its whole loop must give the host's result on small integers.
#include <algorithm>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "harness/plan.hpp"
#include "tensor/sustained.hpp"
#include "tensor/tensor_choice.hpp"
#include "tensor/tensor_variant.cuh"
#include "topics/telemetry.hpp"

namespace warpgauge {
namespace {

std::vector<Variant> blackwell_variants(const Target& target) {
  require_blackwell_code(target);
  return collect(has_tcgen05(target.architecture) ? tcgen05_kernels(target.code.architecture)
                                                  : blackwell_mma_kernels(),
                 [](const TensorKernel& kernel) {
                   return Variant{
                       .kernel = kernel, .fastest = true, .older_shape = false, .unproven = true};
                 });
}

// A Blackwell has one of two families of instructions for its new types.
Case other_blackwell_family(const Target& target) {
  const bool has_it = has_tcgen05(target.architecture);
  return skipped_case({has_it ? tensor::kInstruction("mma") : tensor::kInstruction("tcgen05")},
                      has_it ? "this GPU's mma.sync lacks the type" : "this GPU has no tcgen05",
                      Gap::Cause::not_applicable);
}

// Every SM at work, for a chosen time.
class Load {
 public:
  Load(const Gpu& gpu, const Variant& variant, TensorData data, const Scout& scout)
      : gpu_(gpu),
        kernel_(variant.kernel),
        memory_(check_and_load(gpu, variant, kernel_.overlapped, data)),
        block_(fastest_shape(
            scout,
            kernel_.one_group ? std::vector<BlockSize>{{kernel_.group_threads}}
                              : std::vector<BlockSize>{{256}, {kTensorThreads}},
            [&](BlockSize block) { return [=, this] { return run(block, kTrialIterations); }; })),
        // The quicker of two, since another process may interrupt one.
        iteration_seconds_(
            std::min(run(block_, kTrialIterations).seconds, run(block_, kTrialIterations).seconds) /
            kTrialIterations) {}

  [[nodiscard]] Reading run_for(double seconds) const {
    return run(block_, static_cast<unsigned>(std::clamp(seconds / iteration_seconds_, 4.0, 1e7)));
  }
  [[nodiscard]] Fields fields() const { return block_.fields(); }

 private:
  static constexpr unsigned kTrialIterations = 16;

  [[nodiscard]] Reading run(BlockSize block, unsigned iterations) const {
    launch(kernel_.overlapped, {gpu_.stream(), gpu_.sm_count, block.threads, kernel_.shared_bytes},
           memory_, {2, 2, iterations}, gpu_.results<LoopTiming>());
    const unsigned groups = block.threads / kernel_.group_threads;
    return per_cycle(gpu_, gpu_.sm_count,
                     kernel_.shape.operations() * kTensorUnroll * iterations * groups);
  }

  const Gpu& gpu_;
  TensorKernel kernel_;
  TensorMemory memory_;
  BlockSize block_;
  double iteration_seconds_;
};

// A millisecond of work after a rest, so that no case inherits the power draw of the one before.
Case burst_case(const Variant& variant, TensorData data) {
  const auto prepare = [=](Gpu& gpu, const Scout& scout) {
    const Load load(gpu, variant, data, scout);
    return Trial{after_rest(3e-3, [load] { return load.run_for(1e-3); }), load.fields()};
  };
  return {merged(variant.fields(),
                 {data == TensorData::zeros ? tensor::kData("zeros") : tensor::kData("random")}),
          prepare};
}

// A second of launches, which are short enough to fit between another process's turns.
std::vector<Reading> sustain(const Load& load, const Contention& others) {
  const double seconds = std::min(0.01, others.free_seconds / 8);
  std::vector<Reading> launches;
  for (const Stopwatch watch; watch.seconds() < 1;) launches.push_back(load.run_for(seconds));
  return launches;
}

// Hopper holds the last second's mean power to the limit, so its clock swings by a tenth once in
// each second. Only a whole second has the right mean: the one after a second of heating.
Case sustained_case(const Variant& variant) {
  const auto prepare = [=](Gpu& gpu, const Scout& scout) {
    require_room_for_load(gpu);
    const Load load(gpu, variant, TensorData::random, scout);
    const std::vector<Reading> heating = sustain(load, gpu.others);
    const std::vector<Reading> timed = sustain(load, gpu.others);
    Fields state = gpu.nvml.state();
    state.erase(telemetry::kSmMhz.name);  // each sample has its own
    return Trial{one_by_one(sustained_samples(heating, timed)), merged(load.fields(), state)};
  };
  return {.params = merged(variant.fields(), {tensor::kData("random")}),
          .prepare = prepare,
          .items = kSustainedSamples};
}

Plan plan_chains(const std::vector<Variant>& variants) {
  Plan plan;
  for (const Variant& variant : variants) {
    const auto prepare = [=](Gpu& gpu) {
      const TensorKernel& kernel = variant.kernel;
      if (variant.older_shape)
        throw skipped("the loaded code has an older shape of this instruction; build for this GPU");
      const TensorMemory memory =
          check_and_load(gpu, variant, kernel.dependent, TensorData::random);
      return Trial{[=, &gpu] {
        return cycles_per_step(gpu, kernel.dependent,
                               {1, kernel.group_threads, kernel.shared_bytes}, Rounds{2, 2, 16},
                               kTensorUnroll, memory);
      }};
    };
    const TensorShape& shape = variant.kernel.shape;
    plan.add(
        merged(variant.fields(), {tensor::kM(shape.m), tensor::kN(shape.n), tensor::kK(shape.k())}),
        prepare);
  }
  return plan;
}

Plan plan_bursts(const Target& target, const std::vector<Variant>& variants) {
  Plan plan;
  for (const Variant& variant : variants) {
    const bool headline = is_headline(target, variant);
    for (const TensorData data : {TensorData::random, TensorData::zeros}) {
      if (data == TensorData::zeros && !headline) continue;
      Case next = burst_case(variant, data);
      const bool wanted =
          target.effort != Effort::quick || (headline && data == TensorData::random);
      plan.cases.push_back(wanted ? next : skipped_case(next.params, "left out by --quick"));
    }
  }
  return plan;
}

Plan plan_sustained(const Target& target, const std::vector<Variant>& variants) {
  Plan plan;
  for (const Variant& variant : variants) {
    if (!is_headline(target, variant)) continue;
    const bool wanted = target.effort == Effort::full ||
                        variant.kernel.shape.format.type == usual_type(target) ||
                        variant.kernel.overlapped == nullptr;  // it then says why not
    plan.cases.push_back(wanted ? sustained_case(variant)
                                : skipped_case(variant.fields(), "measured only with --full"));
  }
  return plan;
}

}  // namespace

template <>
Plan plan_of<tensor::kChains>(const Target& target) {
  Plan plan = plan_chains(all_variants(target));
  if (!target.code.wgmma) {
    const bool has_it = architecture_of(target.architecture).fastest_tensor == Architecture::wgmma;
    plan.cases.push_back(skipped_case({tensor::kInstruction("wgmma")},
                                      has_it ? "the loaded code lacks wgmma; build for sm_90a"
                                             : "wgmma is of compute capability 9.0 alone",
                                      has_it ? Gap::Cause::skipped : Gap::Cause::not_applicable));
  }
  return plan;
}

template <>
Plan plan_of<tensor::kBurst>(const Target& target) {
  return plan_bursts(target, all_variants(target));
}

template <>
Plan plan_of<tensor::kSustained>(const Target& target) {
  return plan_sustained(target, all_variants(target));
}

template <>
Plan plan_of<tensor::kBlackwellChains>(const Target& target) {
  Plan plan = plan_chains(blackwell_variants(target));
  plan.cases.push_back(other_blackwell_family(target));
  return plan;
}

template <>
Plan plan_of<tensor::kBlackwellBurst>(const Target& target) {
  Plan plan = plan_bursts(target, blackwell_variants(target));
  plan.cases.push_back(other_blackwell_family(target));
  return plan;
}

template <>
Plan plan_of<tensor::kBlackwellSustained>(const Target& target) {
  return plan_sustained(target, blackwell_variants(target));
}

}  // namespace warpgauge
