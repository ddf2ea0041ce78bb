// The ways of L1 and L2 from eviction sets, and L2's slices from lines that collide.
#include <algorithm>
#include <map>

#include "fit/topics.hpp"
#include "numerics/line.hpp"
#include "topics/caches.hpp"

namespace warpgauge::caches {
namespace {

// How many lines all hit, if every longer list misses; otherwise 0.
std::size_t lines_that_stay(const std::vector<double>& cycles) {
  const auto misses = [&](double each) { return each > 1.25 * cycles.front(); };
  const auto first = std::ranges::find_if(cycles, misses);
  return first != cycles.end() && std::all_of(first, cycles.end(), misses) ? first - cycles.begin()
                                                                           : 0;
}

// A search that strays keeps needless lines, and another number of them each time.
void fit_ways(const FigureInfo& ways, const CurveTable& table, const Evidence& evidence,
              Findings& findings) {
  const auto sets = evidence.select(table.probe);
  if (sets.empty() || !evidence.finished(table.probe)) return;
  std::map<std::size_t, std::vector<const Series*>> by_size;
  for (const Series* set : sets) by_size[lines_that_stay(set->samples)].push_back(set);
  by_size.erase(0);
  const Series* shown = sets.front();
  if (by_size.empty() || by_size.begin()->second.size() < 3) {
    findings.undecided(ways, "no three eviction sets have the same, least size");
  } else {
    findings.set(ways, static_cast<double>(by_size.begin()->first));
    shown = by_size.begin()->second.front();
  }
  Curve curve;
  for (const double cycles : shown->samples)
    curve.push_back({static_cast<double>(curve.size() + 1), {cycles}});
  findings.add_curve(table, curve);
}

void fit_slices(const Evidence& evidence, Findings& findings) {
  const auto surveys = evidence.select(kCollisions);
  if (surveys.empty()) return;
  const Series& survey = *surveys.back();
  if (param(survey, kFastestCollision) < 1.1 * param(survey, kSlowestApart))
    return findings.undecided(kL2Slices,
                              "pairs of lines slow one another by degrees, not in two classes");
  std::map<double, double> sizes;
  for (const double group : survey.samples) ++sizes[group];
  const double mean =
      static_cast<double>(survey.samples.size()) / static_cast<double>(sizes.size());
  // A group of one or two says that others have gone unseen.
  const auto is_usual = [&](const auto& group) {
    return group.second >= 3 && group.second <= 3 * mean;
  };
  if (sizes.size() < 2 || !std::ranges::all_of(sizes, is_usual))
    return findings.undecided(kL2Slices, "the lines do not fall into groups of like size");
  findings.set(kL2Slices, static_cast<double>(sizes.size()));
}

}  // namespace

void fit_geometry(const Evidence& evidence, Findings& findings) {
  fit_ways(kL1Ways, kL1WayCurve, evidence, findings);
  fit_ways(kL2Ways, kL2WayCurve, evidence, findings);
  fit_slices(evidence, findings);
}

}  // namespace warpgauge::caches
