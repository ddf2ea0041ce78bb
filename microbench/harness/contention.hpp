// Other processes on the GPU: what is known of them, and how that is sensed.
#pragma once

#include <functional>
#include <limits>

#include "base/number.hpp"

namespace warpgauge {

// A loss of this share of the time moves no median, and no long sample by more than itself.
inline constexpr double kHarmlessShare = 0.02;

struct Contention {
  double share = 0;         // of the GPU's time that their kernels take
  double turn_seconds = 0;  // the mean of their turns, with the switch there and back
  double free_seconds = std::numeric_limits<double>::infinity();  // the usual time between turns
  bool copies = false;                                            // over the host link
  bool holds_memory = false;

  [[nodiscard]] bool takes_turns() const { return share > 0; }
  [[nodiscard]] bool is_present() const { return takes_turns() || copies || holds_memory; }
};

// What a kernel saw while it held the GPU.
struct TimeSlices {
  double seconds = 0;
  double lost_seconds = 0;
  double turns = 0;
  double free_squares = 0;  // the sum of the squares of the stretches between turns

  [[nodiscard]] double share() const { return lost_seconds > 0 ? lost_seconds / seconds : 0; }
};

// How small copies fare.
enum class CopyQueue {
  empty,
  uneven,  // as between another process's small copies, or on a restless host
  long_wait,
};

struct ContentionSensors {
  std::function<TimeSlices(double seconds)> time_slices;
  std::function<CopyQueue()> copy_queue;
  // The host link's traffic by the driver's counters, if it has any. That takes 20 to 40 ms.
  std::function<Number()> link_gb_s;
};

class Gpu;
// They refer to `gpu`, and leave its workspace and a probe's results alone.
ContentionSensors contention_sensors(const Gpu& gpu);

}  // namespace warpgauge
