// The cost of divergence, and the warp size that follows from it.
#include <algorithm>

#include "fit/line.hpp"
#include "fit/topics.hpp"

namespace warpgauge {
namespace {

// Two paths cost double while a group is smaller than a warp, and nothing extra from there on.
void fit_warp_size(const Curve& groups, Findings& findings) {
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
    return findings.undecided("sm.warp_size",
                              "the cost of two paths does not halve at one group size");
  }
  findings.set("sm.warp_size", first_free->x);
}

void set_ratio(const std::string& key, const Curve& curve, double of, double over,
               Findings& findings) {
  const auto top = value_at(curve, of);
  const auto bottom = value_at(curve, over);
  if (top && bottom) findings.set(key, quotient(*top, *bottom));
}

}  // namespace

void fit_divergence(const Evidence& evidence, Findings& findings) {
  const auto sweep = [&](const char* name) {
    return evidence.curve("divergence.paths", {{"sweep", name}}, name);
  };
  const Curve paths = sweep("paths");
  const Curve groups = sweep("group");
  const Curve lanes = sweep("lanes");
  const auto law = fit_line(paths);
  if (law && law->typical_residual <= 0.1 && law->at(1) > 0) {
    findings.set("divergence.path_cost", scaled(law->slope, 1 / law->at(1)));
  } else if (!paths.empty()) {
    findings.undecided("divergence.path_cost", "the time is not linear in the number of paths");
  }
  set_ratio("divergence.full_slowdown", paths, 32, 1, findings);
  set_ratio("divergence.one_lane_cost", lanes, 1, 32, findings);
  fit_warp_size(groups, findings);
  if (!paths.empty()) {
    findings.models["divergence"] = {{"paths", rows_of(paths, "paths", "cycles", law)},
                                     {"groups", rows_of(groups, "threads", "cycles")},
                                     {"lanes", rows_of(lanes, "lanes", "cycles")}};
  }

  const char* const probe = "divergence.branch";
  findings.take("divergence.predicated_cycles", probe,
                {{"form", "predicated"}, {"divergent", true}});
  findings.take("divergence.branch_cycles", probe, {{"form", "branch"}, {"divergent", true}});
  findings.take("divergence.uniform_branch_cycles", probe,
                {{"form", "branch"}, {"divergent", false}});
}

}  // namespace warpgauge
