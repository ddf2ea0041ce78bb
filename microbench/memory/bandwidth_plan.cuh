#pragma once

#include <algorithm>
#include <functional>
#include <set>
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

inline bool is_peak(const Outcome& outcome) {
  return includes(outcome.params, {memory::kRole("peak")});
}

// The footprint at which to take the peak of one operation, from its outcomes so far. A larger one
// wins if it is within the share `tie` of the best. At the edge of a cache a footprint fits at one
// time and not at the next, so a peak that falls well short of another footprint is taken there.
inline Number next_peak(const std::vector<Outcome>& outcomes, double tie) {
  constexpr double kWellShort = 0.97;
  std::set<double> tried;
  double peak = 0;
  for (const Outcome& outcome : outcomes) {
    if (!is_peak(outcome)) continue;
    tried.insert(*kFootprint.in(outcome.params));
    peak = outcome.median;
  }
  Number best;
  double highest = 0;
  for (const Outcome& outcome : outcomes) {
    const double footprint = *kFootprint.in(outcome.params);
    if (tried.contains(footprint)) continue;
    highest = std::max(highest, outcome.median);
    if (outcome.median >= (1 - tie) * highest) best = footprint;
  }
  return peak < kWellShort * highest ? best : Number();
}

// Sweeps each operation over the footprints, then measures its best footprint again as the peak:
// the highest of several readings would be biased upward. The fit takes the last peak.
inline Plan sweep_then_peak(const std::vector<std::size_t>& footprints, const StreamSetup& setup,
                            double tie = 0) {
  Plan plan;
  for (const Op op : kOps) {
    for (const std::size_t footprint : footprints)
      plan.cases.push_back(stream_case(setup, op, footprint, false));
  }
  plan.refine = [setup, tie](const std::vector<Outcome>& outcomes) {
    std::vector<Case> peaks;
    for (const Op op : kOps) {
      std::vector<Outcome> own = outcomes;
      std::erase_if(own,
                    [&](const Outcome& each) { return !includes(each.params, {option_of(op)}); });
      // Its peak has been tried, and could not be measured.
      if (is_peak(outcomes.back()) && std::ranges::none_of(own, is_peak)) continue;
      if (const Number footprint = next_peak(own, tie))
        peaks.push_back(stream_case(setup, op, static_cast<std::size_t>(*footprint), true));
    }
    return peaks;
  };
  return plan;
}

}  // namespace warpgauge
