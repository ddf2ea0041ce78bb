// L1's capacity at each shared-memory carve-out: the latency sweep again, around L1's knee alone.
// The driver takes a percentage and rounds it up to a size that it has, so each documented size is
// asked for by the percentage just below it.
#include <algorithm>

#include "harness/describe.hpp"
#include "harness/registry.hpp"
#include "harness/sweep.hpp"
#include "memory/chase.hpp"

namespace warpgauge {
namespace {

constexpr const char* kShared = "shared_bytes";

std::vector<std::size_t> carveouts(const Gpu& gpu, std::size_t most) {
  std::vector<std::size_t> sizes;
  for (const std::size_t kib : {8, 16, 32, 64, 100, 132, 164, 196}) {
    const bool offered = gpu.architecture >= 80 || kib >= 32;
    if (offered && kib * kKiB < most) sizes.push_back(kib * kKiB);
  }
  sizes.push_back(most);
  return sizes;
}

Case chase_case(const Gpu& gpu, const Shared<unsigned>& sm, std::size_t shared, std::size_t most,
                std::size_t footprint) {
  const auto percent = static_cast<int>(100 * shared / most);
  const auto prepare = [=, &gpu](const Scout&) {
    const unsigned chosen = sm.get([&] { return first_sm(gpu); });
    return Trial{cached_chase(gpu, Ring::of_lines(footprint), chosen, 1024, percent)};
  };
  return {{{kShared, shared}, {"carveout_percent", percent}, {kFootprint, footprint}},
          prepare,
          6 * kDeviceTolerance};
}

}  // namespace

Plan probes::latency_carveout(Gpu& gpu) {
  const auto most = static_cast<std::size_t>(
      device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor, gpu.index));
  const Shared<unsigned> sm;
  Plan plan;
  for (const std::size_t shared : carveouts(gpu, most)) {
    for (const std::size_t footprint :
         geometric_sizes(4 * kKiB, beyond_l1(gpu), 1, Ring::kLineBytes)) {
      plan.cases.push_back(chase_case(gpu, sm, shared, most, footprint));
    }
  }
  plan.refine = [=, &gpu](const std::vector<Outcome>& outcomes) {
    std::vector<Case> cases;
    for (const std::size_t shared : carveouts(gpu, most)) {
      // Only where the rise begins matters.
      std::vector<Outcome> curve;
      for (const Outcome& outcome : outcomes) {
        if (!includes(outcome.params, {{kShared, shared}})) continue;
        curve.push_back({outcome.params, std::min(outcome.median, 2.5 * outcomes.front().median)});
      }
      for (const std::size_t footprint :
           sizes_at_knees(curve, kFootprint, 0.03, Ring::kLineBytes)) {
        cases.push_back(chase_case(gpu, sm, shared, most, footprint));
      }
    }
    return cases;
  };
  return plan;
}

}  // namespace warpgauge
