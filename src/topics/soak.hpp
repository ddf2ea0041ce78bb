// A long load on all GPUs at once, and a test of their memory. They run only with --soak.
#pragma once

#include "topics/telemetry.hpp"
#include "topics/tensor.hpp"

// clang-format off
namespace warpgauge::soak {

inline Topic topic;
inline constexpr Param kAt{"at_s"};  // when a window of the load ended
inline constexpr Param kDramRate{"dram_gb_s"};
inline constexpr Param<std::string> kPattern{"pattern"};

// The member of a run that says how long a soak was asked for.
inline constexpr const char* kAskedSeconds = "soak_seconds";
inline constexpr double kLeastSeconds = 10, kMostSeconds = 48 * 3600;

inline constexpr Probe kLoad{"soak.load", "soak/1", "op/cycle", Reach::local, Effort::normal, {kAt, kDramRate, kFootprint}, "with --soak: verified tensor products and DRAM traffic in turn"};
inline constexpr Probe kMemory{"soak.memory", "march/1", "GB/s", Reach::local, Effort::normal, {kPattern, kFootprint}, "with --soak: patterns over all free memory, while the GPU is hot"};

inline bool is_soak(const Probe* probe) { return probe == &kLoad || probe == &kMemory; }

inline const auto& kSeconds = topic.add("soak.duration_s", {"s", Origin::measured, Better::same}, kLoad, "how long the load ran");
inline const auto& kTensorRate = topic.add("soak.tensor_tflop_s", {"TFLOP/s", Origin::derived, Better::higher}, kLoad, "the products' rate while they run, in the last quarter");
inline const auto& kDram = topic.add("soak.dram_gb_s", kRate, kLoad, "bytes checked and rewritten while that runs, in the last quarter");
inline const auto& kSmClock = topic.add("soak.clock_mhz", kClock, kLoad, "the SM clock under the products, in the last quarter");
inline const auto& kTensorHeld = topic.add("soak.tensor_held_ratio", kEfficiency, kLoad, "the products' rate in the worst five windows, over that in the best five");
inline const auto& kDramHeld = topic.add("soak.dram_held_ratio", kEfficiency, kLoad, "the same for DRAM");
inline const auto& kPower = topic.add("soak.power_w", {"W", Origin::queried, Better::same}, kLoad, "the board's power in the median window");
inline const auto& kAtPowerLimit = topic.add("soak.at_power_limit_ratio", {"ratio", Origin::derived, Better::same}, kLoad, "the share of windows at 95% of the power limit or more");
inline const auto& kTemperature = topic.add("soak.temperature_celsius", {"C", Origin::queried, Better::same}, kLoad, "the highest that the die reached");
inline const auto& kTestedMemory = topic.add("soak.tested_memory_bytes", {"bytes", Origin::measured, Better::same}, kMemory, "the memory that held every pattern");

// A row for each window.
struct Timeline : Table { Param<> at, tensor_rate, dram_rate, sm_mhz, power, temperature; };
inline constexpr Timeline kTimeline{{kLoad, {"soak"}}, kAt, Param{"tensor_tflop_s"}, kDramRate, telemetry::kSmMhz, telemetry::kPower, telemetry::kTemperature};

}  // namespace warpgauge::soak
