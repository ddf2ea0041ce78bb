// The flat stretches of a rising curve. Both axes are logarithms: octaves and log latency.
#pragma once

#include <cstddef>
#include <vector>

namespace warpgauge {

// The non-decreasing sequence nearest to `values` in absolute error. Spikes and dips leave no
// mark on it; of two equally near, it is the lower, since disturbance only adds time.
std::vector<double> rising_fit(const std::vector<double>& values);

// Indices of its first and last point.
struct Plateau {
  std::size_t first;
  std::size_t last;
};

// The change points: those plateaus that together explain the most octaves, each at a fixed price,
// where a point `tolerance` off its plateau's height explains nothing. Neighbours that are too
// close to be separate levels are joined, so a slow drift is one. `heights` is non-decreasing.
std::vector<Plateau> find_plateaus(const std::vector<double>& octaves,
                                   const std::vector<double>& heights, double tolerance);

}  // namespace warpgauge
