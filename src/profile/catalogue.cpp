#include "profile/catalogue.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "base/embedded.hpp"
#include "base/text.hpp"
#include "profile/catalogue_rows.hpp"

namespace warpgauge {
namespace {

// tools/noise-floors writes that file. After the header, a row is key, floor, from.
void add_noise_floors(std::vector<MetricInfo>& all) {
  std::map<std::string_view, MetricInfo*> by_key;
  for (MetricInfo& info : all) by_key[info.key] = &info;
  for (const std::string_view line : split(embedded::noise_floors_csv, '\n')) {
    const auto cells = split(line, ',');
    const auto found = by_key.find(cells.front());
    if (found == by_key.end()) continue;
    std::from_chars(cells.at(1).begin(), cells.at(1).end(), found->second->noise);
    found->second->noise_from = cells.at(2);
  }
}

std::vector<MetricInfo> build_catalogue() {
  std::vector<MetricInfo> all;
  for (const auto& rows : {memory_rows(), layout_rows(), compute_rows(), concurrency_rows(),
                           path_rows(), link_rows(), launch_rows()}) {
    for (const MetricInfo& row : rows) {
      all.push_back(row);
      if (const std::string twin = nanosecond_twin(row.key); !twin.empty()) {
        all.push_back({twin,
                       {"ns", "derived", row.quantity.better},
                       row.probe,
                       row.key + " at the clock it was taken at"});
      }
    }
  }
  add_noise_floors(all);
  // Keys of one topic stand together, where the first of them does.
  std::map<std::string, std::size_t, std::less<>> places;
  for (const MetricInfo& info : all) places.emplace(topic_of(info.key), places.size());
  std::ranges::stable_sort(
      all, {}, [&](const MetricInfo& info) { return places.find(topic_of(info.key))->second; });
  return all;
}

}  // namespace

const std::vector<MetricInfo>& catalogue() {
  static const std::vector<MetricInfo> all = build_catalogue();
  return all;
}

std::vector<std::string> metric_keys() {
  std::vector<std::string> keys;
  for (const MetricInfo& info : catalogue()) keys.push_back(info.key);
  return keys;
}

const MetricInfo* find_metric(std::string_view key) {
  static const auto by_key = [] {
    std::map<std::string_view, const MetricInfo*> index;
    for (const MetricInfo& info : catalogue()) index[info.key] = &info;
    return index;
  }();
  const auto found = by_key.find(key);
  return found == by_key.end() ? nullptr : found->second;
}

std::string nanosecond_twin(std::string_view key) {
  constexpr std::string_view kSuffix = "_cycles";
  if (!key.ends_with(kSuffix)) return "";
  return std::string(key.substr(0, key.size() - kSuffix.size())) + "_ns";
}

}  // namespace warpgauge
