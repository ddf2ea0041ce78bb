// A host's link and its pace drift over seconds, so their probes are run in several rounds. A round
// counts once, however alike its own samples are.
#pragma once

#include <vector>

#include "samples/recording.hpp"

namespace warpgauge {

// Each case of several rounds becomes one, with the rounds' medians as its samples. Rounds beside
// another process's copies are left out if there are others.
Recording pool_rounds(Recording recording);

// The device, and the cases of one round, for each round that pooling keeps.
std::vector<Recording> split_rounds(const Recording& recording);

}  // namespace warpgauge
