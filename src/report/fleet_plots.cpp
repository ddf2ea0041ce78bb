#include "report/fleet_plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "base/utc.hpp"
#include "report/chart.hpp"
#include "report/html.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

// Of each kind, so that a fleet of many kinds of GPU still makes a small page.
constexpr std::size_t kMostPlots = 64;
constexpr std::size_t kMostDeclines = 10;

Axis axis_of(const FigureInfo& figure) {
  const std::string unit(figure.quantity.unit);
  return {unit, unit, Scale::zoomed};
}

std::string chart_card(const std::string& id, const std::string& title, Chart chart,
                       const std::string& caption) {
  const auto svg = svg_of(std::move(chart), title, {""});
  return svg ? figure_card(id, title, captioned(*svg, caption)) : "";
}

std::string note_of(const std::string& text) { return R"(<p class="none">)" + text + "</p>\n"; }

std::string left_out(std::size_t plots, std::size_t most) {
  return plots > most ? note_of(fmt::format("{} more are not drawn.", plots - most)) : "";
}

// The middle of each bin that holds a value, and how many it holds.
Points histogram_of(const std::vector<double>& values) {
  constexpr double kBins = 40;
  const auto [least, most] = std::ranges::minmax(values);
  const double width = std::max((most - least) / kBins, 1e-4 * most);
  std::map<double, double> bins;
  for (const double value : values) ++bins[least + (width * std::round((value - least) / width))];
  return {bins.begin(), bins.end()};
}

Chart over_time(const FigureInfo& figure, double first, std::vector<std::string> kinds,
                std::vector<Points> curves) {
  Chart chart{{"Weeks since " + format_date(first), "weeks"}, axis_of(figure), std::move(kinds)};
  for (Points& curve : curves) {
    for (auto& [time, value] : curve) time = (time - first) / kWeek;
    chart.traces.push_back({0, chart.traces.size(), std::move(curve)});
  }
  return chart;
}

}  // namespace

Spreads::Spreads(const std::vector<Subject>& subjects) {
  for (const Subject& gpu : subjects) {
    for (const SiblingFigure& figure : gpu.figures) {
      if (figure.value > 0 && is_main_figure(*catalogue()[figure.place]))
        spreads_.try_emplace({figure.place, figure.basis}, gpu.name)
            .first->second.values.push_back(figure.value);
    }
  }
  for (auto& [key, spread] : spreads_) spread.median = median(spread.values);
}

std::optional<Spreads::Weakest> Spreads::weakest_of(const Subject& gpu) const {
  std::optional<Weakest> weakest;
  for (const SiblingFigure& figure : gpu.figures) {
    const auto spread = spreads_.find({figure.place, figure.basis});
    if (spread == spreads_.end() || spread->second.values.size() < 2) continue;
    const double share = figure.value / spread->second.median;
    if (!weakest || share < weakest->share)
      weakest = {catalogue()[figure.place], figure.value, share};
  }
  return weakest;
}

std::string Spreads::plots() const {
  std::vector<std::pair<const FigureInfo*, const Spread*>> drawn;
  for (const auto& [key, spread] : spreads_) {
    if (spread.values.size() > 1) drawn.emplace_back(catalogue()[key.first], &spread);
  }
  if (drawn.empty()) return note_of("No two GPUs are alike.");
  std::ranges::stable_sort(drawn, {},
                           [](const auto& each) { return std::string_view(each.second->name); });
  std::string cards;
  for (std::size_t i = 0; i < std::min(drawn.size(), kMostPlots); ++i) {
    const auto& [figure, spread] = drawn[i];
    const auto amount = [&](double value) { return format_quantity(value, figure->quantity.unit); };
    const auto [least, most] = std::ranges::minmax(spread->values);
    cards += chart_card(
        fmt::format("distribution-{}", i + 1), fmt::format("{}: {}", spread->name, figure->key),
        {axis_of(*figure),
         {"GPUs", "GPUs"},
         {"GPUs with that figure"},
         "",
         {{0, 0, histogram_of(spread->values), Trace::Style::stems}}},
        fmt::format("{} GPUs, from {} to {}, with a median of {}.", spread->values.size(),
                    amount(least), amount(most), amount(spread->median)));
  }
  return cards + left_out(drawn.size(), kMostPlots);
}

void TrendPlots::add(const Subject& gpu, const std::vector<Trend>& trends) {
  for (const Trend& trend : trends) {
    if (const auto ruling = ruling_on(trend))
      declines_.push_back({gpu.label(), trend, ruling->detail});
    Weeks& weeks = weeks_[{gpu.name.str(), trend.figure->key}];
    for (const auto& [time, value] : trend.points)
      weeks[kWeek * std::floor(time / kWeek)].push_back(static_cast<float>(value));
  }
}

std::string TrendPlots::plots() const {
  if (weeks_.empty()) return note_of("No GPU has runs that lie days apart.");
  auto declines = collect(declines_, [](const Decline& decline) { return &decline; });
  std::ranges::sort(declines, {}, [](const Decline* decline) {
    const Points& points = decline->trend.points;
    return std::tuple(points.front().second / points.back().second, decline->gpu,
                      decline->trend.figure->key);
  });
  std::string cards;
  for (std::size_t i = 0; i < std::min(declines.size(), kMostDeclines); ++i) {
    const auto& [gpu, trend, detail] = *declines[i];
    cards += chart_card(
        fmt::format("decline-{}", i + 1), fmt::format("{}: {}", gpu, trend.figure->key),
        over_time(*trend.figure, trend.points.back().first, {"each run"}, {trend.points}),
        "A steady decline: " + detail + '.');
  }
  cards += left_out(declines.size(), kMostDeclines);
  for (std::size_t count = 0; const auto& [about, weeks] : weeks_) {
    if (++count > kMostPlots) break;
    std::vector<Points> curves(2);
    for (const auto& [start, values] : weeks) {
      curves[0].emplace_back(start, median({values.begin(), values.end()}));
      curves[1].emplace_back(start, std::ranges::min(values));
    }
    cards +=
        chart_card(fmt::format("trend-{}", count), fmt::format("{}: {}", about.first, about.second),
                   over_time(*find_figure(about.second), weeks.begin()->first,
                             {"median", "slowest GPU"}, curves),
                   "Each week's runs of the cards that are in service now.");
  }
  return cards + left_out(weeks_.size(), kMostPlots);
}

}  // namespace warpgauge
