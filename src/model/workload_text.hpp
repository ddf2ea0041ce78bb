// For CUDA sources, which do without the JSON library.
#pragma once

#include <warpgauge/workload.hpp>

namespace warpgauge {

// One line of JSON.
std::string text_of(const Workload& work);

}  // namespace warpgauge
