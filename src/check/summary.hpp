// One run on one screen.
#pragma once

#include "check/judge.hpp"

namespace warpgauge {

// `node` is not empty. Like GPUs are shown as their medians, and the verdict names one that falls
// short. `peers` are the run's other GPUs, which may answer for a bad pair.
std::string render_summary(const std::vector<Profile>& node, const std::vector<Profile>& peers,
                           bool colour);

}  // namespace warpgauge
