// What a workload's accesses ask of each level of memory.
#pragma once

#include "model/kernel_cost.hpp"

namespace warpgauge {

// Each time is for one launch, with the whole GPU at that level's measured rate.
struct Traffic {
  double l1_us = 0;  // L1 and shared memory, which are one pipe
  double l2_us = 0;
  double l2_hits_us = 0;  // for repeated reads, which do not go on to DRAM
  double dram_us = 0;
  double atomics_us = 0;
  double shared_requests = 0;  // by warps, here and below
  double global_requests = 0;
  double loads = 0;  // from global memory, and not by TMA
  // Requests that a warp may wait for: all, those that pass L1, and those that pass L2.
  double awaitable = 0, past_l1 = 0, past_l2 = 0;
  double l2_read_bytes = 0;  // which each SM's own link to L2 must carry too
  double footprint_bytes = 0;
  MovedBytes moved{};
};

Traffic traffic_of(const Constants& gpu, const Workload& work, const Occupancy& occupancy,
                   std::vector<std::string>& warnings);

}  // namespace warpgauge
