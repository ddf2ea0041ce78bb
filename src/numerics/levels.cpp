#include "numerics/levels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/units.hpp"
#include "numerics/staircase.hpp"
#include "topics/memory.hpp"

namespace warpgauge {
namespace {

// A capacity is where latency has risen this share of the way to the next level.
constexpr double kKneeShare = 0.1;

// One point for each 64th of an octave, which bounds the work whatever the curve's length.
Curve binned(Curve curve) {
  std::ranges::stable_sort(curve, {}, &Point::x);
  Curve bins;
  for (auto first = curve.begin(); first != curve.end();) {
    const double limit = first->x * std::exp2(1.0 / 64);
    const auto end = std::ranges::upper_bound(first, curve.end(), limit, {}, &Point::x);
    bins.push_back({first[(end - first) / 2].x, estimate_of({first, end})});
    first = end;
  }
  return bins;
}

// The standard deviation of log latency. Second differences are blind to a slope, and their lower
// quartile, which is 0.78 of it, to steps and spikes.
double noise_of(const std::vector<double>& logs) {
  std::vector<double> bends;
  for (std::size_t i = 2; i < logs.size(); ++i)
    bends.push_back(std::abs(logs[i] - (2 * logs[i - 1]) + logs[i - 2]));
  std::ranges::sort(bends);
  return bends[bends.size() / 4] / 0.78;
}

struct Smoothed {
  explicit Smoothed(Curve bins) : points(std::move(bins)) {
    for (const Point& point : points) {
      octaves.push_back(std::log2(point.x));
      logs.push_back(std::log(point.y.value));
    }
    heights = isotonic_fit(logs);
    noise = noise_of(logs);
    tolerance = std::clamp(2 * noise, 0.04, 0.15);
  }

