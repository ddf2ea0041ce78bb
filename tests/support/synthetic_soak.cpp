// A soak: a window for each second, and one pattern over all memory.
#include "support/synthetic.hpp"
#include "topics/soak.hpp"

namespace warpgauge {

void measure_soak(Bench& bench) {
  const SyntheticGpu& gpu = bench.gpu;
  if (bench.task.probe == &soak::kMemory)
    bench.single({soak::kPattern("0x00"), kFootprint(20.0 * kGiB)}, gpu.dram_gb_s);
  if (bench.task.probe != &soak::kLoad) return;
  const int seconds = bench.task.soak_seconds > 0 ? static_cast<int>(bench.task.soak_seconds) : 20;
  for (int second = 1; second <= seconds; ++second) {
    const double part = static_cast<double>(second) / seconds;
    bench.series.push_back(
        {bench.probe,
         {soak::kAt(second), soak::kDramRate(gpu.dram_gb_s), tensor::kFastest(true),
          kFootprint(20.0 * kGiB), telemetry::kPower(300),
          telemetry::kTemperature(40 + std::round(part * (gpu.soaked_celsius - 40)))},
         "op/cycle",
         {2048},
         {gpu.mhz * (part > 0.5 ? 1 - gpu.sag : 1)}});
  }
}

}  // namespace warpgauge
