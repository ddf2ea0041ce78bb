#pragma once

#include <string>

#include "fit/findings.hpp"

namespace warpgauge {

// Work a second from work a cycle. Each sample is scaled by its own clock: a median rate at
// another sample's clock can be one that the hardware never reached. Nothing without clocks.
std::optional<Estimate> per_second(const Series& per_cycle);

// Sets the key to that on every SM, times `scale`.
void set_whole_gpu_rate(const std::string& key, const Series& per_cycle, double scale,
                        const Evidence& evidence, Findings& findings);

}  // namespace warpgauge
