// What a byte and an operation cost in energy.
#pragma once

#include "topics/tensor.hpp"

// clang-format off
namespace warpgauge::energy {

// Healthy cards differ widely in what they leak, so no figure here is better or worse.
inline Topic topic;
// A case has the name of its load, its data, its SMs and, under each load's name, the billions of
// bytes or operations that it did per second.
inline constexpr Param<std::string> kLoad{"load"};
inline constexpr Param kSms{"sms"}, kClockMhz{"clock_mhz"};
inline constexpr Param<bool> kRetaken{"retaken"};  // it stands in place of the first reading
using tensor::kData;

inline constexpr Probe kIdling{"energy.idle", "energy/2", "W", Reach::local, Effort::full, {}, "the board's power with no kernel"};
inline constexpr Probe kLoads{"energy.loads", "energy/2", "W", Reach::local, Effort::full, {kLoad, kData, kSms}, "its power under reads of each level, and FP32 and FP64"};
inline constexpr Probe kTensorLoads{"energy.tensor", "energy/2", "W", Reach::local, Effort::full, {kLoad, kData, kSms}, "its power under each tensor type"};
inline constexpr Probe kMixes{"energy.mixed", "energy/2", "W", Reach::local, Effort::full, {kLoad}, "its power under five mixes of those, to test the constants"};

inline constexpr Table kLoadTable{kLoads, {"energy", "loads"}}, kMixTable{kMixes, {"energy", "mixes"}};

inline const auto& kIdlePower = topic.add("energy.idle_w", {"W", Origin::measured, Better::same}, direct(kIdling), "the board's power with a context and no kernel");

struct Cost {
  std::string load;
  const FigureInfo &random, &zeros;
};

inline Cost cost(const Probe& probe, const std::string& load, bool of_bytes, const std::string& what) {
  const Quantity quantity{of_bytes ? "pJ/B" : "pJ/op", Origin::fitted, Better::same};
  const char* suffix = of_bytes ? "_pj_per_byte" : "_pj_per_op";
  return {load, topic.add("energy." + load + suffix, quantity, probe, "energy above idle for " + what + " on every SM, on random data"),
          topic.add("energy." + load + "_zeros" + suffix, quantity, probe, "the same on zeros")};
}

inline std::string tensor_load(Option type) { return std::string("tensor_") + type.word; }
inline Cost tensor_cost(Option type) { return cost(kTensorLoads, tensor_load(type), false, "the tensor cores, at two operations per multiply-add,"); }

inline const Cost kDram = cost(kLoads, "dram_read", true, "reads from DRAM to registers"), kL2 = cost(kLoads, "l2_read", true, "reads from L2 to registers"),
    kL1 = cost(kLoads, "l1_read", true, "reads that hit L1"), kShared = cost(kLoads, "shared_read", true, "reads of shared memory"),
    kFp32 = cost(kLoads, "fp32", false, "FP32 FMAs, at two operations each,"), kFp64 = cost(kLoads, "fp64", false, "FP64 FMAs, at two operations each,");
inline const std::array kCosts{kDram, kL2, kL1, kShared, kFp32, kFp64,
    tensor_cost(tensor::kType("fp64")), tensor_cost(tensor::kType("tf32")), tensor_cost(tensor::kType("fp16")),
    tensor_cost(tensor::kType("bf16")), tensor_cost(tensor::kType("fp8")), tensor_cost(tensor::kType("int8"))};

inline const auto& kMixError = topic.add("energy.mixed_error", {"ratio", Origin::derived, Better::same}, kMixes, "the largest error of the power that those constants predict for the mixes");

}  // namespace warpgauge::energy
