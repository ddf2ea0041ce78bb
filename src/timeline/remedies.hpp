// What each usual change to a program would leave of its span, at a profile's costs.
#pragma once

#include "model/constants.hpp"
#include "timeline/replay.hpp"
#include "timeline/time_use.hpp"

namespace warpgauge {

struct Remedy {
  std::string name;  // "graph", "pinned", "batch", "together", "overlap" or "waits"
  double span_us;
  std::string what;
  bool is_bound = false;  // the program's dependences, which a trace does not show, may allow less
};

// Throws MeasureError where the profile lacks the costs of a launch.
ReplayCosts replay_costs(const Constants& gpu, const HostPace& pace);

// The time of a copy or a memset at the measured rate; over the host link, from pinned memory.
Number allowed_us(const Constants& gpu, const Work& work);

// Those that gain anything, the best first. The trace is ordered for replay.
std::vector<Remedy> remedies_for(const Constants& gpu, const Trace& trace, const Overview& overview,
                                 std::vector<std::string>& warnings);

}  // namespace warpgauge
