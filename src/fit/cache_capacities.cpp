// The instruction caches, the constant cache, and how much of L2 persists.
#include <algorithm>
#include <cmath>

#include "fit/topics.hpp"
#include "numerics/levels.hpp"
#include "numerics/line.hpp"
#include "numerics/staircase.hpp"
#include "topics/caches.hpp"

namespace warpgauge::caches {
namespace {

// Nothing unless the sweep was taken to its end.
std::optional<std::vector<Level>> levels_of(const CurveTable& table, const Evidence& evidence,
                                            Findings& findings) {
  const Curve curve = evidence.sweep(table.probe, {}, table.x);
  if (curve.empty() || !evidence.finished(table.probe)) return std::nullopt;
  findings.add_curve(table, curve);
  return find_levels(curve).levels;
}

void fit_code(const Evidence& evidence, Findings& findings) {
  const auto levels = levels_of(kCodeCurve, evidence, findings);
  if (!levels) return;
  findings.undecided({kNearCodeCapacity, kNearCodeMiss, kFarCodeCapacity, kFarCodeMiss},
                     "the time of an instruction does not rise in two steps with the loop's size");
  if (levels->size() != 3) return;
  // A tenth of the rise comes before either cache is full, and so a quarter marks its end.
  const Curve curve = evidence.sweep(kCodeLoops, {}, kFootprint);
  const auto end_of = [&](std::size_t level) {
    return crossing(curve, std::lerp(levels->at(level).latency.value,
                                     levels->at(level + 1).latency.value, 0.25));
  };
  findings.set(kNearCodeCapacity, end_of(0));
  findings.set(kNearCodeMiss, difference(levels->at(1).latency, levels->at(0).latency));
  findings.set(kFarCodeCapacity, end_of(1));
  findings.set(kFarCodeMiss, difference(levels->at(2).latency, levels->at(1).latency));
}

// The first sample is the loop alone. A sharer's code must cost it much of a miss, and another's
// next to nothing.
void fit_sharing(const Evidence& evidence, Findings& findings) {
  const auto surveys = evidence.select(kCodeNeighbours);
  if (surveys.empty()) return;
  const auto near = findings.get(kNearCodeCapacity);
  const auto far = findings.get(kFarCodeCapacity);
  const auto miss = findings.get(kFarCodeMiss);
  const double footprint = param(*surveys.back(), kFootprint);
  if (!near || !far || !miss || footprint <= std::max(near->value, 0.6 * far->value) ||
      footprint > far->value)
    return findings.undecided(kFarCodeSharers,
                              "it needs a loop that fills most of a known far cache");
  const std::vector<double>& cycles = surveys.back()->samples;
  const auto slowed_by = [&](double share) {
    return std::ranges::count_if(
        cycles, [&](double each) { return each > cycles.front() + (share * miss->value); });
  };
  if (slowed_by(0.1) != slowed_by(0.25))
    return findings.undecided(kFarCodeSharers,
                              "other SMs slow the loop by degrees, not in two classes");
  findings.set(kFarCodeSharers, static_cast<double>(1 + slowed_by(0.25)));
}

void fit_constant_cache(const Evidence& evidence, Findings& findings) {
  const auto levels = levels_of(kConstantCurve, evidence, findings);
  if (!levels) return;
  if (levels->size() < 2)
    return findings.undecided({kConstantCapacity, kConstantMiss},
                              "the latency curve shows no end of the cache");
  findings.set(kConstantCapacity, levels->front().capacity);
  findings.set(kConstantMiss, levels->at(1).latency);
}

// A hit takes under three quarters of the same line's miss.
double kept_share(const Series& ratios) {
  const auto kept =
      std::ranges::count_if(ratios.samples, [](double ratio) { return ratio < 0.85; });
  return static_cast<double>(kept) / static_cast<double>(ratios.samples.size());
}

void fit_persistence(const Evidence& evidence, Findings& findings) {
  const auto plain = evidence.select(kPersistence, {kPersisting(false)});
  Curve kept;
  for (const Series* series : evidence.select(kPersistence, {kPersisting(true)}))
    kept.push_back({param(*series, kFootprint), {kept_share(*series)}});
  if (plain.empty() || kept.empty() || !evidence.finished(kPersistence)) return;
  std::ranges::stable_sort(kept, {}, &Point::x);
  findings.add_curve(kKeptCurve, kept);
  findings.set(kPersistingLimit, param(*plain.front(), kSetAside));
  if (kept_share(*plain.front()) > 0.1)
    return findings.undecided(kPersistingCapacity, "lines outlast the flush with no policy too");
  Curve held;  // by the windows that are too large
  for (const Point& window : kept) {
    if (window.y.value < 0.95) held.push_back({window.x, {std::round(window.x * window.y.value)}});
  }
  if (held.empty()) {
    findings.set(kPersistingCapacity, kept.back().x);
    return findings.mark_lower_bound(kPersistingCapacity, "it is the largest window measured");
  }
  const Estimate capacity = estimate_of(held);
  const auto agrees = [&](const Point& each) {
    return std::abs(each.y.value - capacity.value) < 0.2 * capacity.value;
  };
  if (!std::ranges::all_of(held, agrees))
    return findings.undecided(kPersistingCapacity, "windows that are too large keep no one amount");
  findings.set(kPersistingCapacity, capacity);
}

}  // namespace

void fit_capacities(const Evidence& evidence, Findings& findings) {
  fit_code(evidence, findings);
  fit_sharing(evidence, findings);
  fit_constant_cache(evidence, findings);
  fit_persistence(evidence, findings);
}

}  // namespace warpgauge::caches
