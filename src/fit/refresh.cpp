// DRAM's refresh, from the times at which slow misses end.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "fit/topics.hpp"
#include "topics/caches.hpp"

namespace warpgauge::caches {
namespace {

struct Refresh {
  double period_us;
  double share;
};

// The longest period of which the intervals are whole multiples: the first peak of the mean cosine
// of their phases, from the usual interval down. Intervals, unlike times, are blind to a slow drift
// between the SM's clock and the memory's.
std::optional<double> common_period(const std::vector<double>& intervals, double shortest) {
  constexpr double kLeastCoherence = 0.6;
  constexpr int kStepsPerOctave = 1500;
  std::optional<double> best;
  double peak = kLeastCoherence;
  const double longest = 1.2 * median(intervals);
  for (int step = 0; step < 10 * kStepsPerOctave; ++step) {
    const double period = longest * std::exp2(-1.0 * step / kStepsPerOctave);
    double coherence = 0;
    for (const double interval : intervals)
      coherence += std::cos(2 * std::numbers::pi * interval / period) /
                   static_cast<double>(intervals.size());
    if (period < shortest || (best && coherence < peak / 2)) break;
    if (coherence > peak) std::tie(best, peak) = std::pair(period, coherence);
  }
  return best;
}

std::optional<Refresh> refresh_of(const Series& misses) {
  constexpr std::size_t kLeastStalls = 25;
  constexpr std::size_t kMostMisses = 4096;
  const auto clock = clock_of(misses);
  const double usual = median(misses.samples);
  const double least_wait = usual / 8;
  std::vector<double> waits;
  std::vector<double> intervals;
  double start = 0;
  double last_end = 0;
  for (unsigned miss = 0; miss < std::min(misses.samples.size(), kMostMisses); ++miss) {
    if (const double wait = misses.samples[miss] - usual; wait > least_wait) {
      if (!waits.empty()) intervals.push_back(start + wait - last_end);
      waits.push_back(wait);
      last_end = start + wait;
    }
    start += cycles_after_miss(miss);
  }
  if (!clock || intervals.size() < kLeastStalls) return std::nullopt;
  // A miss is as likely to come at any moment of a stall, so the waits are uniform up to its
  // length.
  std::ranges::sort(waits);
  const double stall = least_wait + ((waits[waits.size() * 4 / 5] - least_wait) / 0.8);
  const auto period = common_period(intervals, stall);
  if (!period) return std::nullopt;
  // That period and length must also explain how many misses were slow, which a multiple would not.
  const double slow =
      static_cast<double>(waits.size()) / static_cast<double>(misses.samples.size());
  if (std::abs(std::log(slow * *period / (stall - least_wait))) > 0.4) return std::nullopt;
  return Refresh{*period / clock->value, stall / *period};
}

}  // namespace

void fit_refresh(const Evidence& evidence, Findings& findings) {
  const auto lines = evidence.select(kRefreshes);
  if (lines.empty() || !evidence.finished(kRefreshes)) return;
  Curve periods;
  Curve shares;
  for (const Series* line : lines) {
    const auto refresh = refresh_of(*line);
    if (!refresh) continue;
    periods.push_back({0, {refresh->period_us}});
    shares.push_back({0, {refresh->share}});
  }
  const auto agrees = [&](const Point& period) {
    return std::abs((period.y.value / periods.front().y.value) - 1) < 0.02;
  };
  if (periods.size() < 2 || !std::ranges::all_of(periods, agrees))
    return findings.undecided({kRefreshPeriod, kRefreshShare},
                              "the slow misses of the lines keep no one period");
  findings.set(kRefreshPeriod, estimate_of(periods));
  findings.set(kRefreshShare, estimate_of(shares));
}

}  // namespace warpgauge::caches
