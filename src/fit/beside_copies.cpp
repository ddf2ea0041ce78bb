// What another process's copies to or from the host do to each figure. They never pause for long
// enough to sample between them.
#include <algorithm>

#include "fit/topics.hpp"
#include "hardware/laws.hpp"
#include "topics/catalogue.hpp"
#include "topics/launches.hpp"
#include "topics/link.hpp"
#include "topics/memory.hpp"
#include "topics/occupancy.hpp"
#include "topics/paths.hpp"
#include "topics/sync.hpp"

namespace warpgauge {
namespace {

constexpr const char* kReason = "another process was copying to or from this GPU";

enum class Effect { none, lower_bound, spoilt };

bool is_among(const FigureInfo& figure, Figures figures) {
  return std::ranges::any_of(figures, [&](const FigureInfo& each) { return &each == &figure; });
}

// Traffic that already writes loses only the copies' own bytes.
bool link_is_small_beside_dram(const Device& gpu) {
  return pcie_gb_s(gpu.pcie_max_generation, gpu.pcie_max_width) <= 0.025 * gpu.pin_rate_gb_s() &&
         gpu.host_link == HostLink::pcie;
}

Effect effect_on(const FigureInfo& figure, const Device& gpu) {
  using namespace launches;
  const Probe* probe = figure.source.probe;
  // The link is shared, and whatever waits for an answer over it queues behind the copies.
  if (probe->name.starts_with("host.") && probe != &link::kState) {
    if (&figure == &link::kOverlapEfficiency) return Effect::none;
    return figure.quantity.unit == kRate.unit ? Effect::lower_bound : Effect::spoilt;
  }
  if (is_among(figure, {sync::kSystemFence, kRoundTrip, kRoundTrip4Kib, kColdLaunch, kGraphFixed,
                        kBreakEven}))
    return Effect::spoilt;
  // Their lines take room in L2.
  if (is_among(figure, {memory::kL2NearCapacity, memory::kL2Capacity})) return Effect::spoilt;
  if (is_among(figure, {memory::kDramWrite, memory::kDramCopy, memory::kDramMemcpy}))
    return link_is_small_beside_dram(gpu) ? Effect::none : Effect::spoilt;
  // Each write turns DRAM's bus round, which costs a stream of reads far more than its bytes.
  const std::array readers{&memory::kDramStreams, &memory::kDramGathers, &occupancy::kInFlight,
                           &occupancy::kLoadedChase, &paths::kAsyncBandwidth};
  const bool reads_dram = std::ranges::count(readers, probe) > 0 && &figure != &memory::kDramFetch;
  return reads_dram ? Effect::spoilt : Effect::none;
}

}  // namespace

void allow_for_copies(const Evidence& evidence, Findings& findings) {
  for (const FigureInfo* figure : catalogue()) {
    const auto found = findings.get(*figure);
    if (!found || figure->source.probe == nullptr ||
        std::ranges::none_of(evidence.cases_of(*figure->source.probe), &Series::beside_copies))
      continue;
    const Effect effect = effect_on(*figure, evidence.device);
    if (effect == Effect::lower_bound) findings.mark_lower_bound(*figure, kReason);
    if (effect == Effect::spoilt)
      findings.withhold(*figure, {Status::disturbed, kReason}, found->value);
  }
}

}  // namespace warpgauge
