// What another process's copies to or from the host do to each figure. They never pause for long
// enough to sample between them.
#include <algorithm>

#include "fit/topics.hpp"
#include "topics/caches.hpp"
#include "topics/catalogue.hpp"
#include "topics/launches.hpp"
#include "topics/link.hpp"
#include "topics/memory.hpp"
#include "topics/occupancy.hpp"
#include "topics/paths.hpp"
#include "topics/sync.hpp"
#include "topics/tiles.hpp"

namespace warpgauge {
namespace {

constexpr const char* kReason = "another process was copying to or from this GPU";

enum class Effect { none, lower_bound, spoilt };

bool is_among(const FigureInfo& figure, Figures figures) {
  return std::ranges::any_of(figures, [&](const FigureInfo& each) { return &each == &figure; });
}

Effect effect_on(const FigureInfo& figure) {
  const Probe* probe = figure.source.probe;
  if (probe->name.starts_with("host.") && probe != &link::kState) {
    if (&figure == &link::kOverlapEfficiency) return Effect::none;  // its parts slow down alike
    return figure.quantity.unit == kRate.unit ? Effect::lower_bound : Effect::spoilt;
  }
  const bool is_spoilt = is_among(
      figure,
      {// Commands and answers queue behind the copies on the link.
       sync::kSystemFence, launches::kRoundTrip, launches::kRoundTrip4Kib, launches::kColdLaunch,
       launches::kDeviceGap, launches::kDeviceGap4Kib, launches::kDependentLaunch,
       launches::kProgrammaticLaunch, launches::kGraphFixed, launches::kGraphNode,
       occupancy::kTailWaveCost,
       // Their lines take room in L2.
       memory::kL2NearCapacity, memory::kL2Capacity, caches::kL2Ways,
       // They turn DRAM's bus round, which costs a stream far more than their own bytes.
       memory::kDramRead, memory::kDramWrite, memory::kDramCopy, memory::kDramMemcpy,
       paths::kCpAsyncRate, paths::kTmaRate, occupancy::kLoadedLatency, occupancy::kLittleBytes,
       occupancy::kFillBytes, tiles::kDramFillingSms, caches::kRefreshShare});
  return is_spoilt ? Effect::spoilt : Effect::none;
}

}  // namespace

void allow_for_copies(const Evidence& evidence, Findings& findings) {
  for (const FigureInfo* figure : catalogue()) {
    if (figure->source.probe == nullptr ||
        std::ranges::none_of(evidence.cases_of(*figure->source.probe), &Series::beside_copies))
      continue;
    const Effect effect = effect_on(*figure);
    if (effect == Effect::lower_bound) findings.mark_lower_bound(*figure, kReason);
    // They can bend a curve until no law fits it, which is no property of the GPU.
    const Metric found = findings.metric(*figure);
    if (effect == Effect::spoilt && (found.value || found.status == Status::undecided)) {
      findings.withhold(*figure, {Status::disturbed, kReason},
                        found.value ? found.value : found.rejected_value);
    }
  }
}

}  // namespace warpgauge
