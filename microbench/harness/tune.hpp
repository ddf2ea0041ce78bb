#pragma once

#include <vector>

#include "harness/case.hpp"

namespace warpgauge {

// The shape with the highest rate in a short search. The caller measures it afresh, so that the
// search's luck is not reported. `Shape::fields()` names a shape in the records.
template <class Shape, class MakeSampler>
Shape fastest_shape(const Scout& scout, const std::vector<Shape>& shapes, MakeSampler sampler_of) {
  Shape best = shapes.at(0);
  double best_rate = 0;
  for (const Shape& shape : shapes) {
    const double rate = scout(shape.fields(), sampler_of(shape));
    if (rate > best_rate) {
      best = shape;
      best_rate = rate;
    }
  }
  return best;
}

}  // namespace warpgauge
