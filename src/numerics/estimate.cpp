#include "numerics/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.hpp"

namespace warpgauge {
namespace {

Interval ends_of(const Estimate& estimate) {
  return estimate.interval.value_or(Interval{estimate.value, estimate.value});
}

std::size_t index_nearest(const std::vector<double>& values, double wanted) {
  const auto distance = [&](double value) { return std::abs(value - wanted); };
  return static_cast<std::size_t>(std::ranges::min_element(values, {}, distance) - values.begin());
}

}  // namespace

Estimate estimate_of(const Series& series) {
  Estimate estimate{.value = median(series.samples), .stable = series.stable};
  if (series.samples.size() > 1) estimate.interval = median_interval(series.samples);
  if (!series.sm_mhz.empty()) {
    const double clock = series.sm_mhz[index_nearest(series.samples, estimate.value)];
    if (clock > 0) estimate.sm_mhz = clock;
  }
  return estimate;
}

Estimate estimate_of(std::span<const Point> points) {
  if (points.size() == 1) return points.front().y;
  const auto values = collect(points, [](const Point& point) { return point.y.value; });
  const double middle = median(values);
  return {middle, median_interval(values), points[index_nearest(values, middle)].y.sm_mhz};
}

Estimate mean_of(const Series& series) {
  const auto count = static_cast<double>(series.samples.size());
  const double mean = std::reduce(series.samples.begin(), series.samples.end()) / count;
  double squares = 0;
  for (const double sample : series.samples) squares += (sample - mean) * (sample - mean);
  const double margin = 1.96 * std::sqrt(squares) / count;
  const auto clock = clock_of(series);
  return {mean, Interval{mean - margin, mean + margin}, clock ? Number(clock->value) : Number()};
}

std::optional<Estimate> clock_of(const Series& series) {
  if (series.sm_mhz.empty() || median(series.sm_mhz) <= 0) return std::nullopt;
  return estimate_of(Series{.samples = series.sm_mhz});
}

std::optional<Estimate> per_second(const Series& per_cycle) {
  if (!clock_of(per_cycle)) return std::nullopt;
  Series rates = per_cycle;
  for (std::size_t i = 0; i < rates.samples.size(); ++i) rates.samples[i] *= rates.sm_mhz[i] * 1e6;
  return estimate_of(rates);
}

std::optional<Estimate> value_at(const Curve& curve, double x) {
  const auto found = std::ranges::lower_bound(curve, x, {}, &Point::x);
  return found != curve.end() && found->x == x ? std::optional(found->y) : std::nullopt;
}

Estimate scaled(Estimate estimate, double factor) {
  estimate.value *= factor;
  if (auto& ends = estimate.interval) ends = Interval{ends->low * factor, ends->high * factor};
  return estimate;
}

Estimate quotient(const Estimate& dividend, const Estimate& divisor) {
  Estimate result{.value = dividend.value / divisor.value,
                  .sm_mhz = dividend.sm_mhz ? dividend.sm_mhz : divisor.sm_mhz,
                  .stable = dividend.stable && divisor.stable};
  const Interval top = ends_of(dividend);
  const Interval bottom = ends_of(divisor);
  if ((dividend.interval || divisor.interval) && bottom.low > 0) {
    const auto [low, high] = std::minmax({top.low / bottom.high, top.low / bottom.low,
                                          top.high / bottom.high, top.high / bottom.low});
    result.interval = Interval{low, high};
  }
  return result;
}

Estimate sum(const Estimate& first, const Estimate& second) {
  Estimate result{first.value + second.value, {}, first.sm_mhz, first.stable && second.stable};
  if (first.interval || second.interval) {
    result.interval = Interval{ends_of(first).low + ends_of(second).low,
                               ends_of(first).high + ends_of(second).high};
  }
  return result;
}

Estimate difference(const Estimate& first, const Estimate& second) {
  Estimate negated = second;
  negated.value = -second.value;
  if (second.interval) negated.interval = Interval{-second.interval->high, -second.interval->low};
  return sum(first, negated);
}

Estimate rate_of(double bytes, const Estimate& microseconds) {
  return quotient({bytes / 1e3}, microseconds);
}

}  // namespace warpgauge
