// The sizes in which memory moves: L1's sector and line, L2's sector and DRAM's fetch.
#include <algorithm>
#include <cmath>
#include <map>

#include "fit/topics.hpp"
#include "numerics/line.hpp"
#include "numerics/staircase.hpp"
#include "topics/memory.hpp"

namespace warpgauge::memory {
namespace {

// A cost that follows its size doubles with it; one that is capped stays flat. A ratio between
// the two decides nothing.
bool doubles(double ratio) { return ratio >= 1.6 && ratio <= 2.5; }
bool stays_flat(double ratio) { return ratio >= 0.75 && ratio <= 1.35; }

// The value at `x` over that at twice `x`; 0 where either is missing.
double fall_after(const Curve& curve, double x) {
  const auto here = value_at(curve, x);
  const auto next = value_at(curve, 2 * x);
  return here && next ? here->value / next->value : 0;
}

// Latency is linear in the share of loads that miss, which is the stride over the sector.
std::optional<Line> miss_law(Curve curve, double sector) {
  for (Point& point : curve) point.x = std::min(1.0, point.x / sector);
  return fit_line(curve);
}

bool far_off(double residual) { return std::abs(residual) > 0.08; }

void fit_l1_sector(const Evidence& evidence, Findings& findings) {
  const Curve curve = evidence.curve(kSectorChase, {}, kStride);
  if (curve.empty()) return;
  std::vector<std::pair<double, Line>> fitting;
  for (unsigned sector = 4; sector <= 1024; sector *= 2) {
    // Without a stride on each side of it, a neighbouring size would fit as well.
    if (sector <= curve.front().x || sector >= curve.back().x) continue;
    const auto law = miss_law(curve, sector);
    if (!law || law->intercept.value < 0 || law->slope.value < law->intercept.value) continue;
    // A short curve with a point forgiven would fit any size.
    const int forgiven = curve.size() > 4 ? 1 : 0;
    if (std::ranges::count_if(law->residuals, far_off) <= forgiven)
      fitting.emplace_back(sector, *law);
  }
  // Of two that fit, one does so only by dropping a point.
  const auto drops_a_point = [](const auto& one) {
    return std::ranges::any_of(one.second.residuals, far_off);
  };
  if (fitting.size() > 1) std::erase_if(fitting, drops_a_point);
  // The first stride that always misses is all that tells a size from the next. The stride before
  // it must not always miss too.
  const auto holds_at_knee = [&](const auto& one) {
    const auto knee = static_cast<std::size_t>(
        std::ranges::lower_bound(curve, one.first, {}, &Point::x) - curve.begin());
    return !far_off(one.second.residuals[knee]) &&
           far_off((curve[knee - 1].y.value / curve[knee].y.value) - 1);
  };

  std::optional<Line> law;
  if (fitting.size() == 1 && holds_at_knee(fitting.front())) {
    findings.set(kL1Sector, fitting.front().first);
    law = fitting.front().second;
  } else {
    findings.undecided(kL1Sector, "no one sector size explains latency against stride");
  }
  findings.models["l1_sector"] = {{"points", rows_of(curve, kStride.name, "cycles", law)}};
}

// How many runs take latency half-way from all hits to all misses, in a sweep that reaches both.
std::optional<Estimate> runs_held(const Curve& curve) {
  if (curve.size() < 4 || curve.front().x <= 0) return std::nullopt;
  const auto rising = isotonic_fit(curve);
  const double miss = rising[rising.size() - 2];
  if (miss < 1.5 * rising.front() || rising.back() > 1.15 * miss) return std::nullopt;
  return crossing(curve, (rising.front() + miss) / 2);
}

// L1 holds as many short runs as it has tags, and half as many once a run needs two.
void fit_l1_line(const Evidence& evidence, Findings& findings) {
  if (evidence.select(kLineChase).empty()) return;
  Curve held;
  for (unsigned run_bytes = 8; run_bytes <= 4096; run_bytes *= 2) {
    const auto runs = runs_held(evidence.curve(kLineChase, {kRunBytes(run_bytes)}, kRuns));
    if (runs) held.push_back({static_cast<double>(run_bytes), *runs});
  }
  findings.models["l1_line"] = {{"points", rows_of(held, "run_bytes", "runs_held")}};
  for (const Point& point : held) {
    if (stays_flat(fall_after(held, point.x / 2)) && doubles(fall_after(held, point.x))) {
      findings.set(kL1Line, point.x);
      return;
    }
  }
  findings.undecided(kL1Line, "the number of runs that L1 holds shows no knee");
}

// How many strides, from a quarter of the granule to twice it, contradict it. Nothing unless the
// powers of two among them were measured.
std::optional<std::ptrdiff_t> misfits_of(double granule, const Curve& rates) {
  for (const double share : {0.25, 0.5, 1.0, 2.0}) {
    if (!value_at(rates, share * granule)) return std::nullopt;
  }
  std::vector<double> moved;  // the useful rate times the stride is one figure up to the granule
  for (const auto& [stride, rate] : rates) {
    if (stride >= granule / 4 && stride <= granule) moved.push_back(rate.value * stride);
  }
  const double usual = median(moved);
  const auto off_the_slope = [&](double one) { return std::abs(std::log(one / usual)) > 0.18; };
  const auto off_the_floor = [&](const Point& point) {
    return point.x > granule && point.x <= 2 * granule &&
           !stays_flat(usual / granule / point.y.value);
  };
  return std::ranges::count_if(moved, off_the_slope) + std::ranges::count_if(rates, off_the_floor);
}

// The useful rate halves with each doubling of the stride, until every load has a granule to
// itself. One odd stride is forgiven, unless that would let another size fit too.
void fit_stride_knee(const Evidence& evidence, const FigureInfo& figure, Findings& findings) {
  const Curve rates =
      evidence.curve(*figure.source.probe, {kPattern("strided"), kWidth(4), kOffset(0)}, kStride);
  if (rates.empty()) return;
  std::map<std::ptrdiff_t, std::vector<double>> sizes;  // by their misfits
  for (unsigned size = 16; size <= 1024; size *= 2) {
    const auto misfits = misfits_of(size, rates);
    // With no stride between it and the next size, one case would tell them apart.
    if (misfits && *misfits <= (value_at(rates, 1.5 * size) ? 1 : 0))
      sizes[*misfits].push_back(size);
  }
  if (sizes.empty() || sizes.begin()->second.size() > 1)
    return findings.undecided(figure, "the useful rate against stride shows no one knee");
  findings.set(figure, sizes.begin()->second.front());
}

}  // namespace

void fit_granules(const Evidence& evidence, Findings& findings) {
  fit_l1_sector(evidence, findings);
  fit_l1_line(evidence, findings);
  fit_stride_knee(evidence, kL2Sector, findings);
  fit_stride_knee(evidence, kDramFetch, findings);
}

}  // namespace warpgauge::memory
