#include "harness/clean_samples.hpp"

#include <algorithm>
#include <cmath>

namespace warpgauge {
namespace {

// A switch of context and back takes 350 µs on Hopper, and the host's own jitter is mostly less.
constexpr double kLateSeconds = 250e-6;
constexpr std::size_t kMostInterrupted = 60;
constexpr std::size_t kMostLateAlone = 6;
// Of the time between two turns. With more, even the quickest sample may have been interrupted.
constexpr double kMostOfFreeTime = 0.6;

}  // namespace

// Where the host takes part, a slow sample on a GPU with no other user is part of the figure.
CleanSamples::CleanSamples(const Contention& others, double tolerance, bool takes_turns)
    : others_(others),
      tolerance_(tolerance),
      is_judging_(takes_turns && (others.takes_turns() || tolerance < kHostTolerance)) {}

bool CleanSamples::is_clean(const Taken& sample) const {
  const double late =
      others_.takes_turns() ? std::min(kLateSeconds, others_.turn_seconds / 2) : kLateSeconds;
  return !is_judging_ || sample.seconds <= quickest_ + std::max(late, 2 * tolerance_ * quickest_);
}

std::size_t CleanSamples::interrupted() const {
  return std::ranges::count_if(taken_, [&](const Taken& sample) { return !is_clean(sample); });
}

void CleanSamples::add(const Reading& reading, double seconds) {
  if (!std::isfinite(reading.value) || !std::isfinite(reading.sm_mhz))
    throw MeasureError("a timer gave a reading that is not finite");
  taken_.push_back({reading, seconds - reading.rest_seconds});
  quickest_ = std::min(quickest_, taken_.back().seconds);
  if (!others_.takes_turns()) {
    // It is the host that stalls, or else the watch will find the newcomer.
    is_judging_ = is_judging_ && interrupted() <= kMostLateAlone;
  } else if (interrupted() > kMostInterrupted) {
    throw Disturbed("another process interrupted nearly every sample");
  }
}

void CleanSamples::forget_first() {
  taken_.erase(taken_.begin());
  quickest_ = std::numeric_limits<double>::infinity();
  for (const Taken& sample : taken_) quickest_ = std::min(quickest_, sample.seconds);
}

Series CleanSamples::series() const {
  if (is_judging_ && quickest_ > kMostOfFreeTime * others_.free_seconds &&
      others_.share > kHarmlessShare)
    throw Disturbed("its samples are too long to fit between another process's turns");
  Series series{.interrupted = static_cast<double>(interrupted())};
  for (const Taken& sample : taken_) {
    if (!is_clean(sample)) continue;
    series.samples.push_back(sample.reading.value);
    series.sm_mhz.push_back(std::round(sample.reading.sm_mhz));
  }
  return series;
}

}  // namespace warpgauge
