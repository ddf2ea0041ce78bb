#include "base/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace warpgauge {

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

double robust_spread(std::vector<double> values) {
  const double centre = median(values);
  for (double& value : values) value = std::abs(value - centre);
  return 1.4826 * median(values);
}

Interval median_interval(std::vector<double> values) {
  std::ranges::sort(values);
  // The number of values below the true median is binomial: drop from each end while the chance
  // of so few stays within 2.5%.
  const auto count = static_cast<double>(values.size());
  double log_chance = -count * std::numbers::ln2;
  double tail = std::exp(log_chance);
  std::size_t dropped = 0;
  for (;; ++dropped) {
    const auto below = static_cast<double>(dropped);
    log_chance += std::log((count - below) / (below + 1));
    tail += std::exp(log_chance);
    if (tail > 0.025) break;
  }
  return {values.at(dropped), values.at(values.size() - 1 - dropped)};
}

bool is_stable(const std::vector<double>& values, double tolerance) {
  const Interval interval = median_interval(values);
  return (interval.high - interval.low) / 2 <= tolerance * std::abs(median(values));
}

std::vector<std::pair<std::string, double>> largest_first(
    const std::map<std::string, double>& amounts) {
  std::vector<std::pair<std::string, double>> sorted(amounts.begin(), amounts.end());
  std::ranges::stable_sort(sorted, std::greater{}, &std::pair<std::string, double>::second);
  return sorted;
}

}  // namespace warpgauge
