#pragma once

#include <string>
#include <vector>

namespace warpgauge {

enum class Scale {
  linear,
  linear_bytes,
  zoomed,  // linear too, but not from zero
  log,
  bytes,  // logarithmic too, with binary ticks
};

struct Axis {
  std::string title;
  std::string unit;
  Scale scale = Scale::linear;

  // Whether it has a place for the value.
  [[nodiscard]] bool shows(double value) const;
};

// An axis fitted around values.
class Ruler {
 public:
  // `values` is not empty, and the axis shows each.
  Ruler(const Axis& axis, const std::vector<double>& values);

  // From 0 to 1.
  [[nodiscard]] double place(double value) const;
  [[nodiscard]] const std::vector<double>& ticks() const { return ticks_; }
  [[nodiscard]] std::string label(double tick) const;

 private:
  [[nodiscard]] double warped(double value) const;

  Scale scale_;
  double low_ = 0;
  double high_ = 1;
  std::vector<double> ticks_;
};

}  // namespace warpgauge
