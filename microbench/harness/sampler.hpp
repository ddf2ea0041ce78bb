// Takes a plan's samples for `warpgauge run`.
#pragma once

#include <functional>

#include "harness/case.hpp"
#include "harness/target.hpp"
#include "harness/watch.hpp"
#include "protocol/job.hpp"

namespace warpgauge {

// Six is the fewest that give a median a 95% interval.
inline constexpr std::size_t kMinSamples = 6;

// Samples until the median is stable, or until patience runs out. The first sample is a warm-up,
// unless it lies among the next five.
Series sample_until_stable(const Trial& trial, double tolerance, const Target& target);

struct RecordSink {
  std::function<void(const Series&)> on_series;
  std::function<void(const Gap&)> on_gap;
  // Hears how long a case took that another process's kernels cannot spoil unseen.
  std::function<void(double seconds)> on_immune{};
};

// A scout that hands what it samples to `on_series`.
Scout make_scout(const Contention& others, std::function<void(Series)> on_series);

// A case's samples reach the sink only after it is verified.
void run_plan(const Plan& plan, const Task& task, Gpu& gpu, const RecordSink& sink);

// The same under watches that have begun. Samples reach the sink only once a later check has
// vouched for them, or after the gap that says that it could not. Returns whether all were.
bool run_watched_plan(const Plan& plan, const Task& task, Gpu& gpu, Watch& watch,
                      const RecordSink& sink, Watch* of_peer = nullptr);

}  // namespace warpgauge
