// The samples of a sustained load, from its many short launches.
#pragma once

#include <vector>

#include "harness/case.hpp"

namespace warpgauge {

inline constexpr unsigned kSustainedSamples = 6;

// The launches of `timed` are dealt to the samples in turn, so that each spans the whole time.
// Their work per cycle is steady whatever the clock does, so one that departs from it was
// interrupted, and is left out. Throws Disturbed if most were.
std::vector<Reading> sustained_samples(const std::vector<Reading>& heating,
                                       const std::vector<Reading>& timed);

}  // namespace warpgauge
