// Each instruction's latency and rate, and the SM's schedulers and lanes.
#pragma once

#include "topics/divergence.hpp"

// clang-format off
namespace warpgauge::compute {

inline Topic topic;
inline constexpr Param<std::string> kOp{"op"};  // the name of an Instruction, or else the same as kPtx
inline constexpr Param<std::string> kPtx{"ptx"}, kSass{"sass"}, kPipe{"pipe"};
inline constexpr Param kChains{"chains"};
inline constexpr Param kResults{"results"};  // that a rate counts for each lane's instruction, if not 1
inline constexpr Param kIssued{"issued"};    // warps' instructions in the first sample; 0 if not known
// A gap's reason begins so where the assembler's message follows.
inline constexpr std::string_view kNotAssembled = "it does not assemble: ";

inline constexpr Probe kOneChain{"instruction.latency", "chain/1", "cycles", Reach::local, Effort::normal, {kOp}, "one dependent chain of each instruction"};
inline constexpr Probe kManyChains{"instruction.throughput", "chain/1", "op/cycle", Reach::local, Effort::quick, {kOp}, "each instruction on every SM at once"};
// A form's samples: its time alone, and then for each pipe's rival the rival's alone and that of both.
// The rivals follow, in that order, as cases with kPipe.
inline constexpr Probe kPairs{"instruction.pairs", "pairs/1", "cycles", Reach::local, Effort::normal, {kIssued}, "each instruction beside one of each pipe"};
inline constexpr Probe kSurface{"instruction.surface", "chain/1", "op/cycle", Reach::local, Effort::normal, {kChains, kWarps}, "FP32 FMAs by independent chains and warps"};

inline const auto& kWarpSize = topic.add("sm.warp_size", kFittedCount, divergence::kSplits, "the fewest neighbouring threads that can take a path of their own for free");
inline const auto& kSchedulers = topic.add("sm.schedulers", kFittedCount, kSurface, "warp schedulers in an SM");
inline const auto& kFp32Lanes = topic.add("sm.fp32_lanes", kFittedCount, kSurface, "FP32 lanes in an SM");

inline constexpr CurveTable kIssueTable{{kSurface, {"issue"}}, kWarps, Param{"op_per_cycle"}};
inline constexpr struct FormTable : Table {
  Param<std::string> ptx = kPtx, sass = kSass, pipe = kPipe, reason{"reason"};
  Param<> latency{"latency_cycles"}, rate{"op_per_cycle"}, flop_rate{"flop_per_cycle"};
} kForms{{kManyChains, {"instructions"}}};

struct Instruction {
  std::string name;
  const FigureInfo &latency, &per_cycle;
  const FigureInfo* tflop_s = nullptr;  // of an FMA
};

inline Instruction fma(const std::string& name, const std::string& what) {
  return {name, topic.add(name + ".latency_cycles", kLatency, direct(kOneChain, {kOp(name)}), "a dependent " + what),
          topic.add(name + ".flop_per_cycle", {"FLOP/cycle", Origin::measured, Better::higher}, direct(kManyChains, {kOp(name)}, 2), "independent " + what + "s on the median SM, at two FLOP per result"),
          &topic.add(name + ".tflop_s", {"TFLOP/s", Origin::derived, Better::higher}, kManyChains, "that on every SM, at the same sample's clock")};
}

inline Instruction other(const std::string& name, const std::string& what) {
  return {name, topic.add("instruction." + name + ".latency_cycles", kLatency, direct(kOneChain, {kOp(name)}), "a dependent " + what),
          topic.add("instruction." + name + ".op_per_cycle", kSmOperations, direct(kManyChains, {kOp(name)}), "independent ones on the median SM")};
}

inline const Instruction kFp64 = fma("fp64", "FP64 FMA"), kFp32 = fma("fp32", "FP32 FMA"), kFp16 = fma("fp16", "FP16 pair FMA"), kBf16 = fma("bf16", "BF16 pair FMA");
inline const Instruction kInt32Add = other("int32_add", "32-bit add");
inline const Instruction kInt32Mad = other("int32_mad", "32-bit multiply-add");
inline const Instruction kExp2 = other("exp2", "approximate base-2 exponential");
inline const Instruction kRsqrt = other("rsqrt", "approximate reciprocal square root");
inline const Instruction kSin = other("sin", "approximate sine, with its scaling");
inline const Instruction kFp32Div = other("fp32_div", "IEEE FP32 division");
inline const Instruction kFp64Div = other("fp64_div", "IEEE FP64 division");
inline const Instruction kInt32Div = other("int32_div", "unsigned 32-bit division");
inline const Instruction kFloatToInt = other("float_to_int", "conversion from FP32 to a 32-bit integer");
inline const Instruction kIntToFloat = other("int_to_float", "conversion from a 32-bit integer to FP32");
inline const Instruction kShuffle = other("shuffle", "32-bit warp shuffle");
inline constexpr std::array kFmas{&kFp64, &kFp32, &kFp16, &kBf16};

}  // namespace warpgauge::compute
