#pragma once

#include <warpgauge/workload.hpp>

#include "base/json.hpp"

namespace warpgauge {

Json json_of(const Prediction& prediction);
std::string render_prediction(const Prediction& prediction);

}  // namespace warpgauge
