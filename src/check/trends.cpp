#include "check/trends.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/utc.hpp"
#include "profile/run_folders.hpp"
#include "topics/catalogue.hpp"
#include "topics/compute.hpp"
#include "topics/link.hpp"
#include "topics/memory.hpp"
#include "topics/tensor.hpp"

namespace warpgauge {
namespace {

const std::array kFollowed{&memory::kL2Read,       &memory::kDramRead,     &memory::kDramWrite,
                           compute::kFp32.tflop_s, &tensor::kFp16.rate,    &tensor::kBf16.rate,
                           &link::kPinnedH2d.rate, &link::kPinnedD2h.rate, &link::kPeerRead};

// A profile's metrics end well before this.
constexpr std::size_t kMetricsBytes = 128 * kKiB;
constexpr std::size_t kLeastRuns = 4;
constexpr double kLeastWeeklyLoss = 0.01;
constexpr double kLeastLoss = 0.04;

ResultFiles spaced_runs(const RosterGpu& gpu, std::size_t most) {
  if (holds_samples(*gpu.now)) return {};
  ResultFiles runs{gpu.now};
  for (const ResultFile* file : gpu.earlier) {
    if (runs.size() < most && !holds_samples(*file) &&
        file->start <= runs.back()->start - kLeastRunGap)
      runs.push_back(file);
  }
  return runs;
}

// One for each followed figure, with no points where the first run lacks it.
std::vector<Trend> trends_over(const ResultFiles& runs, const Archive& archive) {
  std::vector<Trend> trends(kFollowed.size());
  std::vector<std::string> methods(kFollowed.size());
  for (const ResultFile* run : runs) {
    std::string text;
    try {
      text = archive.text_in(*run, kMetricsBytes);
    } catch (const InputError&) {
      continue;  // an earlier run never counts against a GPU
    }
    for (std::size_t i = 0; i < kFollowed.size(); ++i) {
      const bool is_followed = run == runs.front() || !trends[i].points.empty();
      const auto metric = is_followed ? find_metric_in(text, kFollowed.at(i)->key) : std::nullopt;
      if (!metric || metric->status != Status::ok || !(metric->value > 0)) continue;
      if (run == runs.front()) methods[i] = metric->method;
      trends[i].figure = kFollowed.at(i);
      if (metric->method == methods[i]) trends[i].points.emplace_back(*run->start, *metric->value);
    }
  }
  return trends;
}

double weekly_loss(const Points::value_type& later, const Points::value_type& earlier) {
  return 1 - std::pow(later.second / earlier.second, kWeek / (later.first - earlier.first));
}

bool agrees(double loss) { return loss >= kLeastWeeklyLoss / 2; }

// The share that it loses in a week, by the Theil-Sen slope of its logarithm. Nothing unless nearly
// every pair of runs agrees, which neither noise nor a single step brings about.
Number steady_weekly_loss(std::span<const Points::value_type> points) {
  std::vector<double> losses;
  for (auto later = points.begin(); later != points.end(); ++later) {
    for (auto earlier = later + 1; earlier != points.end(); ++earlier)
      losses.push_back(weekly_loss(*later, *earlier));
  }
  return 10 * std::ranges::count_if(losses, agrees) >= 9 * std::ssize(losses) ? median(losses)
                                                                              : Number();
}

}  // namespace

bool is_main_figure(const FigureInfo& figure) { return std::ranges::count(kFollowed, &figure) > 0; }

std::vector<Trend> read_trends(const Archive& archive, const RosterGpu& gpu,
                               std::size_t most_runs) {
  const ResultFiles runs = spaced_runs(gpu, most_runs);
  if (runs.size() < 2) return {};
  std::vector<Trend> trends = trends_over(runs, archive);
  std::erase_if(trends, [](const Trend& trend) { return trend.points.size() < 2; });
  return trends;
}

bool may_be_declining(const Archive& archive, const RosterGpu& gpu) {
  const ResultFiles runs = spaced_runs(gpu, kLeastRuns);
  return runs.size() == kLeastRuns &&
         std::ranges::any_of(trends_over({runs.front(), runs.back()}, archive),
                             [](const Trend& trend) {
                               const Points& ends = trend.points;
                               return ends.size() == 1 ||
                                      (ends.size() == 2 && agrees(weekly_loss(ends[0], ends[1])));
                             });
}

std::optional<Ruling> ruling_on(const Trend& trend) {
  if (trend.points.size() < kLeastRuns ||
      !agrees(weekly_loss(trend.points[0], trend.points[kLeastRuns - 1])))
    return std::nullopt;
  for (std::size_t runs = std::min(kRecentRuns, trend.points.size()); runs >= kLeastRuns; --runs) {
    const auto [since, from] = trend.points[runs - 1];
    const double now = trend.points.front().second;
    const double loss = 1 - (now / from);
    if (loss < kLeastLoss || loss < noise_floor(*trend.figure).share) continue;
    const Number weekly = steady_weekly_loss(std::span(trend.points).first(runs));
    if (!(weekly >= kLeastWeeklyLoss)) continue;
    const std::string_view unit = trend.figure->quantity.unit;
    Ruling ruling{trend.figure->key};
    ruling.conclude(Verdict::warn, Cause::decline,
                    fmt::format("it has lost {:.1f}% a week over {} runs, from {} on {} to {}",
                                100 * *weekly, runs, format_quantity(from, unit),
                                format_date(since), format_quantity(now, unit)));
    return ruling;
  }
  return std::nullopt;
}

}  // namespace warpgauge
