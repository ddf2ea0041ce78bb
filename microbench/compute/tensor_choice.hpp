#pragma once

#include <string_view>

#include "compute/tensor_problem.hpp"
#include "harness/loaded_code.hpp"

namespace warpgauge {

// Whether `instruction`, from this code, is known to be the GPU's fastest for the type. It is not
// where the GPU has wgmma or tcgen05, where the code is older than the GPU, or on an unknown GPU.
inline bool is_fastest(std::string_view instruction, const NumberFormat& format,
                       unsigned architecture, const LoadedCode& code) {
  const unsigned generation = architecture / 10;
  if (code.architecture / 10 != generation) return false;
  if (instruction == "wgmma" || generation <= 8 || generation == 12) return true;
  return format.bytes == kFp64.bytes && generation <= 10;
}

}  // namespace warpgauge
