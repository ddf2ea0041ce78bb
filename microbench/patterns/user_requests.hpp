// The user's patterns, as the worker was given them.
#pragma once

#include <warpgauge/access.hpp>

#include "hardware/banks.hpp"
#include "harness/target.hpp"

namespace warpgauge {

struct UserRequest {
  unsigned number;  // its place among all of them
  WarpRequest request;
};
std::vector<UserRequest> user_requests(const Target& target, WarpAccess::Space space);

// A request as a kernel takes it.
struct LaneOffsets {
  std::uint64_t bytes[WarpRequest::kLanes];  // NOLINT(modernize-avoid-c-arrays)
  unsigned active;                           // a bit for each lane
  unsigned zero;                             // which the compiler cannot know
};
LaneOffsets offsets_of(const WarpRequest& request);

// How a request repeats over global memory. It moves on by `step_bytes` down a column, and where it
// has wide gaps, further columns lie in them.
struct Repeats {
  static constexpr std::uint64_t kColumnBytes = 256;

  std::uint64_t step_bytes;
  std::uint64_t span_bytes;  // from 0 to the end of one request
  std::uint64_t line_bytes;  // that each repeat adds
  unsigned most_columns;
};
Repeats repeats_of(const WarpRequest& request);

}  // namespace warpgauge
