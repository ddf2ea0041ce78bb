#pragma once

#include <cmath>

#include "profile/profile.hpp"
#include "support/catch.hpp"

namespace warpgauge {

inline const Metric& metric_of(const Profile& profile, const std::string& key) {
  const Metric* metric = profile.find(key);
  if (metric == nullptr) throw std::runtime_error("the profile lacks " + key);
  return *metric;
}

inline double value_of(const Profile& profile, const std::string& key) {
  const Metric& metric = metric_of(profile, key);
  if (!metric.value) throw std::runtime_error(key + " is null: " + metric.reason);
  return *metric.value;
}

// "status: reason", for a metric that must have no value.
inline std::string why_null(const Profile& profile, const std::string& key) {
  const Metric& metric = metric_of(profile, key);
  if (metric.value) throw std::runtime_error(key + " is " + std::to_string(*metric.value));
  return std::string(name_of(metric.status)) + ": " + metric.reason;
}

}  // namespace warpgauge
