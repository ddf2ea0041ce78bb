// What a workload's accesses ask of each level of memory.
#pragma once

#include <warpgauge/workload.hpp>

#include "model/constants.hpp"

namespace warpgauge {

// Each time is for one launch, with the whole GPU at that level's measured rate.
struct Traffic {
  double l1_us = 0;  // L1 and shared memory, which are one pipe
  double l2_us = 0;
  double dram_us = 0;
  double atomics_us = 0;
  double requests = 0;       // by warps
  double global_loads = 0;   // by threads
  double l2_read_bytes = 0;  // which each SM's own link to L2 must carry too
  double latency_us = 0;     // of a wait for global memory; 0 if nothing is read
};

double dram_us(const Constants& gpu, double read_bytes, double written_bytes);

Traffic traffic_of(const Constants& gpu, const Workload& work, const Occupancy& occupancy,
                   std::vector<std::string>& warnings);

}  // namespace warpgauge
