// The TLBs. A chase over a span hits one with the share of that span which it covers, so each level
// adds its miss's cost times 1 - reach / span.
#include <algorithm>
#include <cmath>

#include "fit/moving_clock.hpp"
#include "fit/topics.hpp"
#include "topics/paths.hpp"

namespace warpgauge::paths {
namespace {

constexpr double kScatter = 0.005;  // of the spans' latencies, as a share of a hit's

struct Tlb {
  double reach;
  double miss_cycles;

  [[nodiscard]] double added(double span) const {
    return miss_cycles * std::max(0.0, 1 - (reach / span));
  }
};

// The best reach on a fine grid, with its cost by least squares, and the largest residual.
std::pair<Tlb, double> best_tlb(std::span<const Point> excess) {
  constexpr int kStepsPerOctave = 48;
  std::pair<Tlb, double> best{{}, INFINITY};
  double least_squares = INFINITY;
  const double octaves = std::log2(excess[excess.size() - 2].x / excess.front().x);
  for (int step = 0; step < octaves * kStepsPerOctave; ++step) {
    Tlb tlb{excess.front().x * std::exp2(1.0 * step / kStepsPerOctave), 1};
    double along = 0;
    double length = 0;
    for (const Point& point : excess) {
      along += tlb.added(point.x) * point.y.value;
      length += std::pow(tlb.added(point.x), 2);
    }
    tlb.miss_cycles = along / length;
    double squares = 0;
    double largest = 0;
    for (const Point& point : excess) {
      squares += std::pow(point.y.value - tlb.added(point.x), 2);
      largest = std::max(largest, std::abs(point.y.value - tlb.added(point.x)));
    }
    if (squares < least_squares) best = {tlb, largest};
    least_squares = std::min(least_squares, squares);
  }
  return best;
}

// A hit's latency, from all spans before the first rise. It may step by half a cycle during a
// sweep, which is a twentieth of a first miss, so the first few spans alone would mislead.
double hit_cycles(std::span<const Point> curve) {
  constexpr std::size_t kLeastSpans = 4;
  const double risen = (1 + (2 * kScatter)) * estimate_of(curve.first(kLeastSpans)).value;
  const auto rise = std::find_if(curve.begin() + kLeastSpans, curve.end(),
                                 [&](const Point& point) { return point.y.value > risen; });
  return estimate_of({curve.begin(), rise}).value;
}

// Each level takes as many spans as it explains. Nothing where spans are left that none explains.
std::optional<std::vector<Tlb>> find_tlbs(Curve curve) {
  const double base = hit_cycles(curve);
  for (Point& point : curve) point.y.value -= base;
  std::vector<Tlb> tlbs;
  double tolerance = kScatter * base;
  for (std::span<Point> rest = curve;;) {
    const auto rise = std::ranges::find_if(
        rest, [&](const Point& point) { return point.y.value > 2 * tolerance; });
    if (rise == rest.end()) return tlbs;
    // Two spans past a reach tell it and its cost.
    const auto least = std::max<std::size_t>(rise - rest.begin() + 2, 3);
    std::size_t count = rest.size();
    if (least > count) return tlbs.empty() ? std::nullopt : std::optional(tlbs);
    for (;; --count) {
      if (count < least) return std::nullopt;
      const auto [tlb, residual] = best_tlb(rest.first(count));
      if (residual > tolerance + (0.03 * tlb.miss_cycles)) continue;
      tlbs.push_back(tlb);
      break;
    }
    for (Point& point : rest) point.y.value -= tlbs.back().added(point.x);
    tolerance += 0.03 * tlbs.back().miss_cycles;
    rest = rest.subspan(count - 2);
  }
}

void set_tlbs(const Curve& curve, Findings& findings) {
  const auto tlbs = find_tlbs(curve);
  findings.undecided({kTlbLevels, kTlbReach, kTlbMiss},
                     tlbs ? "no span adds to the latency"
                          : "latency does not rise with the span as misses in TLBs would make it");
  if (!tlbs || tlbs->empty()) return;
  findings.set(kTlbLevels, static_cast<double>(tlbs->size()));
  findings.mark_lower_bound(kTlbLevels, "a further one may reach beyond the widest span measured");
  findings.set(kTlbReach, std::round(tlbs->front().reach));
  findings.set(kTlbMiss,
               Estimate{.value = tlbs->front().miss_cycles, .sm_mhz = estimate_of(curve).sm_mhz});
  Json& rows = place_of(kTlbs, findings.models);
  for (const Tlb& tlb : *tlbs) {
    rows.push_back({{kTlbs.level.name, rows.size() + 1},
                    {kTlbs.reach.name, exact(std::round(tlb.reach))},
                    {kTlbs.miss.name, rounded(tlb.miss_cycles)}});
  }
}

}  // namespace

void fit_tlbs(const Evidence& evidence, Findings& findings) {
  constexpr std::size_t kMostSpans = 200;
  const Curve curve = evidence.sweep(kTranslation, {}, kSpan);
  if (curve.size() < 6 || curve.size() > kMostSpans || !evidence.finished(kTranslation)) return;
  fit_allowing_for_clock(evidence, curve, 0, {kTlbLevels, kTlbReach, kTlbMiss}, set_tlbs, findings);
}

}  // namespace warpgauge::paths
