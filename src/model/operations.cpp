#include "model/operations.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "profile/compute_types.hpp"

namespace warpgauge {
namespace {

std::string pipe_of(const std::string& name) {
  if (name.starts_with("fp64")) return "fp64";
  if (name == "shuffle") return name;
  const bool special = name == "exp2" || name == "rsqrt" || name == "sin" || name == "float_to_int";
  return special ? "special" : "main";
}

}  // namespace

const std::vector<OperationType>& operation_types() {
  static const auto types = [] {
    std::vector<OperationType> all;
    for (const InstructionType& type : kFloatTypes) {
      const std::string name = type.name;
      all.push_back({name, pipe_of(name), name + ".flop_per_cycle", name + ".latency_cycles",
                     name.ends_with("16") ? 4.0 : 2.0});
    }
    for (const InstructionType& type : kOtherInstructions) {
      all.push_back({type.name, pipe_of(type.name),
                     fmt::format("instruction.{}.op_per_cycle", type.name),
                     fmt::format("instruction.{}.latency_cycles", type.name), 1});
    }
    for (const TensorType& type : kTensorTypes) {
      all.push_back({fmt::format("tensor.{}", type.name), "tensor", type.rate_key(),
                     type.key("mma_latency_cycles"), 0});
    }
    return all;
  }();
  return types;
}

const OperationType& operation_type(const std::string& name) {
  std::vector<std::string> names;
  for (const OperationType& type : operation_types()) {
    if (type.name == name) return type;
    names.push_back(type.name);
  }
  throw InputError(
      fmt::format("'{:.80}' is no type of operation; these are: {}", name, joined(names, ", ")));
}

}  // namespace warpgauge
