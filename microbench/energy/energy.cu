// The board's power under steady loads, each with the work that it did meanwhile. Where a load
// meets the power limit, its clock and voltage fall and its work gets cheaper, so it is taken again
// on fewer SMs.
#include <algorithm>
#include <cmath>
#include <thread>
#include <tuple>

#include "base/statistics.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "energy/burn.hpp"
#include "energy/power_meter.hpp"
#include "energy/retakes.hpp"
#include "harness/pattern.hpp"
#include "harness/plan.hpp"
#include "tensor/tensor_variant.cuh"
#include "topics/energy.hpp"

namespace warpgauge {
namespace {

constexpr double kStepSeconds = 0.02;

struct Mix {
  Roles roles{};
  unsigned sms = 0;
  std::optional<Variant> tensor{};
  unsigned tensor_sms = 0;
  bool on_zeros = false;
};

const std::string& load_name(Role role) {
  using namespace energy;
  const std::array costs{&energy::kFp32, &energy::kFp64, &kShared, &kL1, &kL2, &kDram};
  return costs.at(static_cast<std::size_t>(role) - static_cast<std::size_t>(Role::fp32))->load;
}

std::string load_name(const Variant& variant) {
  return energy::tensor_load(variant.kernel.shape.format.type);
}

// A tensor kernel on the second stream, in launches of about kStepSeconds.
class TensorBurn {
 public:
  TensorBurn(const Gpu& gpu, const Variant& variant, const Mix& mix)
      : gpu_(gpu),
        kernel_(variant.kernel),
        memory_(check_and_load(gpu, variant, kernel_.overlapped,
                               mix.on_zeros ? TensorData::zeros : TensorData::random)),
        sms_(mix.tensor_sms) {
    enqueue();
    await();
    const double seconds = cycles_each(gpu, 1).seconds;
    rounds_.timed =
        static_cast<unsigned>(std::clamp(rounds_.timed * kStepSeconds / seconds, 4.0, 1e7));
  }

  void enqueue() const {
    launch(kernel_.overlapped, {gpu_.second_stream(), sms_, kTensorThreads, kernel_.shared_bytes},
           memory_, rounds_, gpu_.results<LoopTiming>());
  }
  void await() const { check(cudaStreamSynchronize(gpu_.second_stream()), "run a kernel"); }

  [[nodiscard]] double operations_in_launch() const {
    return kernel_.shape.operations() * kTensorUnroll * rounds_.total() * sms_ * kTensorThreads /
           kernel_.group_threads;
  }

