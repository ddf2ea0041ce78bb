#include "check/siblings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/text.hpp"
#include "base/units.hpp"
#include "profile/conditions.hpp"
#include "topics/catalogue.hpp"
#include "topics/link.hpp"

namespace warpgauge {
namespace {

// Of two, neither is the odd one.
constexpr std::size_t kLeastSiblings = 3;
constexpr double kOutlierSpreads = 3.5;
// A low clock makes an outlier of a hundred figures.
constexpr std::size_t kMostListed = 8;

// Shares by which a figure is worse than the median. Figures that no rule judges also differ among
// healthy cards, by which SMs and L2 slices each has kept, so their band is wide.
struct Band {
  double warn, fail;
};
constexpr Band kJudged{0.05, 0.10};
constexpr Band kUnjudged{0.15, 0.35};
constexpr double kMostNoiseToFail = 0.05;

struct Norm {
  double median = 0;
  double spread = 0;  // as a share of it
  std::size_t count = 0;
};

// Of each figure, among the values that are alike.
class Norms {
 public:
  void add(const SiblingFigure& figure) { values_[key_of(figure)].push_back(figure.value); }

  const Norm& of(const SiblingFigure& figure) {
    const auto [place, is_new] = norms_.try_emplace(key_of(figure));
    if (is_new) {
      const std::vector<float>& stored = values_.at(key_of(figure));
      const std::vector<double> values(stored.begin(), stored.end());
      const double middle = median(values);
      place->second = {middle, robust_spread(values) / middle, values.size()};
    }
    return place->second;
  }

 private:
  static std::uint64_t key_of(const SiblingFigure& figure) {
    return (std::uint64_t{figure.place} << 32U) | figure.basis;
  }

