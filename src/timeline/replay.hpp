// A timeline played again with some of its costs changed. With none changed, it is the same.
#pragma once

#include <optional>

#include "trace/trace.hpp"

namespace warpgauge {

// A copy that is no larger goes into the command stream, pinned or not.
inline constexpr double kInlineCopyBytes = 64 * 1024;

struct ReplayCosts {
  double launch_us;  // of the host, for each call
  double dispatch_us;
  double longest_dispatch_us;
  double gap_us;        // on the GPU, between two that are queued
  double half_trip_us;  // from a call to an idle GPU's start, and from its end to the host
  double sm_count;
  double upload_bytes_per_us;  // from pinned memory
};

struct GraphCosts {
  double host_us;  // for each node, before the first starts
  double gap_us;
  double least_node_us;
};

struct Changes {
  std::optional<GraphCosts> graph{};
  // Each has a time for every work, or none for any. A negative one leaves that work as it is.
  std::vector<double> pinned_us{};
  std::vector<double> batched_us{};  // what it adds to the copy before it
  bool no_waits = false;
  bool no_host_copies = false;
  std::vector<double> scales{};  // of each work's durations
};

struct Replayed {
  double span_us = 0;
  std::size_t changed = 0;  // calls
};

// Orders activities and calls by GPU, and then by issue. They must be in the order of issue.
void order_for_replay(Trace& trace);

Replayed replay(const Trace& trace, const ReplayCosts& costs, const Changes& changes);

}  // namespace warpgauge
