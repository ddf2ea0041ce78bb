#pragma once

#include "explain/diagnosis.hpp"

namespace warpgauge {

Json json_of(const Explanation& explanation);
std::string render_explanation(const Explanation& explanation);

}  // namespace warpgauge