 private:
  const Gpu& gpu_;
  TensorKernel kernel_;
  TensorMemory memory_;
  unsigned sms_;
  Rounds rounds_{1, 1, 64};
};

Reading measure_mix(const Gpu& gpu, const Mix& mix, Fields& shape) {
  std::optional<Burn> burn;
  std::optional<TensorBurn> tensor;
  if (mix.sms > 0) {
    const Region memory = Burn::memory(gpu);
    mix.on_zeros ? gpu.clear(memory.data, memory.bytes) : fill_pattern(memory, fresh_seed());
    burn.emplace(gpu, mix.roles, mix.sms);
  }
  if (mix.tensor) tensor.emplace(gpu, *mix.tensor, mix);
  const auto cycles = static_cast<std::int64_t>(kStepSeconds * 1e6 * measure_sm_mhz(gpu));
  std::vector<double> clocks;
  Stopwatch watch;
  const auto step = [&] {
    if (tensor) tensor->enqueue();
    if (burn) burn->enqueue(gpu.stream(), cycles);
    if (tensor) tensor->await();
    clocks.push_back(tensor ? cycles_each(gpu, 1).sm_mhz : measure_sm_mhz(gpu));
  };
  const double watts = watts_under(gpu, 0.32, step, [&] {
    if (burn) std::ignore = burn->take_work();
    clocks.clear();
    watch = {};
  });
  const double seconds = watch.seconds();
  const auto note = [&](const std::string& load, double work) {
    shape[load] = work / seconds * 1e-9;
  };
  if (tensor && mix.tensor)
    note(load_name(*mix.tensor),
         tensor->operations_in_launch() * static_cast<double>(clocks.size()));
  for (const auto& [role, work] : burn ? burn->take_work() : std::map<Role, double>())
    note(load_name(role), work);
  shape.insert(energy::kClockMhz(std::round(median(clocks))));
  return {watts, median(clocks), seconds};
}

Case power_case(const Fields& params, const Mix& mix) {
  return survey_case(params, 1, [mix](Gpu& gpu, Fields& shape) {
    return std::vector{measure_mix(gpu, mix, shape)};
  });
}

Case load_case(const Mix& mix) {
  return power_case(
      {energy::kLoad(mix.tensor ? load_name(*mix.tensor) : load_name(mix.roles.front())),
       mix.on_zeros ? energy::kData("zeros") : energy::kData("random"),
       energy::kSms(mix.sms + mix.tensor_sms)},
      mix);
}

void require_whole_board(const Target& gpu) {
  if (!gpu.device.is_whole()) throw lacking("the board's power is not this share's alone");
  if (gpu.others.takes_turns() || gpu.others.copies)
    throw skipped("another process draws power on this GPU");
}

std::vector<Case> load_cases(const std::vector<Mix>& loads, bool on_zeros) {
  return collect(loads, [=](Mix mix) {
    mix.on_zeros = on_zeros;
    return load_case(mix);
  });
}

// Each of `loads` that met the power limit among the cases is taken again, on fewer SMs.
Plan plan_loads(const Target& target, const std::vector<Mix>& loads,
                const std::vector<std::vector<Case>>& groups) {
  require_whole_board(target);
  Plan plan;
  for (const auto& cases : groups) plan.cases.insert(plan.cases.end(), cases.begin(), cases.end());
  plan.refine = [loads, top = target.device.max_sm_mhz](const std::vector<Outcome>& outcomes) {
    std::vector<Case> lighter;
    for (Mix mix : loads) {
      const auto whole =
          std::ranges::find_if(outcomes, [&, params = load_case(mix).params](const Outcome& each) {
            return includes(each.params, params);
          });
      if (whole == outcomes.end() || !(energy::kClockMhz.in(whole->params) < 0.98 * top)) continue;
      mix.sms /= 3;
      mix.tensor_sms /= 3;
      const Case next = load_case(mix);
      const auto is_next = [&](const Outcome& each) { return includes(each.params, next.params); };
      if (mix.sms + mix.tensor_sms > 0 && std::ranges::none_of(outcomes, is_next))
        lighter.push_back(next);
    }
    return lighter;
  };
  return plan;
}

std::vector<Variant> headline_variants(const Target& target) {
  auto variants = all_variants(target);
  std::erase_if(variants, [&](const Variant& variant) { return !is_headline(target, variant); });
  return variants;
}

}  // namespace

template <>
Plan plan_of<energy::kIdling>(const Target& target) {
  require_whole_board(target);
  // The probes before it have left the chip hot, and it leaks more then.
  const auto idle = [](Gpu& gpu, Fields& /*shape*/) {
    const auto rest = [] {
      std::this_thread::sleep_for(std::chrono::duration<double>(kStepSeconds));
    };
    const double watts = watts_under(gpu, 2, rest, [] {});
    return std::vector<Reading>{{watts, measure_sm_mhz(gpu), 0}};
  };
  return {{survey_case({}, 1, idle)}};
}

template <>
Plan plan_of<energy::kLoads>(const Target& target) {
  std::vector<Mix> loads;
  for (const Role role : {Role::dram, Role::l2, Role::l1, Role::shared, Role::fp32, Role::fp64})
    loads.push_back({all_warps(target, role), target.sm_count});
  // DRAM that is read at all draws a part of its power whatever the rate. That case also lets the
  // clock recover. Zeros add least to idle power, so they come just before it, at its temperature.
  const Case trickle =
      load_case({all_warps(target, Role::dram), std::max(1U, target.sm_count / 25)});
  Plan plan =
      plan_loads(target, loads, {load_cases(loads, false), {trickle}, load_cases(loads, true)});
  plan.refine = [cases = plan.cases, lighter = plan.refine](const std::vector<Outcome>& outcomes) {
    const auto retaken = next_retake(cases, outcomes);
    return retaken ? std::vector{*retaken} : lighter(outcomes);
  };
  return plan;
}

template <>
Plan plan_of<energy::kTensorLoads>(const Target& target) {
  std::vector<Mix> loads;
  for (const Variant& variant : headline_variants(target))
    loads.push_back({.tensor = variant, .tensor_sms = target.sm_count});
  // Zeros come first: after a load that meets the power limit, the clock takes seconds to recover.
  return plan_loads(target, loads, {load_cases(loads, true), load_cases(loads, false)});
}

// On a part of the SMs, so that they stay under the power limit, which would be no test.
template <>
Plan plan_of<energy::kMixes>(const Target& target) {
  using enum Role;
  require_whole_board(target);
  const auto variants = headline_variants(target);
  const auto of_type = [&](Option type) {
    return *std::ranges::find(variants, type,
                              [](const Variant& each) { return each.kernel.shape.format.type; });
  };
  const auto share = [&](unsigned percent) {
    return std::max(1U, target.sm_count * percent / 100);
  };
  Plan plan;
  for (const auto& [name, mix] : std::vector<std::pair<const char*, Mix>>{
           {"DRAM, L1", {{dram, l1, l1}, share(45)}},
           {"DRAM, L2, FP32", {{dram, dram, l2, fp32}, share(25)}},
           {"shared, FP32, FP64", {{shared, shared, fp32, fp64}, share(65)}},
           {"tensor, DRAM, FP32",
            {{dram, fp32, fp32}, share(30), of_type(usual_type(target)), share(15)}},
           {"tensor, L1, L2", {{l1, l2, l2}, share(45), of_type(kInt8.type), share(35)}}})
    plan.cases.push_back(power_case({energy::kLoad(name)}, mix));
  return plan;
}

}  // namespace warpgauge
