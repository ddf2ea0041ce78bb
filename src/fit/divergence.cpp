// The cost of divergence, and the warp size that follows from it.
#include <algorithm>

#include "fit/topics.hpp"
#include "numerics/line.hpp"
#include "topics/compute.hpp"

namespace warpgauge::divergence {
namespace {

// Two paths cost double while a group is smaller than a warp, and nothing extra from there on.
void fit_warp_size(const Curve& groups, Number by_driver, Findings& findings) {
  if (groups.size() < 4) return;
  const double split = groups.front().y.value;
  const auto costs_double = [&](const Point& point) {
    return std::abs((point.y.value / split) - 1) < 0.15;
  };
  const auto costs_single = [&](const Point& point) {
    return std::abs((point.y.value / split) - 0.5) < 0.1;
  };
  const auto first_free = std::ranges::find_if_not(groups, costs_double);
  if (first_free == groups.end() || !std::all_of(first_free, groups.end(), costs_single) ||
      first_free->x != 2 * std::prev(first_free)->x) {
    return findings.undecided(compute::kWarpSize,
                              "the cost of two paths does not halve at one group size");
  }
  // One case marks that step, so it needs a second witness.
  if (first_free->x != by_driver.value_or(first_free->x))
    return findings.undecided(compute::kWarpSize,
                              "the cost halves at another size than the driver's");
  findings.set(compute::kWarpSize, first_free->x);
}

void set_ratio(const FigureInfo& figure, const Curve& curve, double of, double over,
               Findings& findings) {
  const auto top = value_at(curve, of);
  const auto bottom = value_at(curve, over);
  if (top && bottom) findings.set(figure, quotient(*top, *bottom));
}

}  // namespace

void fit(const Evidence& evidence, Findings& findings) {
  const Curve paths = evidence.curve(kSplits, {kSweep("paths")}, kPaths);
  const Curve groups = evidence.curve(kSplits, {kSweep("group")}, kGroup);
  const Curve lanes = evidence.curve(kSplits, {kSweep("lanes")}, kLanes);
  const auto law = fit_line(paths);
  if (law && law->typical_residual <= 0.1 && law->at(1) > 0) {
    findings.set(kPathCost, scaled(law->slope, 1 / law->at(1)));
  } else if (!paths.empty()) {
    findings.undecided(kPathCost, "the time is not linear in the number of paths");
  }
  set_ratio(kFullSlowdown, paths, 32, 1, findings);
  set_ratio(kOneLaneCost, lanes, 1, 32, findings);
  fit_warp_size(groups, evidence.device.warp_size, findings);
  if (!paths.empty()) {
    place_of(kPathCurve, findings.models) = {
        {kPathCurve.rows, rows_of(paths, kPaths.name, kPathCurve.y.name, law)},
        {"groups", rows_of(groups, "threads", "cycles")},
        {"lanes", rows_of(lanes, kLanes.name, "cycles")}};
  }
}

}  // namespace warpgauge::divergence
