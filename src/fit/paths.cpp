// The other ways to memory, L1 at each carve-out, and address translation.
#include <algorithm>
#include <map>

#include "fit/levels.hpp"
#include "fit/line.hpp"
#include "fit/staircase.hpp"
#include "fit/topics.hpp"

namespace warpgauge {
namespace {

void fit_constant(const Evidence& evidence, Findings& findings) {
  const Fields path{{"path", "constant"}};
  const Curve curve = evidence.curve("path.latency", path, "addresses");
  if (curve.empty()) return;
  findings.set("constant.latency_cycles", value_at(curve, 1));
  findings.set("constant.divergent_latency_cycles", value_at(curve, 32));
  const auto law = fit_line(curve);
  findings.models["constant"] = rows_of(curve, "addresses", "cycles", law);
  if (!law || law->typical_residual > 0.05) {
    return findings.undecided("constant.address_penalty_cycles",
                              "latency is not linear in the number of addresses");
  }
  findings.set("constant.address_penalty_cycles", law->slope);
}

void fit_carveouts(const Evidence& evidence, Findings& findings) {
  const char* const probe = "latency.carveout";
  std::map<double, Curve> sweeps;
  for (const Series* series : evidence.select(probe)) {
    const double footprint = param(*series, "footprint_bytes");
    if (footprint >= 1)
      sweeps[param(*series, "shared_bytes")].push_back({footprint, estimate_of(*series)});
  }
  if (sweeps.empty() || !evidence.finished(probe)) return;
  findings.undecided("l1.least_capacity_bytes", "the latency curve shows no end of L1");
  findings.undecided("l1.unified_bytes", "capacity and carve-out do not add up to one size");
  Curve totals;
  for (const auto& [shared, sweep] : sweeps) {
    const auto levels = find_levels(sweep).levels;
    const auto capacity = levels.empty() ? std::nullopt : levels.front().capacity;
    findings.models["carveout"].push_back(
        {{"shared_bytes", exact(shared)},
         {"capacity_bytes", capacity ? rounded(capacity->value) : Json()}});
    if (!capacity) continue;
    totals.push_back({shared, sum(*capacity, {shared})});
    if (shared == sweeps.rbegin()->first) findings.set("l1.least_capacity_bytes", capacity);
  }
  if (totals.size() < 2) return;
  const Estimate unified = estimate_of(totals);
  const auto agreeing = std::ranges::count_if(totals, [&](const Point& total) {
    return std::abs((total.y.value / unified.value) - 1) < 0.05;
  });
  if (4 * agreeing >= 3 * std::ssize(totals)) findings.set("l1.unified_bytes", unified);
}

void fit_translation(const Evidence& evidence, Findings& findings) {
  Curve curve = evidence.curve("latency.translation", {}, "span_bytes");
  std::erase_if(curve, [](const Point& point) { return point.x < 1; });
  if (curve.size() < 4 || !evidence.finished("latency.translation")) return;
  findings.models["translation"] = rows_of(curve, "span_bytes", "cycles");
  const Estimate base = estimate_of(std::span(curve).first(3));
  std::vector<double> steps;
  for (std::size_t i = 1; i < curve.size(); ++i)
    steps.push_back(std::abs((curve[i].y.value / curve[i - 1].y.value) - 1));
  for (const auto& [key, share] :
       {std::pair{"translation.free_reach_bytes", 0.01}, {"translation.reach_bytes", 0.1}}) {
    if (3 * median(steps) > share) {
      findings.undecided(key, "the latencies scatter too much to show so small a rise");
    } else if (const auto reach = crossing(curve, (1 + share) * base.value)) {
      findings.set(key, reach);
    } else {
      findings.set(key, curve.back().x);
      findings.mark_lower_bound(key, "it is the widest span measured");
    }
  }
  // No penalty at all reads a little to either side of zero.
  Estimate penalty = difference(curve.back().y, base);
  if (penalty.value < 0 && penalty.value > -0.01 * base.value) penalty.value = 0;
  findings.set("translation.penalty_cycles", penalty);
}

}  // namespace

void fit_paths(const Evidence& evidence, Findings& findings) {
  fit_constant(evidence, findings);
  for (const std::string path : {"read_only", "texture"}) {
    findings.take(path + ".latency_cycles", "path.latency", {{"path", path}});
    findings.take(path + ".read_bytes_per_cycle", "path.bandwidth", {{"path", path}});
  }
  for (const std::string path : {"cp_async", "tma"}) {
    findings.take(path + ".latency_cycles", "async.latency", {{"path", path}});
  }
  findings.take("distributed_shared.latency_cycles", "cluster.latency");
  findings.take("distributed_shared.read_bytes_per_cycle", "cluster.bandwidth");
  fit_carveouts(evidence, findings);
  fit_translation(evidence, findings);
}

}  // namespace warpgauge
