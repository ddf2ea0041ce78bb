// The kinds of arithmetic that a workload may count.
#pragma once

#include <string>

#include "hardware/architecture.hpp"
#include "topics/tensor.hpp"

namespace warpgauge {

// Types of one pipe take turns; pipes work side by side.
enum class Pipe { main, integer, fp16, fp64, special, shuffle, tensor };

struct OperationType {
  std::string name;
  Pipe pipe;
  const FigureInfo& rate;     // per SM and cycle, or for tensors, the whole GPU's per second
  const FigureInfo& latency;  // of one instruction
  double per_instruction;     // for one thread; for tensors, of the usual mma.sync
  Pipe half_width_pipe = pipe;
  const tensor::Type* tensor = nullptr;
  bool is_mma_sync = false;
  bool is_floating = false;  // or a tensor type: it counts as FLOP

  [[nodiscard]] Pipe pipe_on(const Architecture& architecture) const {
    return architecture.pipes == Architecture::half_width ? half_width_pipe : pipe;
  }
};

// An operator's operands.
struct OperandType {
  std::string name;
  double bytes;
  double result_bytes;         // of a product
  const tensor::Type* tensor;  // null for FP32
};

// Both throw InputError.
const OperationType& operation_type(const std::string& name);
const OperandType& operand_type(const std::string& name);

}  // namespace warpgauge