  std::unordered_map<std::uint64_t, std::vector<float>> values_;
  std::unordered_map<std::uint64_t, Norm> norms_;
};

std::uint32_t basis_of(std::string_view name, std::string_view method,
                       std::string_view conditions) {
  return std::hash<std::string>{}(fmt::format("{}\n{}\n{}", name, method, conditions));
}

SiblingFigure as_figure(const Subject& gpu, const Ruling& pair) {
  const auto place = std::ranges::find(catalogue(), find_figure(pair.key)) - catalogue().begin();
  return {static_cast<float>(*pair.measured), basis_of(gpu.name, pair.method, pair.link),
          static_cast<std::uint16_t>(place), pair.is_settled};
}

bool has_siblings(const Subject& gpu, const Ruling& pair) {
  return gpu.comparable && !pair.method.empty() && pair.measured > 0 &&
         pair.cause != Cause::impossible;
}

struct Outlier {
  double shortfall;
  Verdict verdict;
  Cause cause;
  std::string among;
};

std::optional<Outlier> outlier_of(const SiblingFigure& figure, const Norm& norm, bool is_judged,
                                  const char* siblings) {
  if (norm.count < kLeastSiblings || norm.median <= 0) return std::nullopt;
  const FigureInfo& info = *catalogue()[figure.place];
  const bool is_cost = info.quantity.better == Better::lower;
  const double shortfall = 1 - (is_cost ? norm.median / figure.value : figure.value / norm.median);
  const Band band = is_judged ? kJudged : kUnjudged;
  if (shortfall < band.warn) return std::nullopt;
  const double noise = noise_floor(info).share;
  const double usual =
      std::max(kOutlierSpreads * norm.spread, is_judged ? noise : 1 - std::pow(1 + noise, -2));
  if (shortfall < std::min(usual, 0.9)) return std::nullopt;

  const Reach reach = info.source.probe != nullptr ? info.source.probe->reach : Reach::local;
  const bool may_fail =
      is_judged ? reach == Reach::local || reach == Reach::each_peer
                : reach == Reach::local && noise <= kMostNoiseToFail && &info != &link::kNvlinks;
  const bool fails = may_fail && shortfall >= band.fail;
  return Outlier{shortfall, fails && figure.is_settled ? Verdict::fail : Verdict::warn,
                 fails && !figure.is_settled ? Cause::unsettled : Cause::outlier,
                 fmt::format("{:.0f}% {} the median of {} like {}",
                             100 * std::abs((figure.value / norm.median) - 1),
                             is_cost ? "above" : "below", norm.count, siblings)};
}

void add_to(Ruling& ruling, const Outlier& outlier) {
  if (ruling.verdict > Verdict::pass) {  // it has a cause already
    ruling.conclude(std::max(outlier.verdict, ruling.verdict),
                    std::min(outlier.cause, ruling.cause), ruling.detail + "; " + outlier.among);
  } else {
    ruling.conclude(outlier.verdict, outlier.cause,
                    format_quantity(*ruling.measured, ruling.unit) + " is " + outlier.among);
  }
}

void add_worst(std::vector<std::pair<Outlier, SiblingFigure>> outliers, Subject& gpu) {
  std::ranges::stable_sort(outliers, std::greater{}, [](const auto& each) {
    return std::pair(each.first.verdict, each.first.shortfall);
  });
  for (const auto& [outlier, figure] :
       std::span(outliers).first(std::min(kMostListed, outliers.size()))) {
    const FigureInfo& info = *catalogue()[figure.place];
    gpu.rulings.push_back({.key = info.key, .unit = info.quantity.unit, .measured = figure.value});
    add_to(gpu.rulings.back(), outlier);
  }
  if (outliers.size() > kMostListed)
    gpu.rulings.back().detail +=
        fmt::format("; {} stand out too", counted(outliers.size() - kMostListed, "more figure"));
}

void mark_outliers_of(Subject& gpu, Norms& norms) {
  for (Ruling& pair : gpu.pairs) {
    if (!has_siblings(gpu, pair)) continue;
    const SiblingFigure figure = as_figure(gpu, pair);
    if (const auto outlier = outlier_of(figure, norms.of(figure), true, "pairs"))
      add_to(pair, *outlier);
  }
  // A bad pair slows every figure that it is in, and has been named.
  const bool has_bad_pair = std::ranges::any_of(
      gpu.pairs, [](const Ruling& pair) { return pair.verdict > Verdict::pass; });
  std::vector<std::pair<Outlier, SiblingFigure>> unruled;
  for (const SiblingFigure& figure : gpu.figures) {
    const Norm& norm = norms.of(figure);
    if (std::abs(figure.value - norm.median) < kJudged.warn * norm.median) continue;
    const FigureInfo& info = *catalogue()[figure.place];
    const auto own = std::ranges::find_if(gpu.rulings, [&](const Ruling& ruling) {
      return ruling.key == info.key && ruling.measured && !ruling.by_policy;
    });
    const bool is_ruled = own != gpu.rulings.end();
    const auto outlier = outlier_of(figure, norm, is_ruled && !own->method.empty(), "GPUs");
    const bool is_explained =
        has_bad_pair && info.source.probe != nullptr && info.source.probe->joins_gpus();
    if (outlier && is_ruled) {
      add_to(*own, *outlier);
    } else if (outlier && !is_explained) {
      unruled.emplace_back(*outlier, figure);
    }
  }
  add_worst(std::move(unruled), gpu);
}

}  // namespace

std::vector<SiblingFigure> figures_for_siblings(const Profile& profile, const Subject& gpu) {
  static const auto places = [] {
    std::unordered_map<std::string_view, std::uint16_t> all;
    for (std::uint16_t place = 0; const FigureInfo* figure : catalogue()) {
      if (figure->quantity.better != Better::same && figure->in_cycles == nullptr)
        all.emplace(figure->key, place);
      ++place;
    }
    return all;
  }();
  if (!gpu.comparable) return {};
  // Pairs are compared one by one, and what was misread not at all.
  std::vector<std::string_view> left_out;
  for (const Ruling& ruling : gpu.rulings) {
    const bool was_misread = ruling.ceiling && ruling.healthy_share && ruling.measured &&
                             ruling.verdict == Verdict::unjudged;
    if (!ruling.link.empty() || ruling.cause == Cause::impossible || was_misread)
      left_out.push_back(ruling.key);
  }
  std::vector<SiblingFigure> figures;
  for (const Metric& metric : profile.metrics) {
    const auto place = places.find(metric.key);
    if (place == places.end() || metric.status != Status::ok || metric.unproven ||
        std::ranges::count(left_out, metric.key) > 0)
      continue;
    const FigureInfo& info = *catalogue()[place->second];
    if (metric.unit != info.quantity.unit || !(std::abs(*metric.value) < 1e30)) continue;
    const bool needs_peers =
        info.source.probe != nullptr && info.source.probe->reach >= Reach::each_peer;
    figures.push_back({static_cast<float>(*metric.value),
                       basis_of(gpu.name, metric.method,
                                needs_peers ? gpu.topology.str() : conditions_of(profile, info)),
                       place->second, metric.stable});
  }
  figures.shrink_to_fit();
  return figures;
}

void mark_outliers(std::vector<Subject>& subjects) {
  Norms norms;
  for (const Subject& gpu : subjects) {
    for (const SiblingFigure& figure : gpu.figures) norms.add(figure);
    for (const Ruling& pair : gpu.pairs) {
      if (has_siblings(gpu, pair)) norms.add(as_figure(gpu, pair));
    }
  }
  for (Subject& gpu : subjects) mark_outliers_of(gpu, norms);
}

void mark_odd_settings(std::vector<Subject>& subjects, const Policy& policy) {
  for (std::size_t place = 0; place < kSettings.size(); ++place) {
    const SettingInfo& setting = kSettings.at(place);
    if (policy.required.contains(setting.word)) continue;
    std::map<std::string_view, std::map<std::string, double>> counts;  // by name, then value
    for (const Subject& gpu : subjects) {
      if (!gpu.settings.at(place).empty()) ++counts[gpu.name][gpu.settings.at(place).str()];
    }
    for (Subject& gpu : subjects) {
      const std::string own = gpu.settings.at(place).str();
      if (own.empty() || counts[gpu.name].size() < 2) continue;
      const auto ranked = largest_first(counts[gpu.name]);
      const auto& [other, count] = ranked[ranked[0].first == own ? 1 : 0];
      if (count < counts[gpu.name][own]) continue;
      gpu.remark(setting.key, Verdict::warn, Cause::odd_setting,
                 fmt::format("it is {}, and {} on {}", own, other,
                             counted(static_cast<std::size_t>(count), "like GPU")));
    }
  }
}

}  // namespace warpgauge
