// The other ways to memory, L1 at each carve-out, and address translation.
#include "topics/paths.hpp"

#include <algorithm>
#include <map>

#include "fit/moving_clock.hpp"
#include "fit/topics.hpp"
#include "numerics/levels.hpp"
#include "numerics/line.hpp"
#include "numerics/staircase.hpp"

namespace warpgauge::paths {
namespace {

void fit_constant(const Evidence& evidence, Findings& findings) {
  const Fields path{kPath("constant")};
  const Curve curve = evidence.curve(kCachedLatency, path, kAddresses);
  if (curve.empty()) return;
  const auto law = fit_line(curve);
  findings.add_curve(kAddressCurve, curve, law);
  if (!law || law->typical_residual > 0.05)
    return findings.undecided(kAddressPenalty, "latency is not linear in the number of addresses");
  findings.set(kAddressPenalty, law->slope);
}

void fit_carveouts(const Evidence& evidence, Findings& findings) {
  const Probe& probe = kCarveouts;
  std::map<double, Curve> sweeps;
  for (const Series* series : evidence.select(probe)) {
    const double footprint = param(*series, kFootprint);
    if (footprint >= 1)
      sweeps[param(*series, kSharedBytes)].push_back({footprint, estimate_of(*series)});
  }
  if (sweeps.empty() || !evidence.finished(probe)) return;
  findings.undecided(kLeastL1Capacity, "the latency curve shows no end of L1");
  findings.undecided(kUnifiedBytes, "capacity and carve-out do not add up to one size");
  Curve totals;
  for (const auto& [shared, sweep] : sweeps) {
    const auto levels = find_levels(sweep).levels;
    const auto capacity = levels.empty() ? std::nullopt : levels.front().capacity;
    place_of(kCarveoutCurve, findings.models)
        .push_back({{kSharedBytes.name, exact(shared)},
                    {kCarveoutCurve.y.name, capacity ? rounded(capacity->value) : Json()}});
    if (!capacity) continue;
    totals.push_back({shared, sum(*capacity, {shared})});
    if (shared == sweeps.rbegin()->first) findings.set(kLeastL1Capacity, capacity);
  }
  if (totals.size() < 2) return;
  const Estimate unified = estimate_of(totals);
  const auto agreeing = std::ranges::count_if(totals, [&](const Point& total) {
    return std::abs((total.y.value / unified.value) - 1) < 0.05;
  });
  if (4 * agreeing >= 3 * std::ssize(totals)) findings.set(kUnifiedBytes, unified);
}

void fit_reach(const Curve& curve, Findings& findings) {
  findings.add_curve(kSpans, curve);
  const Estimate base = estimate_of(std::span(curve).first(3));
  std::vector<double> steps;
  for (std::size_t i = 1; i < curve.size(); ++i)
    steps.push_back(std::abs((curve[i].y.value / curve[i - 1].y.value) - 1));
  for (const auto& [figure, share] : {std::pair{&kFreeReach, 0.01}, {&kReach, 0.1}}) {
    if (3 * median(steps) > share) {
      findings.undecided(*figure, "the latencies scatter too much to show so small a rise");
    } else if (const auto reach = crossing(curve, (1 + share) * base.value)) {
      findings.set(*figure, reach);
    } else {
      findings.set(*figure, curve.back().x);
      findings.mark_lower_bound(*figure, "it is the widest span measured");
    }
  }
  // No penalty at all reads a little to either side of zero.
  Estimate penalty = difference(curve.back().y, base);
  if (penalty.value < 0 && penalty.value > -0.01 * base.value) penalty.value = 0;
  findings.set(kTranslationPenalty, penalty);
}

void fit_translation(const Evidence& evidence, Findings& findings) {
  const Curve curve = evidence.sweep(kTranslation, {}, kSpan);
  if (curve.size() < 4 || !evidence.finished(kTranslation)) return;
  fit_allowing_for_clock(evidence, curve, 0, {kFreeReach, kReach, kTranslationPenalty}, fit_reach,
                         findings);
  if (findings.get(kTranslationPenalty) && 2 * curve.back().x < evidence.device.memory_bytes)
    findings.mark_lower_bound(kTranslationPenalty, "the widest span is under half of the memory");
}

}  // namespace

void fit(const Evidence& evidence, Findings& findings) {
  fit_constant(evidence, findings);
  fit_carveouts(evidence, findings);
  fit_translation(evidence, findings);
}

}  // namespace warpgauge::paths
