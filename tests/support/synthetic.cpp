#include "support/synthetic.hpp"

#include <fmt/format.h>

#include <cmath>

#include "samples/codec.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {

Bench::Bench(const SyntheticGpu& planted, const Task& measured)
    : gpu(planted), task(measured), random_(planted.seed) {
  for (const char letter : task.name())
    random_.seed(random_() + static_cast<unsigned char>(letter));
}

void Bench::sweep(const Fields& params, double value) {
  const bool is_time = task.probe->unit.find('/') == std::string_view::npos;
  const double spike = uniform() < gpu.spikes ? 1.5 + (3 * uniform()) : 1;
  single(params, is_time ? value * spike : value / spike);
}

void Bench::single(const Fields& params, double value) {
  Series& added =
      series.emplace_back(probe, merged(params, task.params()), std::string(task.probe->unit));
  const double centre = value * (1 + (gpu.noise * normal()));
  for (int i = 0; i < 7; ++i) {
    const double spike = i == 3 && gpu.spikes > 0 ? 5 : 1;
    added.samples.push_back(centre * spike * (1 + (gpu.noise * normal() / 4)));
    added.sm_mhz.push_back(gpu.mhz);
  }
}

void Bench::survey(const Fields& params, const std::vector<double>& values) {
  Series& added = series.emplace_back(probe, params, "cycles");
  for (const double value : values) {
    added.samples.push_back(value * (uniform() < gpu.spikes / 2 ? 4 : 1 + (gpu.noise * normal())));
    added.sm_mhz.push_back(gpu.mhz);
  }
}

void Bench::items(const Fields& params, const std::vector<double>& values) {
  series.emplace_back(probe, params, std::string(task.probe->unit), values,
                      std::vector(values.size(), gpu.mhz));
}

// Each rise takes a third of an octave, and is a tenth done at the capacity.
double SyntheticGpu::latency_at(double footprint) const {
  double cycles = levels.front().cycles;
  for (std::size_t i = 0; i + 1 < levels.size(); ++i) {
    const double risen = 0.1 + (3 * std::log2(footprint / levels[i].capacity_bytes));
    cycles += std::clamp(risen, 0.0, 1.0) * (levels[i + 1].cycles - levels[i].cycles);
  }
  return cycles;
}

Device SyntheticGpu::description(int index) const {
  return {.name = "Synthetic",
          .uuid = fmt::format("GPU-5ec2e7{:02x}-1111-2222-3333-444444444444", index),
          .pci_bus_id = fmt::format("0000:{:02x}:00.0", 0x18 + index),
          .serial = fmt::format("13209990001{:02}", index),
          .index = index,
          .nvlink_active_links = 6,
          .sm_count = 20,
          .l2_bytes = l2_bytes,
          .memory_bus_bits = 3072,
          .max_memory_mhz = 1000,
          .power_limit_w = 300};
}

std::vector<Series> SyntheticGpu::measure(const Task& task, int index) const {
  Bench bench(*this, task);
  measure_memory(bench);
  measure_compute(bench);
  measure_concurrency(bench);
  measure_layout(bench);
  measure_forms(bench);
  measure_chip(bench);
  measure_tiles(bench);
  measure_energy(bench);
  measure_soak(bench);
  measure_links(bench, index);
  if (!bench.series.empty()) return bench.series;
  // A probe whose figures are all direct needs nothing planted by hand.
  for (const FigureInfo* figure : catalogue()) {
    if (const auto& [of, one_case, scale] = figure->source; of == task.probe && one_case)
      bench.single(*one_case, 100.0 * static_cast<double>(bench.series.size() + 1));
  }
  return bench.series;
}

Recording SyntheticGpu::record() const {
  Recording recording{.device = json_of(description(0)), .seconds = 1, .complete = true};
  for (const Probe* probe : all_probes()) {
    if (probe->joins_gpus()) continue;
    for (Series& series : measure({probe})) recording.series.push_back(std::move(series));
  }
  return recording;
}

}  // namespace warpgauge
