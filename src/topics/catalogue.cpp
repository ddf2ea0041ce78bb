#include "topics/catalogue.hpp"

#include <map>
#include <unordered_map>

#include "base/csv.hpp"
#include "base/embedded.hpp"
#include "base/text.hpp"
#include "topics/order.hpp"

namespace warpgauge {

Source direct(const Probe& probe, const Fields& one_case, double scale) {
  Source source(probe);
  source.one_case = one_case;
  source.scale = scale;
  return source;
}

const FigureInfo& Topic::add(std::string_view key, const Quantity& quantity, const Source& source,
                             std::string_view definition) {
  figures.push_back({std::string(key), quantity, source, std::string(definition)});
  FigureInfo& added = figures.back();
  if (constexpr std::string_view kCycles = "_cycles"; key.ends_with(kCycles)) {
    added.in_ns = &add(added.key.substr(0, key.size() - kCycles.size()) + "_ns",
                       {"ns", Origin::derived, quantity.better}, *source.probe,
                       added.key + " at the clock it was taken at");
    figures.back().in_cycles = &added;
  }
  return added;
}

std::span<const Probe* const> all_probes() { return kProbes; }

std::vector<std::string> probe_names() {
  return collect(kProbes, [](const Probe* probe) { return std::string(probe->name); });
}

bool drifts(const Probe& probe) { return std::ranges::count(kDriftingProbes, &probe) > 0; }

const Probe* find_probe(std::string_view name) {
  const auto found = std::ranges::find(kProbes, name, &Probe::name);
  return found == kProbes.end() ? nullptr : *found;
}

const std::vector<const FigureInfo*>& catalogue() {
  static const auto figures = [] {
    std::vector<const FigureInfo*> all;
    // Keys of one group stand together, where the first of them does.
    std::map<std::string_view, std::size_t> places;
    for (const Topic* topic : kTopics) {
      for (const FigureInfo& figure : topic->figures)
        places.emplace(group_of(all.emplace_back(&figure)->key), places.size());
    }
    std::ranges::stable_sort(
        all, {}, [&](const FigureInfo* figure) { return places[group_of(figure->key)]; });
    return all;
  }();
  return figures;
}

std::vector<std::string> metric_keys() { return collect(catalogue(), &FigureInfo::key); }

const FigureInfo* find_figure(std::string_view key) {
  static const auto by_key = [] {
    std::unordered_map<std::string_view, const FigureInfo*> all;
    for (const FigureInfo* figure : catalogue()) all.emplace(figure->key, figure);
    return all;
  }();
  const auto found = by_key.find(key);
  return found == by_key.end() ? nullptr : found->second;
}

std::string_view name_of(Origin origin) {
  return word_for(origin, {"measured", "fitted", "derived", "queried"});
}
std::string_view name_of(Better better) { return word_for(better, {"higher", "lower", "same"}); }

NoiseFloor noise_floor(const FigureInfo& figure) {
  // tools/noise-floors writes that file. A row is key, floor, from.
  static const auto rows = collect(split(trim(embedded::noise_floors_csv), '\n'),
                                   [](std::string_view line) { return csv_cells(line, ','); });
  const auto row =
      std::ranges::find(rows, figure.key, [](const Cells& cells) { return cells.at(0); });
  if (row != rows.end())
    return {parse_numeral(row->at(1)).value_or(Numeral{}).value,
            row->at(2).empty() ? figure.key : row->at(2)};
  // Wide enough for nine in ten of the derived floors of such figures.
  const bool is_exact =
      figure.quantity.unit == "count" && figure.quantity.origin != Origin::derived;
  const bool is_local =
      figure.source.probe == nullptr || figure.source.probe->reach == Reach::local;
  if (is_exact) return {0, figure.key, true};
  return {is_local ? 0.1 : 0.9, figure.key, true};
}

}  // namespace warpgauge
