// Every metric's key, unit and meaning. Profiles, tables and docs all draw from here.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpgauge {

struct Quantity {
  std::string_view unit;
  std::string_view origin;  // "measured", "fitted", "derived" or "queried"
  std::string_view better;  // "higher", "lower", or "same" where any change is news
};

struct MetricInfo {
  std::string key;
  Quantity quantity;
  std::string_view probe;  // whose samples it comes from; empty for the driver's figures
  std::string definition;
  double noise = 0;          // the share by which runs on one idle GPU may differ
  std::string noise_from{};  // the metric whose runs gave it, where this one has had none
};

// In the order of a profile.
const std::vector<MetricInfo>& catalogue();

std::vector<std::string> metric_keys();

// Null for an unknown key.
const MetricInfo* find_metric(std::string_view key);

// "l1" for "l1.latency_cycles".
inline std::string_view topic_of(std::string_view key) { return key.substr(0, key.find('.')); }

// "l1.latency_ns" for "l1.latency_cycles"; empty for a key that has no such twin.
std::string nanosecond_twin(std::string_view key);

}  // namespace warpgauge
