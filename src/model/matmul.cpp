// A product as tiles of the result. Each SM takes one at a time, and passes over the sum in stages.
#include <bit>
#include <cmath>

#include "model/tiled.hpp"

namespace warpgauge {
namespace {

struct Product {
  const Pipeline& pipeline;
  const Multiplier& unit;
  const Operator& op;
  const OperandType& type;
  double memory_us;

  [[nodiscard]] double sum_bytes() const { return std::max(4.0, type.bytes); }

  // The multiplier's own time in a stage.
  [[nodiscard]] double busy_us(double rows, double columns) const {
    const double depth = Pipeline::kRowBytes / type.bytes;
    const double time = 2 * rows * columns * depth / unit.flop_per_us;
    if (unit.is_tensor) return time;
    // FMAs stop while their operands are loaded. Each of 256 threads has a square of the tile, and
    // two lanes share each load.
    constexpr double kThreads = 256;
    const double side = std::sqrt(rows * columns / kThreads);
    return time + (kThreads * side * Pipeline::kRowBytes / pipeline.shared_bytes_per_us);
  }

  [[nodiscard]] TiledTime with(int tile_rows, int tile_columns, int splits) const {
    const double rows = tile_rows;
    const double columns = tile_columns;
    const double tiles = batch_of(op) * std::ceil(op.m / rows) * std::ceil(op.n / columns) * splits;
    const double waves = std::ceil(tiles / pipeline.sms);
    const double stages = std::ceil(op.k * type.bytes / Pipeline::kRowBytes / splits);
    const double stage_bytes = (rows + columns) * Pipeline::kRowBytes;
    const double busy = busy_us(rows, columns);
    const double stage = std::max(std::max(busy, unit.latency_us) + pipeline.barrier_us,
                                  pipeline.feed_us(stage_bytes));

    // A result passes through shared memory before the next tile starts, and the last must reach
    // L2.
    const double result_bytes = splits > 1 ? sum_bytes() : type.result_bytes;
    const double epilogue = pipeline.feed_us(rows * columns * result_bytes);
    const double written = batch_of(op) * op.m * op.n * result_bytes * splits;
    const double last_wave = std::min(written, pipeline.sms * rows * columns * result_bytes);
    const double on_sm = waves * ((stages * (stage + (busy * unit.slowdown))) + epilogue);

    const double operands = batch_of(op) * (op.m + op.n) * op.k * type.bytes;
    const double read = std::max(
        operands, batch_of(op) * op.k * type.bytes *
                      ((op.m * std::ceil(op.n / columns)) + (op.n * std::ceil(op.m / rows))) /
                      Pipeline::kBlocksPerLoad);
    const double in_l2 =
        std::max(read / pipeline.l2_read_bytes_per_us, written / pipeline.l2_write_bytes_per_us);
    const double loop = std::max(on_sm + (last_wave / pipeline.l2_write_bytes_per_us), in_l2);
    return {pipeline.fill_us + pipeline.together({loop, memory_us}) + pipeline.drain_us +
                pipeline.merge_us(splits, written / splits),
            read + written,
            {tile_rows, tile_columns, splits, waves}};
  }
};

}  // namespace

TiledTime matmul_time(const Pipeline& pipeline, const Multiplier& unit, const Operator& op,
                      double memory_us) {
  const Product product{pipeline, unit, op, operand_type(op.type), memory_us};
  TiledTime best;
  // An instruction has 64 rows, and any multiple of 8 columns. The product may be transposed.
  for (int side = 64; side <= 256; side += 64) {
    for (int other = 8; other <= 256; other += 8) {
      const bool is_built =
          unit.is_async || std::has_single_bit(static_cast<unsigned>(side * other));
      if (!is_built || side * other * product.sum_bytes() > pipeline.accumulator_bytes) continue;
      for (const int splits : kSplits) {
        best.consider(product.with(side, other, splits));
        best.consider(product.with(other, side, splits));
      }
    }
  }
  return best;
}

}  // namespace warpgauge
