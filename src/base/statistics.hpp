#pragma once

#include <map>
#include <string>
#include <vector>

namespace warpgauge {

struct Interval {
  double low = 0;
  double high = 0;
};

// `values` is not empty, here and below.
double median(std::vector<double> values);

// The standard deviation that the median absolute deviation implies.
double robust_spread(std::vector<double> values);

// A 95% interval of the median from order statistics, so it assumes no distribution. Below six
// values no such interval exists, and this is their range.
Interval median_interval(std::vector<double> values);

// Whether that interval reaches no further to each side than this share of the median.
bool is_stable(const std::vector<double>& values, double tolerance);

std::vector<std::pair<std::string, double>> largest_first(
    const std::map<std::string, double>& amounts);

}  // namespace warpgauge
