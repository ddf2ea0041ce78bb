// A file may hold curves of several GPUs or strides. Fitted as one, they give levels that none has.
#pragma once

#include <string>
#include <vector>

#include "numerics/estimate.hpp"

namespace warpgauge {

// A column that may tell series apart, with its cell for each point.
class SeriesColumn {
 public:
  explicit SeriesColumn(std::string name) : name_(std::move(name)) {}

  void add(const std::string& label);

  [[nodiscard]] const std::string& name() const { return name_; }
  // None where it has too many different cells for series.
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }
  [[nodiscard]] std::size_t label_of(std::size_t point) const { return label_of_point_[point]; }

 private:
  std::string name_;
  std::vector<std::string> labels_;
  std::vector<unsigned char> label_of_point_;
  bool has_too_many_ = false;
};

// Each of `wanted` is a label, "COLUMN=LABEL", or the number of a sweep among those that follow
// each other. Throws InputError where series that disagree are left.
Curve choose_series(const Curve& points, const std::vector<SeriesColumn>& columns,
                    const std::vector<std::string>& wanted);

}  // namespace warpgauge
