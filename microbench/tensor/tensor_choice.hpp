// Which tensor instructions a GPU and its loaded code have, and how far they are trusted.
#pragma once

#include "hardware/architecture.hpp"
#include "harness/case.hpp"
#include "harness/require.hpp"
#include "tensor/tensor_problem.hpp"

namespace warpgauge {

// Whether `instruction`, from this code, is known to be the GPU's fastest for the type. It is not
// where the GPU has wgmma or tcgen05, where the code is older than the GPU, or on an unknown GPU.
inline bool is_fastest(Option instruction, const NumberFormat& format, unsigned architecture,
                       const LoadedCode& code) {
  if (code.architecture / 10 != architecture / 10) return false;
  const auto fastest = architecture_of(architecture).fastest_tensor;
  if (instruction != tensor::kInstruction("mma") || fastest == Architecture::mma_sync) return true;
  return format.type == kFp64.type && fastest != Architecture::unknown;
}

inline bool has_tcgen05(unsigned architecture) {
  return architecture_of(architecture).fastest_tensor == Architecture::tcgen05;
}

inline void require_blackwell_code(const Target& target) {
  if (target.code.blackwell) return;
  if (target.architecture < 100) throw lacking("this needs a Blackwell GPU");
  if (architecture_of(target.architecture).per_cycle.fp32 == 0)
    throw skipped("warpgauge does not know this GPU's own tensor instructions");
  throw skipped("the loaded code lacks Blackwell's instructions; build for sm_" +
                std::to_string(target.architecture) + 'a');
}

}  // namespace warpgauge
