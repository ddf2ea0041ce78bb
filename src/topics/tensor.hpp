// The tensor cores.
#pragma once

#include "topics/topic.hpp"

// clang-format off
namespace warpgauge::tensor {

inline Topic topic;
inline constexpr Choice kType{"type", "fp64", "tf32", "fp16", "bf16", "fp8", "int8", "mxfp8", "fp6", "fp4"};
inline constexpr Choice kInstruction{"instruction", "mma", "wgmma", "tcgen05"}, kData{"data", "random", "zeros"}, kAccess{"access", "read", "write"};
inline constexpr Param<bool> kSparse{"sparse"};
inline constexpr Param<bool> kFastest{"fastest"};        // known to be the GPU's fastest instruction for the type
inline constexpr Param<bool> kOlderShape{"older_shape"};  // than code built for this GPU would use
inline constexpr Param kM{"m"}, kN{"n"}, kK{"k"};
inline constexpr Param kAlgorithm{"algorithm"}, kLibraryVersion{"library_version"};  // its place among cuBLASLt's proposals; 130000 for 13.0.0

inline constexpr Probe kChains{"tensor.latency", "tensor/1", "cycles", Reach::local, Effort::normal, {kType, kInstruction, kSparse}, "dependent mma.sync and wgmma instructions"};
inline constexpr Probe kBurst{"tensor.burst", "tensor/1", "op/cycle", Reach::local, Effort::quick, {kType, kInstruction, kSparse, kData}, "a millisecond of each tensor instruction, on random data and zeros"};
inline constexpr Probe kSustained{"tensor.sustained", "tensor/2", "op/cycle", Reach::local, Effort::normal, {kType, kInstruction, kSparse}, "two seconds of BF16, or of each type with --full"};
inline constexpr Probe kLibrary{"tensor.library", "cublaslt/1", "Top/s", Reach::local, Effort::quick, {kType}, "cuBLASLt's best product, where the other probes may fall short or with --full"};

// Blackwell's instructions have probes of their own, so that a crash in one costs no other figure.
inline constexpr Probe kBlackwellChains{"tensor.blackwell_latency", "tensor/1", "cycles", Reach::local, Effort::normal, {kType, kInstruction, kSparse}, "dependent tcgen05 and block-scaled mma.sync instructions", /*unproven=*/true};
inline constexpr Probe kBlackwellBurst{"tensor.blackwell_burst", "tensor/1", "op/cycle", Reach::local, Effort::quick, {kType, kInstruction, kSparse, kData}, "a millisecond of each of those", /*unproven=*/true};
inline constexpr Probe kBlackwellSustained{"tensor.blackwell_sustained", "tensor/2", "op/cycle", Reach::local, Effort::normal, {kType, kInstruction, kSparse}, "two seconds of them", /*unproven=*/true};
inline constexpr Probe kMemory{"tensor.blackwell_memory", "tensor-memory/1", "B/cycle", Reach::local, Effort::normal, {kAccess}, "tcgen05.ld and tcgen05.st between registers and tensor memory", /*unproven=*/true};

struct Type {
  Option type;
  std::string name;  // "tensor.bf16"
  const FigureInfo &rate, &per_cycle, &zeros_rate, &sustained_rate, &sustained_clock, &sustained_power, &mma_rate, &mma_per_cycle, &mma_latency;
  // Each is null for a type that has no such instruction or product.
  const FigureInfo *wgmma_latency, *sparse_rate, *sparse_per_cycle, *tcgen05_latency, *library_rate;
};

// Which instructions multiply a type.
enum class Paths { mma_alone, all, blackwell_alone };

inline Type type(Option of, Paths paths = Paths::all) {
  const std::string name = std::string("tensor.") + of.word;
  const bool is_integer = of == kType("int8");
  const bool in_wgmma = paths == Paths::all;
  const bool is_new = paths == Paths::blackwell_alone;
  const Probe& chains = is_new ? kBlackwellChains : kChains;
  const Probe& burst = is_new ? kBlackwellBurst : kBurst;
  const Probe& sustained = is_new ? kBlackwellSustained : kSustained;
  const char* suffix = is_integer ? "top_s" : "tflop_s";
  const char* unit = is_integer ? "TOP/s" : "TFLOP/s";
  const auto rate = [&](const char* variant, const Probe& probe, const char* definition) -> auto& {
    return topic.add(name + variant + suffix, {unit, Origin::derived, Better::higher}, probe, definition);
  };
  const auto per_cycle = [&](const char* variant) -> auto& {
    return topic.add(name + variant + (is_integer ? "op_per_cycle" : "flop_per_cycle"), {is_integer ? "op/cycle" : "FLOP/cycle", Origin::measured, Better::higher}, burst, "the same on the median SM");
  };
  const auto latency = [&](const Probe& probe, Option instruction, const char* definition) -> auto& {
    return topic.add(name + '.' + instruction.word + "_latency_cycles", kLatency, direct(probe, {of, kSparse(false), instruction}), definition);
  };
  return {of, name, rate(".", burst, "a millisecond of the fastest dense instruction, on random data"), per_cycle("."),
          rate(".zeros_", burst, "the same on zeros, which draw less power"),
          rate(".sustained_", sustained, "the mean over a second that follows a second of heating, on random data"),
          topic.add(name + ".sustained_clock_mhz", kClock, sustained, "the SM clock in that time"),
          topic.add(name + ".sustained_power_w", {"W", Origin::queried, Better::same}, sustained, "the board's power as NVML gives it at that time's end"),
          rate(".mma_", burst, "a burst of dense mma.sync"), per_cycle(".mma_"),
          latency(chains, kInstruction("mma"), "a dense mma.sync that needs the one before"),
          in_wgmma ? &latency(kChains, kInstruction("wgmma"), "one dense wgmma of 64 by 128, and the wait for it") : nullptr,
          in_wgmma ? &rate(".sparse_", kBurst, "a burst with A half zeros in a fixed pattern, counting the zeros") : nullptr,
          in_wgmma ? &per_cycle(".sparse_") : nullptr,
          in_wgmma || is_new ? &latency(kBlackwellChains, kInstruction("tcgen05"), "one dense tcgen05.mma of 128 by 256, and the wait for it") : nullptr,
          of == kType("fp6") ? nullptr : &topic.add(name + ".library_" + suffix, {unit, Origin::measured, Better::higher}, direct(kLibrary, {of}), "cuBLASLt's fastest dense product after a rest, on random data")};
}

inline const Type kFp64 = type(kType("fp64"), Paths::mma_alone);
inline const Type kTf32 = type(kType("tf32")), kFp16 = type(kType("fp16")), kBf16 = type(kType("bf16")), kFp8 = type(kType("fp8")), kInt8 = type(kType("int8"));
inline const Type kMxfp8 = type(kType("mxfp8"), Paths::blackwell_alone), kFp6 = type(kType("fp6"), Paths::blackwell_alone), kFp4 = type(kType("fp4"), Paths::blackwell_alone);
inline constexpr std::array kTypes{&kFp64, &kTf32, &kFp16, &kBf16, &kFp8, &kInt8, &kMxfp8, &kFp6, &kFp4};

inline const FigureInfo& kMemoryRead = topic.add("tensor.memory.read_bytes_per_cycle", kSmRate, direct(kMemory, {kAccess("read")}), "tensor memory to registers, on the median SM");
inline const FigureInfo& kMemoryWrite = topic.add("tensor.memory.write_bytes_per_cycle", kSmRate, direct(kMemory, {kAccess("write")}), "registers to tensor memory");

}  // namespace warpgauge::tensor
