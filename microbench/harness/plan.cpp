#include "harness/plan.hpp"

#include "topics/on_request.hpp"
#include "topics/order.hpp"

namespace warpgauge {
namespace {

template <const auto& Probes>
Plan plan_among(const Probe& probe, const Target& target) {
  constexpr auto kPlanners = []<std::size_t... Places>(std::index_sequence<Places...>) {
    return std::array{&plan_of<*Probes[Places]>...};
  }(std::make_index_sequence<Probes.size()>());
  return kPlanners.at(std::ranges::find(Probes, &probe) - Probes.begin())(target);
}

}  // namespace

Plan plan_probe(const Probe& probe, const Target& target) {
  return std::ranges::count(kProbes, &probe) > 0 ? plan_among<kProbes>(probe, target)
                                                 : plan_among<kProbesOnRequest>(probe, target);
}

}  // namespace warpgauge
