// The read rate from L2 and from DRAM, by how many SMs ask.
#include <set>
#include <tuple>

#include "energy/burn.hpp"
#include "harness/pattern.hpp"
#include "harness/plan.hpp"
#include "topics/tiles.hpp"

namespace warpgauge {
namespace {

Case sm_sweep_case(Role level, unsigned sms, const Shared<bool>& filled) {
  const auto prepare = [=](Gpu& gpu) {
    std::ignore = filled.get([&] {
      fill_pattern(Burn::memory(gpu), fresh_seed());
      return true;
    });
    const auto burn = std::make_shared<Burn>(gpu, all_warps(gpu, level), sms);
    const auto cycles =
        static_cast<std::int64_t>(gpu.between_turns(800'000, gpu.device.max_sm_mhz / 2e3, 200'000));
    const Sampler timer =
        steady_state_timer(gpu, [=](cudaStream_t on) { burn->enqueue(on, cycles); });
    return Trial{[=] {
      const Reading time = timer();
      return rate_of(time, burn->take_work().at(level) / 2);
    }};
  };
  return {{level == Role::l2 ? tiles::kLevel("l2") : tiles::kLevel("dram"), tiles::kSms(sms)},
          prepare,
          2 * kDeviceTolerance};
}

}  // namespace

template <>
Plan plan_of<tiles::kSmSweep>(const Target& target) {
  constexpr unsigned kSteps = 11;
  std::set<unsigned> counts{1, std::min(4U, target.sm_count)};
  for (unsigned step = 1; step <= kSteps; ++step)
    counts.insert(std::max(1U, target.sm_count * step / kSteps));
  const Shared<bool> filled;
  Plan plan;
  for (const Role level : {Role::l2, Role::dram}) {
    for (const unsigned sms : counts) plan.cases.push_back(sm_sweep_case(level, sms, filled));
  }
  return plan;
}

}  // namespace warpgauge
