#include "profile/catalogue.hpp"

#include <algorithm>
#include <map>

#include "profile/catalogue_rows.hpp"

namespace warpgauge {
namespace {

std::vector<MetricInfo> build_catalogue() {
  std::vector<MetricInfo> all;
  for (const auto& rows : {memory_rows(), layout_rows(), compute_rows(), concurrency_rows(),
                           path_rows(), link_rows(), launch_rows()}) {
    for (const MetricInfo& row : rows) {
      all.push_back(row);
      if (const std::string twin = nanosecond_twin(row.key); !twin.empty()) {
        all.push_back({twin,
                       {"ns", "derived", row.quantity.better, row.quantity.noise},
                       row.probe,
                       row.key + " at the clock it was taken at"});
      }
    }
  }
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

const MetricInfo* find_metric(std::string_view key) {
  const auto found = std::ranges::find(catalogue(), key, &MetricInfo::key);
  return found == catalogue().end() ? nullptr : &*found;
}

std::string nanosecond_twin(std::string_view key) {
  constexpr std::string_view kSuffix = "_cycles";
  if (!key.ends_with(kSuffix)) return "";
  return std::string(key.substr(0, key.size() - kSuffix.size())) + "_ns";
}

}  // namespace warpgauge