  Curve points;
  std::vector<double> octaves;
  std::vector<double> logs;
  std::vector<double> heights;
  double noise;
  double tolerance;
};

bool falls(const Smoothed& curve) {
  const auto end_points = std::max<std::ptrdiff_t>(std::ssize(curve.logs) / 10, 3);
  return median({curve.logs.begin(), curve.logs.begin() + end_points}) >
         median({curve.logs.end() - end_points, curve.logs.end()}) + (3 * curve.tolerance);
}

// A drift that goes on until latency has grown by two thirds.
bool is_ramp(const Smoothed& curve, const Plateau& plateau) {
  return curve.heights[plateau.last] - curve.heights[plateau.first] > 0.5 + (2 * curve.tolerance);
}

// Disturbance only adds time. So where several points lie far below a plateau, the plateau is the
// disturbance; and where most lie far from it, there is none.
bool is_noise(const Smoothed& curve, const Plateau& plateau) {
  const double far = 3 * curve.tolerance;
  std::size_t below = 0;
  std::size_t above = 0;
  for (std::size_t i = plateau.first; i <= plateau.last; ++i) {
    below += curve.logs[i] < curve.heights[i] - far ? 1 : 0;
    above += curve.logs[i] > curve.heights[i] + far ? 1 : 0;
  }
  const std::size_t count = plateau.last - plateau.first + 1;
  return (below >= 2 && 5 * below >= count) || (above + below >= 2 && 2 * (above + below) >= count);
}

// In a noisy tail a few points agree by chance. A later point far below them gives that away.
bool is_undercut(const Smoothed& curve, const Plateau& plateau) {
  return std::ranges::min(std::span(curve.logs).subspan(plateau.last)) <
         curve.heights[plateau.first] - (2 * curve.tolerance);
}

Level level_of(std::span<const Point> points) {
  const Estimate latency = estimate_of(points);
  std::vector<double> distances;
  for (const Point& point : points)
    distances.push_back(std::abs((point.y.value / latency.value) - 1));
  return {latency, {points.begin(), points.end()}, median(distances), std::nullopt};
}

// A sweep crowds its points around the knees, so a plateau's ends, where the rises begin, are cut.
Level level_of(const Smoothed& curve, const Plateau& plateau) {
  auto points = std::span(curve.points).subspan(plateau.first, plateau.last - plateau.first + 1);
  const Level whole = level_of(points);
  const auto is_off = [&](const Point& point) {
    return std::abs((point.y.value / whole.latency.value) - 1) >
           std::max(0.01, 4 * whole.typical_residual);
  };
  while (is_off(points.front())) points = points.subspan(1);
  while (is_off(points.back())) points = points.first(points.size() - 1);
  return level_of(points);
}

std::size_t first_above(const Smoothed& curve, const Plateau& span, double height) {
  const auto found = std::ranges::upper_bound(curve.heights, height) - curve.heights.begin();
  return std::clamp(static_cast<std::size_t>(found), span.first + 1, span.last);
}

// In octaves.
double crossing_of(const Smoothed& curve, const Plateau& span, double latency) {
  const std::size_t after = first_above(curve, span, std::log(latency));
  const double under = std::exp(curve.heights[after - 1]);
  const double over = std::exp(curve.heights[after]);
  const double share = over > under ? std::clamp((latency - under) / (over - under), 0.0, 1.0) : 0;
  return std::lerp(curve.octaves[after - 1], curve.octaves[after], share);
}

// The share of the way to the next level that a slow drift covers before the step, or 0. A step
// begins where the curve nears the pace of its middle.
double drifted_share(const Smoothed& curve, const Plateau& span, double low, double high) {
  constexpr double kSlowestStep = 0.15;  // of the latency, per octave
  constexpr double kSlowerBy = 5;
  const auto octave_at = [&](double share) {
    return crossing_of(curve, span, std::lerp(low, high, share));
  };
  const double pace = (octave_at(0.75) - octave_at(0.5)) / 0.25;
  double share = kKneeShare;
  while (share < 0.49 && octave_at(0.5) - octave_at(share) > kSlowerBy * pace * (0.5 - share))
    share += 0.01;
  const double rise = std::log(std::lerp(low, high, share) / std::lerp(low, high, kKneeShare));
  return rise < kSlowestStep * (octave_at(share) - octave_at(kKneeShare)) ? share : 0;
}

// The interval is the two measured footprints around the knee, and more where noise blurs it.
Estimate capacity_between(const Smoothed& curve, const Plateau& span, double low, double high) {
  low = std::lerp(low, high, drifted_share(curve, span, low, high));
  const double knee = std::lerp(low, high, kKneeShare);
  const double blur = std::min(2 * curve.noise, 0.9 * std::log(knee / low));
  return {std::round(std::exp2(crossing_of(curve, span, knee))),
          Interval{curve.points[first_above(curve, span, std::log(knee) - blur) - 1].x,
                   curve.points[first_above(curve, span, std::log(knee) + (2 * curve.noise))].x}};
}

std::string why_no_level(const Smoothed& curve, bool is_noisy) {
  constexpr std::size_t kFewPoints = 16;
  const double octaves = curve.octaves.back() - curve.octaves.front();
  const std::size_t count = curve.points.size();
  if (octaves < 1) {
    return fmt::format("the range, {} to {}, is too narrow to show a level; sweep several octaves",
                       format_bytes(curve.points.front().x), format_bytes(curve.points.back().x));
  }
  if (count < kFewPoints && static_cast<double>(count) < 2 * octaves) {
    return fmt::format(
        "{} footprints are too few points to tell levels from rises; take two or "
        "more per octave",
        count);
  }
  return is_noisy ? "the curve is noise, and no level is taken from it"
                  : "latency is nowhere flat, so the curve shows no level";
}

void warn_of_loose_ends(const Smoothed& curve, const Plateau& levels, Levels& found) {
  const auto size_at = [&](std::size_t index) { return format_bytes(curve.points[index].x); };
  if (curve.heights[levels.first] - curve.heights.front() > 3 * curve.tolerance) {
    found.warnings.push_back(fmt::format(
        "latency is still rising below {}: a nearer level may be missing", size_at(levels.first)));
  }
  if (found.noisy_tail) {
    found.warnings.push_back(
        fmt::format("the tail is noise: beyond {} latency jumps about, as on a GPU that another "
                    "process shares, and no level is taken from it",
                    size_at(levels.last)));
  } else if (curve.heights.back() - curve.heights[levels.last] > 3 * curve.tolerance) {
    found.warnings.push_back(
        fmt::format("latency rises beyond {} without settling: a further level may be missing",
                    size_at(levels.last)));
  }
}

}  // namespace

Levels find_levels(Curve curve) {
  Curve bins = binned(std::move(curve));
  if (bins.size() < 3) return {.warnings = {"a curve needs at least three different footprints"}};
  const Smoothed smoothed(std::move(bins));
  if (falls(smoothed))
    return {.warnings = {"the curve falls as the footprint grows, so it is no latency"}};
  auto plateaus = find_plateaus(smoothed.octaves, smoothed.heights, smoothed.tolerance);
  std::erase_if(plateaus, [&](const Plateau& plateau) { return is_ramp(smoothed, plateau); });
  const auto noisy = std::ranges::find_if(
      plateaus, [&](const Plateau& plateau) { return is_noise(smoothed, plateau); });
  Levels found{.noisy_tail = noisy != plateaus.end()};
  plateaus.erase(noisy, plateaus.end());
  while (found.noisy_tail && !plateaus.empty() && is_undercut(smoothed, plateaus.back())) {
    plateaus.pop_back();
  }
  if (plateaus.empty() || smoothed.noise > smoothed.tolerance) {
    found.warnings.push_back(why_no_level(smoothed, found.noisy_tail || !plateaus.empty()));
    return found;
  }
  for (const Plateau& plateau : plateaus) found.levels.push_back(level_of(smoothed, plateau));
  for (std::size_t i = 0; i + 1 < plateaus.size(); ++i) {
    found.levels[i].capacity =
        capacity_between(smoothed, {plateaus[i].first, plateaus[i + 1].last},
                         found.levels[i].latency.value, found.levels[i + 1].latency.value);
  }
  warn_of_loose_ends(smoothed, {plateaus.front().first, plateaus.back().last}, found);
  return found;
}

Json json_of(const std::vector<Level>& levels) {
  const auto ends = [](const std::optional<Interval>& interval) {
    return interval ? Json{rounded(interval->low), rounded(interval->high)} : Json();
  };
  Json rows = Json::array();
  for (const Level& level : levels) {
    rows.push_back(
        {{memory::kLevels.latency.name, rounded(level.latency.value)},
         {memory::kLevels.capacity.name, level.capacity ? rounded(level.capacity->value) : Json()},
         {"latency_interval", ends(level.latency.interval)},
         {"capacity_interval", level.capacity ? ends(level.capacity->interval) : Json()},
         {"plateau_bytes", ends(Interval{level.plateau.front().x, level.plateau.back().x})},
         {"residual", rounded_share(level.typical_residual)}});
  }
  return rows;
}

}  // namespace warpgauge
