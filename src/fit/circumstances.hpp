// What a profile says of the run itself, beside its figures.
#pragma once

#include "hardware/device.hpp"
#include "samples/recording.hpp"

namespace warpgauge {

// The profile's "run": the header's, with faults and the ranges of telemetry.
Json sum_up_run(const Recording& recording);

std::vector<std::string> warnings_of(const Recording& recording, const Device& gpu);

}  // namespace warpgauge
