// What one launch's counters say, held against a profile's ceilings. What is absent was not
// captured.
#pragma once

#include "capture/counters.hpp"
#include "model/constants.hpp"

namespace warpgauge {

using Shares = std::map<std::string, double>;

struct Achieved {
  std::string type;  // "bf16"
  double rate = 0;   // in the unit of the ceiling: TFLOP/s or TOP/s
  const FigureInfo* ceiling = nullptr;
};

struct Symptoms {
  Number us{};
  double launch_us = 0;  // what a launch costs on the profile's machine

  // The share of the time that each would need at its ceiling: "compute", "dram", "l2", "l1" (with
  // shared memory) and "dispatch"; "memory" for the busiest level, where the capture has no more.
  Shares load{};
  Number floating_point{};  // the part of "compute" that FP32, FP64 or tensors need
  // The parts of "compute": "tensor", "fp32", "fp64", "fp16", "integer", "special" and "issue".
  Shares pipes{};
  std::map<std::string, Achieved> achieved{};  // by pipe
  Number dram_gb_s{};
  Number written_share{};  // of DRAM's bytes
  Number useful_dram{};    // the share of DRAM's bytes that the threads asked for
  Number l1_hit_rate{};
  Number l2_hit_rate{};
  Number ipc{};

  Number blocks{};
  Number occupancy{};
  Number most_occupancy{};
  std::string occupancy_limiter{};  // also "grid", where there are too few blocks

  Number sector_use{};
  Number sectors_per_request{};
  Number conflict_degree{};
  Number lane_use{};
  Shares stalls{};  // of a warp's time, by Nsight Compute's reasons

  // The share of the time that atomics on contended addresses explain. The details page counts no
  // atomics, so there it is inferred.
  double contended_atomics = 0;
  bool counts_atomics = false;
  bool knows_arithmetic = false;  // otherwise "compute" may be the issue of loads and barriers
  bool covers_compute = false;    // even where `load` lacks it: it is then no busier than memory
  bool knows_stalls = false;      // though the details page names only the large ones

  [[nodiscard]] double share(const std::string& unit) const;  // 0 where unknown
  [[nodiscard]] double memory_share() const;
  [[nodiscard]] std::string busy_pipe() const;  // empty where unknown
};

// With `same_gpu` false, loads are shares of the captured GPU's own theoretical peaks.
Symptoms symptoms_of(const Constants& gpu, const CapturedLaunch& launch, bool same_gpu);

// Empty, or how the captured GPU is not the profile's.
std::string gpu_difference(const Constants& profile, const CapturedLaunch& launch);

}  // namespace warpgauge
