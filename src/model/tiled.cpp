#include "model/tiled.hpp"

#include "topics/compute.hpp"
#include "topics/launches.hpp"
#include "topics/occupancy.hpp"
#include "topics/sync.hpp"
#include "topics/tiles.hpp"

namespace warpgauge {

Multiplier multiplier_of(const Constants& gpu, const OperandType& type, Duration duration,
                         std::vector<std::string>& warnings) {
  const double mhz = gpu(memory::kSmClock);
  const Architecture architecture = architecture_of(gpu.device().capability());
  const bool is_fp64 = type.tensor == &tensor::kFp64;
  if (type.tensor == nullptr ||
      (is_fp64 && architecture.per_cycle.tensor_fp64 == 0 && !gpu.find(type.tensor->rate))) {
    const compute::Instruction& fma = is_fp64 ? compute::kFp64 : compute::kFp32;
    const double rate = gpu(fma.per_cycle) * mhz;
    return {.operation = fma.name,
            .is_tensor = false,
            .is_async = false,
            .flop_per_us = rate,
            .slowdown = 0,
            .peak_tflop_s = std::max(gpu(*fma.tflop_s), rate * gpu.device(&Device::sm_count) / 1e6),
            .latency_us = 0};
  }
  const tensor::Type& unit = *type.tensor;
  const double burst = gpu(unit.rate);
  const double rate = gpu(unit.per_cycle) * mhz;
  // A burst lowers the clock at once. A library's kernel keeps L2 and shared memory busy as well,
  // which is taken to lower it as much again.
  const double kept = std::min(1.0, burst * 1e6 / (rate * gpu.device(&Device::sm_count)));
  const bool is_async = !is_fp64 && architecture.fastest_tensor >= Architecture::wgmma;
  const FigureInfo* latency = architecture.fastest_tensor == Architecture::wgmma
                                  ? unit.wgmma_latency
                                  : unit.tcgen05_latency;
  return {.operation = unit.name,
          .is_tensor = true,
          .is_async = is_async,
          .flop_per_us = rate,
          .slowdown = (1 / (kept * kept * share_of_burst(gpu, unit, duration, warnings))) - 1,
          .peak_tflop_s = *larger(burst, gpu.find(unit.zeros_rate)),
          // A stage is four mma.sync deep.
          .latency_us = gpu.microseconds(
              is_async && latency != nullptr ? gpu(*latency) : 4 * gpu(unit.mma_latency))};
}

Pipeline::Pipeline(const Constants& gpu)
    : sms(gpu.device(&Device::sm_count)),
      shared_bytes_per_us(gpu(memory::kSharedRead) * gpu(memory::kSmClock)),
      l2_read_bytes_per_us(gpu(memory::kL2Read) * 1e3),
      l2_write_bytes_per_us(gpu(memory::kL2Write) * 1e3),
      // The other registers hold addresses and operands.
      accumulator_bytes(gpu.device(&Device::registers_per_sm) * 4 * 5 / 8),
      barrier_us(gpu.microseconds(
          gpu(gpu.find(tiles::kHandOver) ? tiles::kHandOver : sync::kBlockBarrier))),
      fill_us(2 * gpu(occupancy::kRequestLatency) / 1000),
      drain_us(gpu(occupancy::kRequestLatency) / 1000),
      second_kernel_us(gpu(launches::kGraphNode) + fill_us + drain_us),
      together(gpu) {}

double Pipeline::merge_us(double splits, double part_bytes) const {
  return splits > 1 ? second_kernel_us + (splits * part_bytes / l2_read_bytes_per_us) : 0;
}

}  // namespace warpgauge
