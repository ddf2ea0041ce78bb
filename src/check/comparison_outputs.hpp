// Comparisons, for people and for programs.
#pragma once

#include "check/fleet_comparison.hpp"

namespace warpgauge {

std::string comparison_table(const Comparison& comparison, bool colour = false);
Json json_of(const Comparison& comparison);

// Each figure once, with the GPUs on which it moved.
std::string comparison_table(const std::vector<GpuComparison>& gpus, bool colour);
Json json_of(const std::vector<GpuComparison>& gpus);

}  // namespace warpgauge
