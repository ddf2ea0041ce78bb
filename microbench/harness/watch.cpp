#include "harness/watch.hpp"

#include <algorithm>
#include <utility>

#include "harness/case.hpp"

namespace warpgauge {
namespace {

// A time slice is about 2 ms, so a shorter look could end before the other process's turn.
constexpr double kShortestLook = 0.003;
constexpr double kLookInterval = 0.04;
// A desktop takes the GPU now and then. A loss of this share of a long look moves no median, and
// no long sample by more than itself.
constexpr double kLongLook = 0.1;
constexpr double kHarmlessShare = 0.02;
// A process that works in bursts is not gone just because it pauses.
constexpr double kQuietLook = 0.2;

}  // namespace

Watch::Watch(Senses senses, double patience_seconds)
    : senses_(std::move(senses)), patience_seconds_(patience_seconds) {}

bool Watch::is_sliced(double seconds) const {
  const double harmless = kHarmlessShare * std::max(seconds, kLongLook);
  double lost = senses_.seconds_lost(seconds, harmless);
  if (lost > 0 && lost <= harmless && seconds < kLongLook) {
    lost += senses_.seconds_lost(kLongLook - seconds, harmless - lost);
  }
  return lost > harmless;
}

// A stream of copies costs DRAM and L2 several percent too. One copy may be lucky, or unlucky.
bool Watch::link_is_busy() const {
  int waited = 0;
  for (int tries = 0; waited < 3 && tries < (waited == 0 ? 2 : 8); ++tries) {
    waited += senses_.copy_waits() ? 1 : 0;
  }
  return waited == 3;
}

const char* Watch::intruder(double seconds) const {
  if (is_sliced(seconds)) return "another process is running kernels on this GPU";
  if (link_is_busy()) return "another process is copying to or from this GPU";
  return nullptr;
}

void Watch::begin() {
  // The driver wipes freed memory with a copy engine, so the last task may have left it at work.
  wary_ = wary_ || link_is_busy();
  while (wary_) {
    const Stopwatch waited;
    const char* who = intruder(kQuietLook);
    wary_ = who != nullptr;
    if (!wary_) break;
    patience_seconds_ -= waited.seconds();
    if (patience_seconds_ <= 0) throw Disturbed(who);
  }
  since_look_ = {};
}

void Watch::look() {
  // A long case is followed by a long look, so that all time is watched alike.
  const double in_proportion = since_look_.seconds() * kShortestLook / kLookInterval;
  if (const char* who = intruder(std::clamp(in_proportion, kShortestLook, kLongLook))) {
    wary_ = true;
    throw Disturbed(who);
  }
  since_look_ = {};
}

bool Watch::is_due() const { return since_look_.seconds() >= kLookInterval; }

}  // namespace warpgauge
