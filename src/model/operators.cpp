// An operator's floor, from what it must read, write and compute, and a library's time for it.
#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "model/streams.hpp"
#include "model/tiled.hpp"

namespace warpgauge {
namespace {

// In elements.
struct Needs {
  double read;
  double written;
  double flop = 0;  // of products
};

Needs needs_of(const Operator& op) {
  const double batch = batch_of(op);
  if (op.kind == "matmul")
    return {batch * (op.m + op.n) * op.k, batch * op.m * op.n, 2 * batch * op.m * op.n * op.k};
  if (op.kind == "attention") {
    const double queries = batch * op.heads * op.queries * op.head_size;
    return {queries + (2 * batch * key_heads_of(op) * op.keys * op.head_size), queries,
            4 * batch * op.heads * visible_pairs(op) * op.head_size};
  }
  if (op.kind == "elementwise")
    return {op.inputs.value_or(1) * op.elements, op.outputs.value_or(1) * op.elements};
  const double rows = std::max(1.0, op.rows);
  return {rows * op.columns, op.kind == "reduction" ? rows : rows * op.columns};
}

double in_l2_us(const Constants& gpu, double read, double written) {
  return std::max(gpu.microseconds(read, memory::kL2Read),
                  gpu.microseconds(written, memory::kL2Write));
}

// Where a library was seen to leave its best kernels.
void warn_of_slower_kernels(const Constants& gpu, const Operator& op, const OperandType& type,
                            std::vector<std::string>& warnings) {
  if (architecture_of(gpu.device().capability()).fastest_tensor == Architecture::wgmma &&
      (type.tensor == &tensor::kInt8 || type.tensor == &tensor::kTf32))
    warnings.push_back("for " + type.name +
                       " cuBLAS often takes an older GPU's kernels, and twice as long or more");
  for (const auto& [key, length] :
       {std::pair{"n", op.n}, {"k", op.k}, {"head_size", op.head_size}}) {
    if (length > 1 && std::fmod(length * type.bytes, 16) != 0) {
      warnings.push_back(
          fmt::format("rows of {} = {:g} are no multiple of 16 bytes; unless they are padded, a "
                      "library may take several times as long",
                      key, length));
    }
  }
}

}  // namespace

double memory_floor_us(const Constants& gpu, double read, double written, bool cold) {
  const double kept = cold ? 0 : gpu.device(&Device::l2_bytes);
  const double missed = std::max(0.0, 1 - (kept / (read + written)));
  return std::max(in_l2_us(gpu, read, written),
                  gpu.microseconds(read * missed, memory::kDramRead) +
                      gpu.microseconds(written * missed, memory::kDramWrite));
}

KernelCost operator_cost(const Constants& gpu, const Operator& op, bool cold, Duration duration) {
  const OperandType& type = operand_type(op.type);
  const Needs needs = needs_of(op);
  const double read = needs.read * type.bytes;
  const double written = needs.written * (needs.flop > 0 ? type.result_bytes : type.bytes);
  const double missed = cold ? 1 : l2_miss_share(gpu, read + written);
  const Pipeline pipeline(gpu);
  // A product's stage takes one short piece of each row, which is slower than reading in order. The
  // next stage takes the piece beside it, which wins half of that back.
  GlobalRequest tile;
  if (op.kind == "matmul")
    tile.dram_stride_bytes = std::midpoint(gpu(memory::kDramFetch), Pipeline::kRowBytes);
  const double in_dram = dram_us(
      gpu, dram_bytes(gpu, tile, MemoryAccess::Kind::read, read * missed).read, written * missed);
  const double in_l2 = in_l2_us(gpu, read, written);
  const double in_memory = std::max(in_dram, in_l2);
  const double ends = pipeline.fill_us + pipeline.drain_us;
  KernelCost cost{.us = in_memory + ends,
                  // A result may be as narrow as the operands.
                  .floor_us = memory_floor_us(gpu, read, needs.written * type.bytes, cold),
                  .limits_us = {{"dram", in_dram}, {"l2", in_l2}, {"latency", ends}},
                  .moved = {.l2 = read + written, .dram = (read + written) * missed},
                  .footprint_bytes = read + written};
  if (needs.flop > 0) {
    const Multiplier unit = multiplier_of(gpu, type, duration, cost.warnings);
    const TiledTime best = op.kind == "matmul" ? matmul_time(pipeline, unit, op, in_memory)
                                               : attention_time(gpu, pipeline, unit, op, in_memory);
    cost.limits_us["compute"] = needs.flop / (unit.peak_tflop_s * 1e6);
    cost.floor_us = std::max(cost.floor_us, cost.limits_us["compute"]);
    cost.us = std::max(cost.us, best.us);
    cost.moved.l2 = std::max(cost.moved.l2, best.l2_bytes);
    cost.operations[unit.operation] = needs.flop;
    cost.tiling = best.tiling;
    if (unit.is_tensor) warn_of_slower_kernels(gpu, op, type, cost.warnings);
  }
  cost.us = std::max(cost.us, cost.floor_us);
  return cost;
}

}  // namespace warpgauge
