#pragma once

#include "profile/profile.hpp"
#include "samples/recording.hpp"

namespace warpgauge {

// A pure function of the samples.
Profile fit_profile(const Recording& recording);

}  // namespace warpgauge
