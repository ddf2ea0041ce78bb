// A figure with its uncertainty, and arithmetic that carries the uncertainty along.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/statistics.hpp"
#include "samples/records.hpp"

namespace warpgauge {

struct Estimate {
  double value = 0;
  std::optional<Interval> interval{};
  Number sm_mhz{};
  bool stable = true;
};

// A case's result against one of its parameters.
struct Point {
  double x;
  Estimate y;
};

// Ascending in x.
using Curve = std::vector<Point>;

// The median, with the clock of the sample nearest to it.
Estimate estimate_of(const Series& series);

// The median of the points' values, likewise. `points` is not empty.
Estimate estimate_of(std::span<const Point> points);

// The mean, with the interval of its standard error, at the median clock.
Estimate mean_of(const Series& series);

// The median of its clocks; nothing without any.
std::optional<Estimate> clock_of(const Series& series);

// Work per second from work per cycle. Each sample is scaled by its own clock: a median rate at
// another sample's clock can be one that the hardware never reached. Nothing without clocks.
std::optional<Estimate> per_second(const Series& per_cycle);

std::optional<Estimate> value_at(const Curve& curve, double x);

// `factor` is positive. Results keep the clock of the first operand.
Estimate scaled(Estimate estimate, double factor);
Estimate quotient(const Estimate& dividend, const Estimate& divisor);
Estimate sum(const Estimate& first, const Estimate& second);
Estimate difference(const Estimate& first, const Estimate& second);

// GB/s from bytes and microseconds.
Estimate rate_of(double bytes, const Estimate& microseconds);

}  // namespace warpgauge
