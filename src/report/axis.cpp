#include "report/axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/units.hpp"

namespace warpgauge {
namespace {

constexpr double kMostTicks = 6;

// One, two or five times a power of ten.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double multiple : {1, 2, 5}) {
    if (multiple * power >= least) return multiple * power;
  }
  return 10 * power;
}

}  // namespace

bool Axis::shows(double value) const {
  return value < 1e18 && (value > 1e-12 || (value == 0 && scale < Scale::zoomed));
}

Ruler::Ruler(const Axis& axis, const std::vector<double>& values) : scale_(axis.scale) {
  const auto [least, most] = std::ranges::minmax(values);
  double step = 0;
  if (scale_ < Scale::zoomed) {
    const double least_step = std::max(most, 1e-12) / kMostTicks;
    step = scale_ == Scale::linear ? round_step(least_step)
                                   : std::exp2(std::ceil(std::log2(least_step)));
    high_ = std::max(step, 1.08 * most);
  } else if (scale_ == Scale::zoomed) {
    // Noise must not fill the plot.
    const double margin = std::max(0.08 * (most - least), 0.01 * most);
    low_ = std::max(0.0, least - margin);
    high_ = most + margin;
    step = round_step((high_ - low_) / kMostTicks);
  } else {
    const double margin = std::max(0.03 * (warped(most) - warped(least)), 0.05);
    low_ = warped(least) - margin;
    high_ = warped(most) + margin;
    // A narrow range goes out to whole steps, so that it has two ticks.
    if (std::floor(high_) - std::ceil(low_) < 1)
      std::tie(low_, high_) = std::pair(std::floor(low_), std::ceil(high_));
    step = std::ceil((high_ - low_) / kMostTicks);
  }
  for (auto count = std::llround(std::ceil(low_ / step)); count * step <= high_ + (1e-9 * step);
       ++count) {
    ticks_.push_back(scale_ <= Scale::zoomed
                         ? count * step
                         : std::pow(scale_ == Scale::bytes ? 2 : 10, count * step));
  }
  if (scale_ != Scale::log || step > 1 || ticks_.size() > 3) return;
  // A few decades are easier to read with a tick between each two.
  const std::vector<double> decades = ticks_;
  for (const double decade : decades) ticks_.push_back(3 * decade);
  ticks_.push_back(0.3 * decades.front());
  std::erase_if(ticks_, [&](double tick) { return std::abs(place(tick) - 0.5) > 0.501; });
  std::ranges::sort(ticks_);
}

double Ruler::warped(double value) const {
  if (scale_ <= Scale::zoomed) return value;
  return scale_ == Scale::bytes ? std::log2(value) : std::log10(value);
}

double Ruler::place(double value) const { return (warped(value) - low_) / (high_ - low_); }

std::string Ruler::label(double tick) const {
  return scale_ == Scale::bytes || scale_ == Scale::linear_bytes ? format_bytes(tick)
                                                                 : fmt::format("{:g}", tick);
}

}  // namespace warpgauge
