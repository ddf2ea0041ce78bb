// What moved between two nodes or fleets, GPU by GPU.
#pragma once

#include "check/comparison.hpp"
#include "profile/roster.hpp"

namespace warpgauge {

struct GpuComparison {
  const ResultFile* gpu;  // the new one, or the old one if it has none
  Comparison comparison;
};

// A GPU is held against its own card, or else against the one that was in its place. A lone old
// profile is the standard for every new one, and two lone hosts are one. Throws InputError.
std::vector<GpuComparison> compare_fleets(const Roster& before, const Roster& after,
                                          const CompareOptions& options);

ExitCode exit_code_of(const std::vector<GpuComparison>& gpus);

}  // namespace warpgauge
