// What a library's matmul and attention are made of. Times are in microseconds, and of one SM.
#pragma once

#include "model/kernel_cost.hpp"
#include "model/operations.hpp"

namespace warpgauge {

// The unit that multiplies a type of operands.
struct Multiplier {
  std::string operation;  // its name in a description
  bool is_tensor;
  bool is_async;       // it takes its operands from shared memory, in any width of tile
  double flop_per_us;  // at the clock of a light load
  double slowdown;     // what the lower clock adds to the time in which it is busy, as a share
  double peak_tflop_s;
  double latency_us;  // of one stage's instructions, and the wait for them
};

Multiplier multiplier_of(const Constants& gpu, const OperandType& type, Duration duration,
                         std::vector<std::string>& warnings);

// A pipeline of tiles from L2 through shared memory, and what surrounds it.
struct Pipeline {
  explicit Pipeline(const Constants& gpu);

  // A stage holds this much of each row: the widest swizzle, and one line of L1.
  static constexpr double kRowBytes = 128;
  // Blocks that run side by side read the same tiles, and a pair gets each in one transfer.
  static constexpr double kBlocksPerLoad = 2;

  double sms;
  double shared_bytes_per_us;
  double l2_read_bytes_per_us, l2_write_bytes_per_us;  // of the whole GPU
  double accumulator_bytes;
  double barrier_us;        // between two stages
  double fill_us;           // parameters, then the first tile
  double drain_us;          // the last store
  double second_kernel_us;  // that adds up the parts of a split sum, without their bytes
  Queueing together;

  // A tile is written to shared memory and read from it.
  [[nodiscard]] double feed_us(double bytes) const { return 2 * bytes / shared_bytes_per_us; }
  [[nodiscard]] double merge_us(double splits, double part_bytes) const;
};

// The ways that libraries cut a sum.
inline constexpr std::array kSplits{1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 64};

// The best of them, as a library's heuristics would find.
struct TiledTime {
  double us = HUGE_VAL;
  double l2_bytes = 0;
  Tiling tiling{};

  void consider(const TiledTime& other) {
    if (other.us < us) *this = other;
  }
};

// `memory_us` is for the operands and the result, once.
TiledTime matmul_time(const Pipeline& pipeline, const Multiplier& unit, const Operator& op,
                      double memory_us);
TiledTime attention_time(const Constants& gpu, const Pipeline& pipeline, const Multiplier& unit,
                         const Operator& op, double memory_us);

// Pairs of a query and a key, in one head. Causal queries are the last of their sequence.
double visible_pairs(const Operator& op);

inline double batch_of(const Operator& op) { return std::max(1.0, op.batch); }
inline double key_heads_of(const Operator& op) {
  return op.key_heads > 0 ? op.key_heads : op.heads;
}

}  // namespace warpgauge
