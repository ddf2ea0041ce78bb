// The instructions and number types that have metrics, and how their keys are spelt.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace warpgauge {

struct InstructionType {
  const char* name;
  const char* description;
};

inline constexpr auto kFloatTypes = std::to_array<InstructionType>({
    {"fp64", "FP64 FMA"},
    {"fp32", "FP32 FMA"},
    {"fp16", "FP16 pair FMA"},
    {"bf16", "BF16 pair FMA"},
});

inline constexpr auto kOtherInstructions = std::to_array<InstructionType>({
    {"int32_add", "32-bit add"},
    {"int32_mad", "32-bit multiply-add"},
    {"exp2", "approximate base-2 exponential"},
    {"rsqrt", "approximate reciprocal square root"},
    {"sin", "approximate sine, with its scaling"},
    {"fp32_div", "IEEE FP32 division"},
    {"fp64_div", "IEEE FP64 division"},
    {"int32_div", "unsigned 32-bit division"},
    {"float_to_int", "conversion from FP32 to a 32-bit integer"},
    {"int_to_float", "conversion from a 32-bit integer to FP32"},
    {"shuffle", "32-bit warp shuffle"},
});

struct TensorType {
  const char* name;
  bool has_sparse_and_wgmma = true;
  bool integer = false;

  [[nodiscard]] std::string key(const std::string& tail) const {
    return std::string("tensor.") + name + '.' + tail;
  }
  [[nodiscard]] std::string rate_key(const std::string& variant = "") const {
    return key(variant + (integer ? "top_s" : "tflop_s"));
  }
  [[nodiscard]] std::string cycle_key(const std::string& variant = "") const {
    return key(variant + (integer ? "op_per_cycle" : "flop_per_cycle"));
  }
  [[nodiscard]] std::string_view rate_unit() const { return integer ? "TOP/s" : "TFLOP/s"; }
  [[nodiscard]] std::string_view cycle_unit() const { return integer ? "op/cycle" : "FLOP/cycle"; }
};

inline constexpr auto kTensorTypes = std::to_array<TensorType>(
    {{"fp64", false}, {"tf32"}, {"fp16"}, {"bf16"}, {"fp8"}, {"int8", true, true}});

inline constexpr auto kRooflineLevels = std::to_array<std::string_view>({"l1", "l2", "dram"});

// A flat part of the roofline.
struct Ceiling {
  std::string name;
  std::string key;
  std::string_view probe;
  bool integer;

  [[nodiscard]] std::string ridge_key(std::string_view level) const {
    return "roofline." + name + '.' + std::string(level) +
           (integer ? "_op_per_byte" : "_flop_per_byte");
  }
};

inline std::vector<Ceiling> compute_ceilings() {
  std::vector<Ceiling> all;
  all.reserve(kFloatTypes.size() + kTensorTypes.size());
  for (const InstructionType& type : kFloatTypes) {
    all.push_back(
        {type.name, std::string(type.name) + ".tflop_s", "instruction.throughput", false});
  }
  for (const TensorType& type : kTensorTypes) {
    all.push_back(
        {std::string("tensor.") + type.name, type.rate_key(), "tensor.burst", type.integer});
  }
  return all;
}

}  // namespace warpgauge
