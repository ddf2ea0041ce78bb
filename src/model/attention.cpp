// Fused attention. A block keeps a tile of queries and passes over the keys, with two products and
// a softmax in each stage.
#include <cmath>

#include "model/tiled.hpp"
#include "topics/compute.hpp"

namespace warpgauge {
namespace {

constexpr int kKeysInStage = 128;
constexpr int kPrefillRows = 128;
constexpr int kMostDecodeRows = 64;
// Beside its exponential, each score takes a maximum, a scaling, a sum, a conversion, and its part
// in rescaling the result.
constexpr double kInstructionsPerScore = 5;

// A causal mask hides one more column of each row than of the row after it.
double unmasked(double rows, double columns, bool causal) {
  const double masked = causal ? std::min(rows, columns) : 0;
  return (rows * columns) - (masked * (masked - 1) / 2);
}

struct Attention {
  const Pipeline& pipeline;
  const Multiplier& unit;
  const Operator& op;
  const OperandType& type;
  double score_us;
  double memory_us;

  [[nodiscard]] double head_bytes() const {
    return std::ceil(op.head_size * type.bytes / Pipeline::kRowBytes) * Pipeline::kRowBytes;
  }
  [[nodiscard]] double stage_bytes() const { return 2 * kKeysInStage * head_bytes(); }
  [[nodiscard]] double all_stages() const { return std::ceil(op.keys / kKeysInStage); }

  // Two groups of warps take turns at the products and the softmax.
  [[nodiscard]] double stage_us(double rows) const {
    const double scores = rows * kKeysInStage;
    const double busy = 4 * scores * head_bytes() / type.bytes / unit.flop_per_us;
    const double softmax = scores * score_us;
    const double both = unit.is_async ? pipeline.together({busy, softmax}) : busy + softmax;
    return std::max(both, pipeline.feed_us(stage_bytes())) + (busy * unit.slowdown);
  }

  // Its queries must arrive before its first stage, and its results leave after its last.
  [[nodiscard]] double between_tiles_us() const { return pipeline.fill_us + pipeline.drain_us; }

  // The first stage has none before it to overlap with.
  [[nodiscard]] double whole_us(double rows, double on_sm, double l2_bytes) const {
    return pipeline.fill_us + stage_us(rows) +
           pipeline.together(
               {std::max(on_sm, l2_bytes / pipeline.l2_read_bytes_per_us), memory_us}) +
           pipeline.drain_us;
  }

  [[nodiscard]] TiledTime prefill() const {
    const double heads = batch_of(op) * op.heads;
    const double tiles_in_head = std::ceil(op.queries / kPrefillRows);
    const double tiles = heads * tiles_in_head;
    const double waves = std::ceil(tiles / pipeline.sms);
    const double stages = heads * unmasked(tiles_in_head, all_stages(), op.causal);
    const double longest = (all_stages() * stage_us(kPrefillRows)) + between_tiles_us();
    const double mean =
        ((stages * stage_us(kPrefillRows)) + (tiles * between_tiles_us())) / pipeline.sms;
    // Tiles of unequal length go to whichever SM is free, and the longest may start last.
    const double on_sm = std::min(waves * longest, mean + longest);
    const double read = stages * stage_bytes() / Pipeline::kBlocksPerLoad;
    return {whole_us(kPrefillRows, on_sm, read), read, {kPrefillRows, kKeysInStage, 1, waves}};
  }

  // The few queries of all heads that share their keys make one tile, and the keys are split.
  [[nodiscard]] TiledTime decode(int rows, int splits) const {
    const double heads = batch_of(op) * key_heads_of(op);
    const double waves = std::ceil(heads * splits / pipeline.sms);
    // A block's warps have a part of the keys each, and merge their results as the splits do.
    const double on_sm = (waves * std::ceil(all_stages() / splits) * stage_us(rows)) +
                         between_tiles_us() + pipeline.fill_us;
    const double read = heads * 2 * op.keys * op.head_size * type.bytes;
    const double results = batch_of(op) * op.heads * op.queries * op.head_size * 4;
    return {whole_us(rows, on_sm, read) + pipeline.merge_us(splits, results),
            read,
            {rows, kKeysInStage, splits, waves}};
  }
};

}  // namespace

double visible_pairs(const Operator& op) { return unmasked(op.queries, op.keys, op.causal); }

TiledTime attention_time(const Constants& gpu, const Pipeline& pipeline, const Multiplier& unit,
                         const Operator& op, double memory_us) {
  const double score_cycles = (1 / gpu(compute::kExp2.per_cycle)) +
                              (2 * kInstructionsPerScore / gpu(compute::kFp32.per_cycle));
  const Attention attention{
      pipeline, unit, op, operand_type(op.type), gpu.microseconds(score_cycles), memory_us};
  TiledTime best = attention.prefill();
  const double rows = std::ceil(op.queries * op.heads / key_heads_of(op) / 16) * 16;
  if (rows > kMostDecodeRows) return best;
  for (const int splits : kSplits) best.consider(attention.decode(static_cast<int>(rows), splits));
  return best;
}

}  // namespace warpgauge
