// Decides when to check for other processes on the GPU, and what to make of what is seen.
#pragma once

#include <optional>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "harness/contention.hpp"

namespace warpgauge {

// Nothing can be measured on this GPU, and waiting did not help.
struct NeverFree : MeasureError {
  NeverFree(int gpu, const std::string& reason) : MeasureError(reason), device(gpu) {}
  int device;
};

class Watch {
 public:
  // It keeps `known` up to date, which must outlive it.
  Watch(ContentionSensors sensors, Contention& known, int device = 0, double patience_seconds = 4);

  // Finds out afresh who else is at work. Returns whether they leave room to measure.
  bool survey();

  // Before a task: waits for room to measure, if there may be none. Throws NeverFree.
  void begin();

  // Vouches that others took about the known share since the last check. Throws Disturbed.
  void check_turns();
  // After a task: the same, and that no copies have begun.
  void end();

  // That much of the time since the last check needs none.
  void excuse(double seconds) { excused_seconds_ += seconds; }

  [[nodiscard]] bool is_due() const;

 private:
  bool senses_copies();
  void settle_copies();
  [[nodiscard]] double unchecked_seconds() const;
  void restart_clock();

  ContentionSensors sensors_;
  Contention& known_;
  int device_;
  double patience_seconds_;
  bool is_stale_ = true;
  bool was_acquitted_ = false;  // of uneven copies, by the last count
  Stopwatch since_check_;
  double excused_seconds_ = 0;
  Stopwatch since_counted_;
  std::optional<Stopwatch> since_end_;  // of a task, where no copies were found
};

}  // namespace warpgauge
