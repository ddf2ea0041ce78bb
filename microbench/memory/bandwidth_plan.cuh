#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "memory/stream.cuh"

namespace warpgauge {

// Prepares an operation at a footprint. `peak` marks the headline case, which may run longer.
using StreamSetup =
    std::function<Trial(const Gpu&, Op op, std::size_t footprint, bool peak, const Scout&)>;

inline Case stream_case(const StreamSetup& setup, Op op, std::size_t footprint, bool peak) {
  return {
      {option_of(op), kFootprint(footprint), peak ? memory::kRole("peak") : memory::kRole("sweep")},
      [=](Gpu& gpu, const Scout& scout) { return setup(gpu, op, footprint, peak, scout); }};
}

// Sweeps each operation over the footprints, then measures its best footprint again as the peak:
// the highest of several readings would be biased upward. A larger footprint wins if it is within
// the share `tie` of the best.
inline Plan sweep_then_peak(const std::vector<std::size_t>& footprints, const StreamSetup& setup,
                            double tie = 0) {
  Plan plan;
  for (const Op op : kOps) {
    for (const std::size_t footprint : footprints)
      plan.cases.push_back(stream_case(setup, op, footprint, false));
  }
  plan.refine = [setup, tie](const std::vector<Outcome>& outcomes) {
    std::vector<Case> peaks;
    if (includes(outcomes.back().params, {memory::kRole("peak")})) return peaks;
    for (const Op op : kOps) {
      const Outcome* best = nullptr;
      double highest = 0;
      for (const Outcome& outcome : outcomes) {
        if (!includes(outcome.params, {option_of(op)})) continue;
        highest = std::max(highest, outcome.median);
        if (outcome.median >= (1 - tie) * highest) best = &outcome;
      }
      if (best == nullptr) continue;
      const double footprint = *kFootprint.in(best->params);
      peaks.push_back(stream_case(setup, op, static_cast<std::size_t>(footprint), true));
    }
    return peaks;
  };
  return plan;
}

}  // namespace warpgauge
