#pragma once

#include <string>

#include "samples/recording.hpp"

namespace warpgauge {

// A row for each reading that the fit would use: probe, unit, case, sample, value, sm_mhz, and the
// case's parameters. As CSV, or as one JSON object a line.
std::string sample_rows(const Recording& recording, bool as_json);

}  // namespace warpgauge
