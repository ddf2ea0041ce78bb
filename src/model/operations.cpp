#include "model/operations.hpp"

#include "base/refuse.hpp"
#include "base/text.hpp"
#include "topics/compute.hpp"

namespace warpgauge {
namespace {

std::vector<OperandType> operand_types() {
  using namespace tensor;
  return {{"fp64", 8, 8, &kFp64}, {"fp32", 4, 4, nullptr},  {"tf32", 4, 4, &kTf32},
          {"fp16", 2, 2, &kFp16}, {"bf16", 2, 2, &kBf16},   {"fp8", 1, 2, &kFp8},
          {"int8", 1, 4, &kInt8}, {"mxfp8", 1, 2, &kMxfp8}, {"fp6", 0.75, 2, &kFp6},
          {"fp4", 0.5, 2, &kFp4}};
}

template <class Type>
const Type& type_named(const std::string& name, const std::vector<Type>& types, const char* of) {
  const auto found = std::ranges::find(types, name, &Type::name);
  if (found != types.end()) return *found;
  refuse("'{:.80}' is no type of {}; these are: {}", name, of,
         joined(collect(types, &Type::name), ", "));
}

std::vector<OperationType> operation_types() {
  using namespace compute;
  const auto on = [](Pipe pipe, const Instruction& instruction, double results = 1) {
    return OperationType{.name = instruction.name,
                         .pipe = pipe,
                         .rate = instruction.per_cycle,
                         .latency = instruction.latency,
                         .per_instruction = results,
                         .is_floating = instruction.tflop_s != nullptr};
  };
  // As Nsight Compute's manual has them: an integer multiply-add takes the FP32 pipe everywhere.
  const auto apart = [](OperationType type, Pipe half_width_pipe) {
    type.half_width_pipe = half_width_pipe;
    return type;
  };
  std::vector all{on(Pipe::fp64, kFp64, 2),
                  on(Pipe::main, kFp32, 2),
                  apart(on(Pipe::main, kFp16, 4), Pipe::fp16),
                  apart(on(Pipe::main, kBf16, 4), Pipe::fp16),
                  apart(on(Pipe::main, kInt32Add), Pipe::integer),
                  on(Pipe::main, kInt32Mad),
                  on(Pipe::special, kExp2),
                  on(Pipe::special, kRsqrt),
                  on(Pipe::special, kSin),
                  on(Pipe::main, kFp32Div),
                  on(Pipe::fp64, kFp64Div),
                  on(Pipe::main, kInt32Div),
                  on(Pipe::special, kFloatToInt),
                  apart(on(Pipe::main, kIntToFloat), Pipe::special),
                  on(Pipe::shuffle, kShuffle)};
  for (const OperandType& operands : operand_types()) {
    const tensor::Type* type = operands.tensor;
    if (type == nullptr) continue;
    const auto add = [&](const char* suffix, const FigureInfo& rate) {
      // 16 by 8 sums over 32 bytes, among 32 lanes.
      all.push_back({.name = type->name + suffix,
                     .pipe = Pipe::tensor,
                     .rate = rate,
                     .latency = type->mma_latency,
                     .per_instruction = 256 / operands.bytes,
                     .tensor = type,
                     .is_mma_sync = &rate == &type->mma_rate,
                     .is_floating = true});
    };
    add("", type->rate);
    add(".mma", type->mma_rate);
    if (type->sparse_rate != nullptr) add(".sparse", *type->sparse_rate);
  }
  return all;
}

}  // namespace

const OperationType& operation_type(const std::string& name) {
  static const auto types = operation_types();
  return type_named(name, types, "operation");
}

const OperandType& operand_type(const std::string& name) {
  static const auto types = operand_types();
  if (name.empty()) refuse("an operator needs the \"type\" of its operands, such as bf16");
  return type_named(name, types, "operand");
}

}  // namespace warpgauge
