// Latencies from register to DRAM. The curve decides how many levels there are; the driver's L2
// size serves only to name them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"
#include "fit/moving_clock.hpp"
#include "fit/topics.hpp"
#include "numerics/levels.hpp"
#include "numerics/line.hpp"
#include "numerics/staircase.hpp"
#include "topics/memory.hpp"

namespace warpgauge::memory {
namespace {

// A level that ends further out than L2 could is a system cache, where the GPU may have one.
bool is_l2(const Level& level, const Device& gpu) {
  const double end = level.capacity ? level.capacity->value : level.plateau.back().x;
  const double slack = gpu.is_integrated() ? 1.25 : 2;
  return end >= gpu.l2_bytes / 8 && end <= (level.capacity ? slack : 1) * gpu.l2_bytes;
}

// A cache that keeps a part of any ring goes on serving that part, so latency only nears the next
// level's, as 1 over the footprint. Where the points clearly follow that law, this is its limit.
std::optional<Estimate> limit_of(std::span<const Point> points) {
  Estimate flat = estimate_of(points);
  const auto law =
      fit_line(collect(points, [](const Point& point) { return Point{1 / point.x, point.y}; }));
  const double spread = median(collect(
      points, [&](const Point& point) { return std::abs((point.y.value / flat.value) - 1); }));
  const bool follows_law =
      law && points.size() >= 5 && spread > 0.002 && law->typical_residual < spread / 4;
  if (!follows_law || law->intercept.value < 1.01 * flat.value) return std::nullopt;
  flat.value = law->intercept.value;
  flat.interval = law->intercept.interval;
  return flat;
}

// By more than address translation adds, and than noise could feign.
bool still_rises(std::span<const Point> points) {
  constexpr double kSharePerOctave = 0.03;
  const auto line = fit_line(collect(points, [&](const Point& point) {
    return Point{std::log2(point.x / points.front().x), point.y};
  }));
  return line && line->slope.value > kSharePerOctave * line->intercept.value &&
         line->slope.interval && line->slope.interval->low > 0;
}

// From the plateau's last `count` points.
void set_latency(const FigureInfo& figure, const Level& level, std::size_t count,
                 Findings& findings) {
  const std::span plateau(level.plateau);
  const auto limit = limit_of(plateau.last(count));
  findings.set(figure, limit.value_or(estimate_of(plateau.last(count))));
  if (!limit &&
      still_rises(plateau.last(std::min(std::max<std::size_t>(count, 3), plateau.size()))))
    findings.mark_lower_bound(figure, "latency still rises along its plateau");
}

void name_l2(const Level& near, const Level& far, double l2_bytes, Findings& findings) {
  set_latency(kL2NearLatency, near, near.plateau.size(), findings);
  findings.set(kL2NearCapacity, near.capacity);
  if (&near != &far) set_latency(kL2FarLatency, far, far.plateau.size(), findings);
  if (!far.capacity) return;
  if (far.capacity->value < 0.6 * l2_bytes) {
    const std::string reason =
        fmt::format("the curve shows {} of the {} of L2 that the driver reports",
                    format_bytes(far.capacity->value), format_bytes(l2_bytes));
    findings.withhold(kL2Capacity, {Status::undecided, reason}, far.capacity->value);
    if (&near == &far) findings.undecided(kL2FarLatency, reason);
    return;
  }
  findings.set(kL2Capacity, far.capacity);
  if (&near == &far)
    findings.withhold(kL2FarLatency, {Status::not_applicable, "L2 is of one piece"});
}

// The first level that reaches well beyond the caches. A later one is address translation.
void name_dram(const std::vector<Level>& levels, double cached_bytes, Findings& findings) {
  for (const Level& level : levels) {
    const auto first =
        std::ranges::lower_bound(level.plateau, kDramFootprintOverL2 * cached_bytes, {}, &Point::x);
    if (first == level.plateau.end()) continue;
    if (&level != levels.data())
      set_latency(kDramLatency, level, static_cast<std::size_t>(level.plateau.end() - first),
                  findings);
    return;
  }
}

void name_levels(const std::vector<Level>& levels, const Device& gpu, Findings& findings) {
  if (levels.empty()) return;
  const double l2_bytes = *gpu.l2_bytes;
  const Level& first = levels.front();
  // No L1 is this large, and a curve that starts later has missed it.
  const bool first_is_l1 =
      first.plateau.back().x < l2_bytes / 4 && first.plateau.front().x <= 32 * kKiB;
  if (first_is_l1) {
    findings.set(kL1Latency, first.latency);
    findings.set(kL1Capacity, first.capacity);
  }
  std::vector<const Level*> l2;
  for (const Level& level : std::span(levels).subspan(first_is_l1 ? 1 : 0)) {
    if (is_l2(level, gpu)) l2.push_back(&level);
  }
  if (!l2.empty()) name_l2(*l2.front(), *l2.back(), l2_bytes, findings);
  name_dram(levels, *gpu.cached_bytes(), findings);
}

Absence why_unnamed(const Curve& curve, const Levels& found, Number l2_bytes) {
  if (found.noisy_tail) return {Status::disturbed, "the latency curve's tail is noise"};
  if (!l2_bytes) return {Status::undecided, "the header has no l2_bytes to name the levels by"};
  if (curve.back().x < kDramFootprintOverL2 * *l2_bytes) {
    return {Status::undecided, fmt::format("the latency curve ends at {}, under {} times L2",
                                           format_bytes(curve.back().x), kDramFootprintOverL2)};
  }
  return {Status::undecided, "the latency curve shows no such level"};
}

const Figures kLevelFigures{kL1Latency,      kL1Capacity, kL2NearLatency, kL2FarLatency,
                            kL2NearCapacity, kL2Capacity, kDramLatency};

void fit_levels(const Curve& curve, const Device& gpu, Findings& findings) {
  const Levels found = find_levels(curve);
  for (const std::string& warning : found.warnings)
    findings.warnings.push_back(fmt::format("{}: {}", kGlobalChase.name, warning));
  place_of(kLatencyCurve, findings.models) = {
      {"unit", "cycles"},
      {kLevels.rows, json_of(found.levels)},
      {kLatencyCurve.rows, rows_of(curve, kLatencyCurve.x.name, kLatencyCurve.y.name)}};
  for (const FigureInfo& figure : kLevelFigures)
    findings.withhold(figure, why_unnamed(curve, found, gpu.l2_bytes));
  if (gpu.l2_bytes) name_levels(found.levels, gpu, findings);
}

void fit_hierarchy(const Evidence& evidence, Findings& findings) {
  const Curve curve = evidence.sweep(kGlobalChase, {}, kFootprint);
  if (curve.empty()) return;
  // A hit in L1 never leaves the SM.
  fit_allowing_for_clock(
      evidence, curve, isotonic_fit(curve).front(), kLevelFigures,
      [&](const Curve& cycles, Findings& into) { fit_levels(cycles, evidence.device, into); },
      findings);
}

}  // namespace

void fit_latency(const Evidence& evidence, Findings& findings) {
  for (const Series* chain : evidence.select(kRegisterChain))
    findings.set(kSmClock, clock_of(*chain));
  fit_hierarchy(evidence, findings);
}

}  // namespace warpgauge::memory
