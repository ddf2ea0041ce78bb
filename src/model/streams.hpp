// A kernel's global accesses as streams of like requests, and what the caches keep of them.
//
// No share here falls as a count rises, so that more work never takes less time. That is why a
// stream's distance between uses follows from the footprints, and not from how often it is read.
#pragma once

#include "model/requests.hpp"

namespace warpgauge {

struct AccessStream {
  const MemoryAccess* access;
  GlobalRequest request;
  double requests;
  double footprint_bytes;
  // Those of a search's last steps, which stay within what the step before brought in.
  bool stays_in_l1 = false;
  bool stays_in_l2 = false;
};

// The lanes of a warp that work.
double lanes_of(const Constants& gpu, const Workload& work);

// That of an access in order, or with a stride or a pattern.
WarpRequest request_of(const MemoryAccess& access, bool is_global, double lanes);

// A search has one for each step.
std::vector<AccessStream> streams_of(const Constants& gpu, const Workload& work);

// What passes between two uses of one place of `own`: of each stream that comes back to its data,
// as much as `own` covers itself.
double reuse_distance(const AccessStream& own, const std::vector<AccessStream>& all);

// The shares of repeated accesses, at that distance, that a cache does not serve.
double l1_miss_share(const Constants& gpu, double capacity_bytes, double distance_bytes,
                     const AccessStream& stream);
double l2_miss_share(const Constants& gpu, double distance_bytes, const AccessStream& stream);
// The same for data that is passed over in order.
double l2_miss_share(const Constants& gpu, double distance_bytes);

}  // namespace warpgauge
