#include "harness/watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/case.hpp"

namespace warpgauge {
namespace {

// A time slice is about 2 ms, so a shorter check could end before the other process's turn.
constexpr double kShortestCheck = 0.003;
constexpr double kCheckInterval = 0.04;
// A process that works in bursts is not gone just because it pauses.
constexpr double kSurvey = 0.2;
// Beyond this, most samples would wait for a turn or be cut by one.
constexpr double kBusyShare = 0.25;
// A desktop's own traffic is less, and so are this process's commands.
constexpr double kCopyingGbS = 1;
constexpr double kCountInterval = 0.5;
constexpr double kLongestWipe = 1;
// Freeing enough memory to matter takes longer.
constexpr double kFreshSeconds = 0.001;
constexpr int kUnevenInARow = 3;

}  // namespace

Watch::Watch(ContentionSensors sensors, Contention& known, int device, double patience_seconds)
    : sensors_(std::move(sensors)),
      known_(known),
      device_(device),
      patience_seconds_(patience_seconds) {}

double Watch::unchecked_seconds() const { return since_check_.seconds() - excused_seconds_; }

void Watch::restart_clock() {
  since_check_ = {};
  excused_seconds_ = 0;
}

// The test copies are quick but can mislead, so the slow counters have the say on any change.
bool Watch::senses_copies() {
  CopyQueue queue = sensors_.copy_queue();
  if (!is_stale_ && !known_.copies && queue == CopyQueue::uneven) {
    // A restless host must not cost a count at every task.
    if (was_acquitted_ && since_counted_.seconds() < kCountInterval) return false;
    // It spoils a test now and then, and another's copies spoil nearly every one.
    for (int seen = 1; seen < kUnevenInARow && queue == CopyQueue::uneven; ++seen)
      queue = sensors_.copy_queue();
  }
  if (queue == CopyQueue::long_wait) return true;
  if (!is_stale_ && (queue == CopyQueue::uneven) == known_.copies) return known_.copies;
  const bool copies = sensors_.link_gb_s() >= kCopyingGbS;
  was_acquitted_ = !copies && queue == CopyQueue::uneven;
  since_counted_ = {};
  return copies;
}

// The driver wipes freed memory with a copy engine, so the last task may have left one at work.
void Watch::settle_copies() {
  const Stopwatch waited;
  bool copies = senses_copies();
  while (copies && !known_.copies && waited.seconds() < std::min(kLongestWipe, patience_seconds_))
    copies = senses_copies();
  known_.copies = copies;
}

bool Watch::survey() {
  TimeSlices seen = sensors_.time_slices(kSurvey);
  // What is seen only once is gone, or was the driver's own.
  if (seen.turns > 0) seen = sensors_.time_slices(kSurvey);
  known_.share = seen.share();
  known_.turn_seconds = seen.turns > 0 ? seen.lost_seconds / seen.turns : 0;
  // The mean by time, since a burst's turns come close together.
  known_.free_seconds = seen.turns > 0 ? seen.free_squares / (seen.seconds - seen.lost_seconds)
                                       : Contention{}.free_seconds;
  if (known_.share > kBusyShare) return false;
  settle_copies();
  is_stale_ = false;
  return true;
}

void Watch::begin() {
  const auto ended = std::exchange(since_end_, {});
  const bool is_fresh = ended && ended->seconds() < kFreshSeconds;
  if (!is_stale_ && !is_fresh) settle_copies();
  for (const Stopwatch waited; is_stale_ && !survey();) {
    if (waited.seconds() < patience_seconds_) continue;
    throw NeverFree(
        device_,
        fmt::format("the GPU is never free: another process ran kernels for {:.0f}% of the time "
                    "that it was watched, and did not leave within {} s",
                    100 * known_.share, patience_seconds_));
  }
  restart_clock();
}

void Watch::check_turns() {
  // A long case is followed by a long check, so that all time is watched alike.
  const double in_proportion = unchecked_seconds() * kShortestCheck / kCheckInterval;
  TimeSlices seen = sensors_.time_slices(std::clamp(in_proportion, kShortestCheck, kSurvey / 2));
  // One turn is a large share of a short check, so the check goes on until that has evened out.
  while (seen.share() > kHarmlessShare + (2 * known_.share)) {
    if (seen.seconds >= kSurvey) {
      is_stale_ = true;
      throw Disturbed("another process is running kernels on this GPU");
    }
    const TimeSlices more = sensors_.time_slices(2 * kShortestCheck);
    seen.seconds += more.seconds;
    seen.lost_seconds += more.lost_seconds;
  }
  restart_clock();
}

void Watch::end() {
  check_turns();
  if (known_.copies) return;
  if (senses_copies()) {
    is_stale_ = true;
    throw Disturbed("another process began copying to or from this GPU");
  }
  since_end_.emplace();
}

bool Watch::is_due() const { return unchecked_seconds() >= kCheckInterval; }

}  // namespace warpgauge
