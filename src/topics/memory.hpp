// Latency and bandwidth at each level of memory, bank conflicts and coalescing.
#pragma once

#include "topics/topic.hpp"

// clang-format off
namespace warpgauge::memory {

inline Topic topic;
inline constexpr Choice kOp{"op", "read", "write", "copy", "memcpy", "load", "store"}, kRole{"role", "sweep", "peak"}, kPattern{"pattern", "strided", "random"};
inline constexpr Param kWidth{"width_bytes"}, kStride{"stride_bytes"}, kOffset{"offset_bytes"}, kElementStride{"stride"}, kRunBytes{"run_bytes"}, kRuns{"runs"}, kCarveoutPercent{"carveout_percent"}, kLoadsInTile{"unroll"};
inline constexpr std::array kStreamOps{kOp("read"), kOp("write"), kOp("copy")};

// Below this many times the size of L2, a footprint says nothing sure about DRAM.
inline constexpr unsigned kDramFootprintOverL2 = 4;

inline constexpr Probe kRegisterChain{"latency.register", "fma-chain/1", "cycles", Reach::local, Effort::quick, {}, "a chain of dependent FP32 FMAs"};
inline constexpr Probe kSharedChase{"latency.shared", "chase/1", "cycles", Reach::local, Effort::quick, {}, "a pointer chase in shared memory"};
inline constexpr Probe kGlobalChase{"latency.global", "chase/1", "cycles", Reach::local, Effort::quick, {kFootprint}, "a pointer chase over footprints from L1 to DRAM"};
inline constexpr Probe kSectorChase{"latency.sector", "chase/1", "cycles", Reach::local, Effort::normal, {kStride}, "a chase at short strides: what one L1 miss brings in"};
inline constexpr Probe kLineChase{"latency.line", "chase/1", "cycles", Reach::local, Effort::normal, {kRunBytes, kRuns}, "a chase over scattered runs: what one L1 tag covers"};
inline constexpr Probe kSharedStreams{"bandwidth.shared", "stream/1", "B/cycle", Reach::local, Effort::quick, {kOp, kRole}, "read, write and copy in shared memory"};
inline constexpr Probe kL1Streams{"bandwidth.l1", "stream/2", "B/cycle", Reach::local, Effort::quick, {kOp, kRole}, "read, write and copy at footprints that L1 holds"};
inline constexpr Probe kL2Streams{"bandwidth.l2", "stream/1", "GB/s", Reach::local, Effort::quick, {kOp, kRole}, "read, write and copy at footprints that L2 holds"};
inline constexpr Probe kDramStreams{"bandwidth.dram", "stream/1", "GB/s", Reach::local, Effort::quick, {kOp, kRole}, "read, write and copy beyond L2, and cudaMemcpy"};
inline constexpr Probe kBankLatency{"banks.latency", "banks/1", "cycles", Reach::local, Effort::normal, {kOp, kWidth, kElementStride}, "shared-memory latency by stride and width"};
inline constexpr Probe kBankThroughput{"banks.throughput", "banks/1", "cycles", Reach::local, Effort::normal, {kOp, kWidth, kElementStride}, "shared-memory cycles per request by stride and width"};
inline constexpr Probe kL1Gathers{"coalescing.l1", "gather/1", "GB/s", Reach::local, Effort::normal, {kPattern, kWidth}, "useful rate by stride, offset and width, in L1"};
inline constexpr Probe kL2Gathers{"coalescing.l2", "gather/2", "GB/s", Reach::local, Effort::normal, {kPattern, kWidth}, "useful rate by stride, offset and width, in L2"};
inline constexpr Probe kDramGathers{"coalescing.dram", "gather/1", "GB/s", Reach::local, Effort::normal, {kPattern, kWidth}, "useful rate by stride, offset and width, in DRAM"};
inline constexpr Probe kScatter{"coalescing.stores", "scatter/1", "Gop/s", Reach::local, Effort::normal, {}, "4-byte stores to L2, each lane's to another line"};

inline Source peak(const Probe& probe, Option op) { return direct(probe, {op, kRole("peak")}); }

inline const auto& kRegisterLatency = topic.add("register.latency_cycles", kLatency, direct(kRegisterChain), "one FP32 FMA that needs the one before");
inline const auto& kSharedLatency = topic.add("shared.latency_cycles", kLatency, direct(kSharedChase), "a dependent 4-byte load from shared memory");
inline const auto& kSharedRead = topic.add("shared.read_bytes_per_cycle", kSmRate, peak(kSharedStreams, kOp("read")), "conflict-free 16-byte loads on one SM");
inline const auto& kSharedWrite = topic.add("shared.write_bytes_per_cycle", kSmRate, peak(kSharedStreams, kOp("write")), "conflict-free 16-byte stores on one SM");
inline const auto& kSharedCopy = topic.add("shared.copy_bytes_per_cycle", kSmRate, peak(kSharedStreams, kOp("copy")), "bytes read plus bytes written on one SM");
inline const auto& kBanks = topic.add("shared.banks", kFittedCount, kBankThroughput, "banks of shared memory");
inline const auto& kBankWidth = topic.add("shared.bank_width_bytes", kGranule, kBankThroughput, "bytes that a bank serves at once");
inline const auto& kCyclesPerWay = topic.add("shared.cycles_per_way", kFittedCycles, kBankThroughput, "how long each conflict way keeps shared memory busy");
inline const auto& kConflictPenalty = topic.add("shared.conflict_penalty_cycles", kFittedCycles, kBankLatency, "latency that each extra conflict way adds to a 4-byte load");
inline const auto& kAllSharedRead = topic.add("shared.read_gb_s", {"GB/s", Origin::derived, Better::higher}, kSharedStreams, "shared.read_bytes_per_cycle on every SM, at its clock");

inline const auto& kL1Latency = topic.add("l1.latency_cycles", kFittedCycles, kGlobalChase, "a dependent load that hits L1");
inline const auto& kL1Capacity = topic.add("l1.capacity_bytes", kCapacity, kGlobalChase, "L1's capacity with the shared-memory carve-out at 0");
inline const auto& kL1Line = topic.add("l1.line_bytes", kGranule, kLineChase, "bytes that one L1 tag covers");
inline const auto& kL1Sector = topic.add("l1.sector_bytes", kGranule, kSectorChase, "bytes that one L1 miss brings in");
inline const auto& kL1Read = topic.add("l1.read_bytes_per_cycle", kSmRate, peak(kL1Streams, kOp("read")), "16-byte loads that hit L1, on one SM");
inline const auto& kL1Write = topic.add("l1.write_bytes_per_cycle", kSmRate, peak(kL1Streams, kOp("write")), "stores through L1 from one SM, while all SMs store");
inline const auto& kL1Copy = topic.add("l1.copy_bytes_per_cycle", kSmRate, peak(kL1Streams, kOp("copy")), "bytes read from L1 plus bytes written through it, on one SM");
inline const auto& kAllL1Read = topic.add("l1.read_gb_s", {"GB/s", Origin::derived, Better::higher}, kL1Streams, "l1.read_bytes_per_cycle on every SM, at its clock");

inline const auto& kL2NearLatency = topic.add("l2.near_latency_cycles", kFittedCycles, kGlobalChase, "a dependent load that hits the median SM's own part of L2");
inline const auto& kL2FarLatency = topic.add("l2.far_latency_cycles", kFittedCycles, kGlobalChase, "the same at a footprint that needs all of L2");
inline const auto& kL2NearCapacity = topic.add("l2.near_capacity_bytes", kCapacity, kGlobalChase, "the footprint that an SM reaches at the near latency");
inline const auto& kL2Capacity = topic.add("l2.capacity_bytes", kCapacity, kGlobalChase, "the footprint that all of L2 holds");
inline const auto& kL2Sector = topic.add("l2.sector_bytes", kGranule, kL2Gathers, "the least that L2 sends to an SM");
inline const auto& kL2Read = topic.add("l2.read_gb_s", kRate, peak(kL2Streams, kOp("read")), "reads from L2 with L1 bypassed and no line shared between blocks");
inline const auto& kL2Write = topic.add("l2.write_gb_s", kRate, peak(kL2Streams, kOp("write")), "writes that stay in L2");
inline const auto& kL2Copy = topic.add("l2.copy_gb_s", kRate, peak(kL2Streams, kOp("copy")), "bytes read plus bytes written, within L2");
inline const auto& kScatteredWrites = topic.add("l2.scattered_write_gop_s", kOperationRate, direct(kScatter), "4-byte stores that stay in L2, each lane's to another line");

inline const auto& kDramLatency = topic.add("dram.latency_cycles", kFittedCycles, kGlobalChase, "a dependent load from the median SM, at 4 times L2's size or more");
inline const auto& kDramFetch = topic.add("dram.fetch_bytes", kGranule, kDramGathers, "the least that is fetched from DRAM");
inline const auto& kPinRate = topic.add("dram.pin_rate_gb_s", {"GB/s", Origin::queried, Better::higher}, {}, "twice the highest memory clock, times the bus width");
inline const auto& kDramRead = topic.add("dram.read_gb_s", kRate, peak(kDramStreams, kOp("read")), "a kernel's reads of random data");
inline const auto& kDramWrite = topic.add("dram.write_gb_s", kRate, peak(kDramStreams, kOp("write")), "a kernel's writes of random data");
inline const auto& kDramCopy = topic.add("dram.copy_gb_s", kRate, peak(kDramStreams, kOp("copy")), "bytes read plus bytes written by a kernel");
inline const auto& kDramMemcpy = topic.add("dram.memcpy_gb_s", kRate, peak(kDramStreams, kOp("memcpy")), "bytes read plus bytes written by cudaMemcpy");

// One level's patterns: their table, and the efficiency of four.
struct Coalescing {
  Table table;
  const FigureInfo &stride2, &stride8, &misaligned, &random;
  static constexpr Param<> kShare{"efficiency"}, kSectorShare{"sector_efficiency"}, kMovedRate{"moved_gb_s"};
};

inline Coalescing coalescing(std::string_view prefix, const Probe& probe, const char* level) {
  const auto add = [&](const std::string& name, const std::string& pattern) -> auto& {
    return topic.add(std::string(prefix) + '.' + name + "_efficiency", kEfficiency, probe, "useful rate of 4-byte loads " + pattern + " over that of contiguous ones, in " + level);
  };
  return {{probe, {"coalescing", probe.name.substr(probe.name.find('.') + 1)}},
          add("stride2", "at every second element"), add("stride8", "at every eighth element"), add("misaligned", "one element off a line"), add("random", "at random")};
}
inline const Coalescing kDramCoalescing = coalescing("coalescing", kDramGathers, "DRAM");
inline const Coalescing kL2Coalescing = coalescing(kL2Gathers.name, kL2Gathers, "L2");
inline const Coalescing kL1Coalescing = coalescing(kL1Gathers.name, kL1Gathers, "L1");

inline const auto& kSmClock = topic.add("sm.clock_mhz", kClock, kRegisterChain, "the SM clock under light load: cycles over the GPU's own nanoseconds");

inline constexpr CurveTable kLatencyCurve{{kGlobalChase, {"latency"}, "points"}, kFootprint, Param<>{"cycles"}};
inline constexpr struct LevelTable : Table { Param<> latency{"latency"}, capacity{"capacity_bytes"}; } kLevels{{kGlobalChase, {"latency"}, "levels"}};
inline constexpr struct BankTable : Table { Param<> measured_degree{"measured_degree"}, model_degree{"model_degree"}; } kBankTable{{kBankThroughput, {"banks", "throughput"}}};

// One operation's rate against footprint.
inline CurveTable sweep_of(const Probe& streams, Option op) {
  return {{streams, {"bandwidth", streams.name.substr(streams.name.find('.') + 1), op.word}}, kFootprint, Param<>{streams.unit == kRate.unit ? "gb_s" : "bytes_per_cycle"}};
}

}  // namespace warpgauge::memory
