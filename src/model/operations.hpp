// The kinds of arithmetic that a workload may count.
#pragma once

#include <string>
#include <vector>

namespace warpgauge {

struct OperationType {
  std::string name;
  std::string pipe;         // types of one pipe take turns; pipes work side by side
  std::string rate_key;     // for each SM and cycle, or for tensors, the whole GPU's a second
  std::string latency_key;  // of one instruction
  double per_instruction;   // for one thread; 0 where an instruction's size varies
};

const std::vector<OperationType>& operation_types();

// Throws InputError.
const OperationType& operation_type(const std::string& name);

}  // namespace warpgauge
