// Latency hiding, resident blocks, register spills and the tail wave.
#pragma once

#include "topics/topic.hpp"

// clang-format off
namespace warpgauge::occupancy {

inline Topic topic;
inline constexpr Param kBytesInFlight{"bytes_in_flight"}, kBytesPerThread{"bytes_per_thread"}, kLoad{"load_gb_s"}, kWaveBlocks{"wave_blocks"};
inline constexpr Param kRegisters{"registers"}, kCalculated{"calculated"}, kLocalBytes{"local_bytes"}, kLiveValues{"live"};

inline constexpr Probe kInFlight{"occupancy.bandwidth", "in-flight/1", "GB/s", Reach::local, Effort::normal, {kBytesInFlight}, "DRAM reads by resident warps and bytes in flight"};
inline constexpr Probe kLoadedChase{"occupancy.latency", "chase/1", "cycles", Reach::local, Effort::normal, {kLoad}, "a pointer chase in DRAM while the other SMs read"};
inline constexpr Probe kCensus{"occupancy.resident", "census/1", "count", Reach::local, Effort::normal, {kThreads, kRegisters, kCalculated}, "blocks seen on an SM at once, by size, registers and shared memory"};
inline constexpr Probe kSpills{"occupancy.spill", "spill/1", "cycles", Reach::local, Effort::normal, {kRegisters, kLocalBytes}, "one loop with ever fewer registers"};
inline constexpr Probe kWaves{"occupancy.tail", "tail/1", "us", Reach::local, Effort::normal, {kBlocks, kWaveBlocks}, "a kernel's time by blocks, around whole waves"};

inline const auto& kResidentBlocks = topic.add("sm.resident_blocks", kCount, kCensus, "the most blocks seen on an SM at once");
inline const auto& kResidentWarps = topic.add("sm.resident_warps", kCount, kCensus, "the most warps seen on an SM at once");
inline const auto& kResidentRegisters = topic.add("sm.resident_registers", kCount, kCensus, "the most registers seen in use on an SM at once");
inline const auto& kLoadedLatency = topic.add("dram.loaded_latency_cycles", kFittedCycles, kLoadedChase, "a dependent load while the other SMs read at 90% of their highest rate");
inline const auto& kRequestLatency = topic.add("occupancy.request_latency_ns", kFittedNs, kInFlight, "bytes in flight over the rate, at light load: a warp's wait for a 16-byte load from DRAM");
inline const auto& kLittleBytes = topic.add("occupancy.little_bytes_per_sm", kBytesNeeded, kInFlight, "Little's law: that latency times the highest rate, for each SM");
inline const auto& kFillBytes = topic.add("occupancy.fill_bytes_per_sm", kBytesNeeded, kInFlight, "bytes that each SM must really have in flight for 95% of the highest rate");
inline const auto& kCalculatorAgreement = topic.add("occupancy.calculator_agreement", kEfficiency, kCensus, "the share of cases in which the toolkit's calculator gave the blocks seen");
inline const auto& kSpillCost = topic.add("occupancy.spill_cycles", kFittedCycles, kSpills, "SM time for each further register that a warp spills and reloads");
inline const auto& kSpillSlowdown = topic.add("occupancy.spill_slowdown", kSlowdown, kSpills, "a loop over 96 values in 64 registers, over the same loop with no spill");
inline const auto& kTailWaveCost = topic.add("occupancy.tail_wave_cost", kSlowdown, kWaves, "what one block beyond a full wave adds, as a share of what a second wave adds");

inline constexpr CurveTable kLittleCurve{{kInFlight, {"occupancy", "little"}, "points"}, Param{"bytes_per_sm"}, Param{"gb_s"}};
inline constexpr CurveTable kLoadedCurve{{kLoadedChase, {"occupancy", "loaded_latency"}}, kLoad, Param{"cycles"}};
inline constexpr CurveTable kSpillCurve{{kSpills, {"occupancy", "spill"}}, kRegisters, Param{"cycles"}};
inline constexpr CurveTable kTailCurve{{kWaves, {"occupancy", "tail"}}, kBlocks, Param{"us"}};

}  // namespace warpgauge::occupancy
