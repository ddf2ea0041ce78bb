#pragma once

#include <functional>
#include <vector>

#include "memory/stream.cuh"

namespace warpgauge {

// Prepares an operation at a footprint. `peak` marks the headline case, which may run longer.
using StreamSetup = std::function<Trial(Op op, std::size_t footprint, bool peak, const Scout&)>;

inline Case stream_case(const StreamSetup& setup, Op op, std::size_t footprint, bool peak) {
  return {{{"op", name_of(op)}, {"footprint_bytes", footprint}, {"role", peak ? "peak" : "sweep"}},
          [=](const Scout& scout) { return setup(op, footprint, peak, scout); }};
}

// Sweeps each operation over the footprints, then measures its best footprint again as the peak:
// the highest of several readings would be biased upward.
inline Plan sweep_then_peak(const std::vector<std::size_t>& footprints, const StreamSetup& setup) {
  Plan plan;
  for (const Op op : kOps) {
    for (const std::size_t footprint : footprints) {
      plan.cases.push_back(stream_case(setup, op, footprint, false));
    }
  }
  plan.refine = [setup](const std::vector<Outcome>& outcomes) {
    std::vector<Case> peaks;
    if (includes(outcomes.back().params, {{"role", "peak"}})) return peaks;
    for (const Op op : kOps) {
      const Outcome* best = nullptr;
      for (const Outcome& outcome : outcomes) {
        if (!includes(outcome.params, {{"op", name_of(op)}})) continue;
        if (best == nullptr || outcome.median > best->median) best = &outcome;
      }
      if (best == nullptr) continue;
      const double footprint = field<double>(best->params, "footprint_bytes").value_or(0);
      peaks.push_back(stream_case(setup, op, static_cast<std::size_t>(footprint), true));
    }
    return peaks;
  };
  return plan;
}

}  // namespace warpgauge
