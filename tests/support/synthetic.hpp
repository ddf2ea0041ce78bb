// A GPU that exists only as parameters, and the samples that the probes would take on it. The
// defaults are unlike any real one, so that a fit cannot pass by knowing the answer.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "base/units.hpp"
#include "hardware/device.hpp"
#include "protocol/job.hpp"
#include "samples/recording.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {

struct PlantedLevel {
  double cycles;
  double capacity_bytes;  // 0 for the last
};

struct SyntheticGpu {
  std::vector<PlantedLevel> levels{
      {19, 48 * kKiB}, {71, 512 * kKiB}, {160, 9 * kMiB}, {330, 24 * kMiB}, {910, 0}};
  double l2_bytes = 24 * kMiB;
  unsigned banks = 16;
  unsigned bank_width = 8;
  double conflict_penalty = 3;
  double sector_bytes = 64;
  double line_bytes = 256;
  double fetch_bytes = 128;
  double dram_gb_s = 700;
  double link_gb_s = 11;
  double link_latency_us = 6;
  double graph_fixed_us = 14;
  double graph_node_us = 2.5;
  double mhz = 1250;
  unsigned warp_size = 16;
  unsigned schedulers = 3;
  unsigned lanes_per_scheduler = 16;
  std::vector<unsigned> partition_sms{6, 10, 4};
  int slow_sm = -1;  // its clock is a fifth low
  unsigned l1_ways = 6;
  unsigned l2_ways = 12;
  unsigned l2_slices = 28;
  unsigned code_sharers = 5;  // SMs with one far instruction cache
  double refresh_cycles = 9100;
  bool has_wgmma = true;
  double sag = 0;  // the share of its clock that it loses halfway through a soak
  double soaked_celsius = 60;

  std::uint64_t seed = 1;
  double noise = 0.01;   // of each case's median
  double spikes = 0.02;  // the share of cases that read far too slow

  [[nodiscard]] double latency_at(double footprint) const;

  // Each pair of GPUs has a rate of its own, and writes are a tenth faster.
  static double peer_gb_s(int from, int to) { return 200 - (10 * to) - from; }

  [[nodiscard]] Device description(int index) const;
  [[nodiscard]] std::vector<Series> measure(const Task& task, int index = 0) const;

  // Every probe that needs no peer.
  [[nodiscard]] Recording record() const;
};

// Collects one probe's cases, adding noise and spikes.
class Bench {
 public:
  Bench(const SyntheticGpu& planted, const Task& measured);

  // A case in a sweep, which a spike may hit.
  void sweep(const Fields& params, double value);

  // A case that stands alone: only some of its samples are hit.
  void single(const Fields& params, double value);

  // A case whose samples are each of another item, and which spikes may hit one by one.
  void survey(const Fields& params, const std::vector<double>& values);

  // The same, as they are.
  void items(const Fields& params, const std::vector<double>& values);

  const SyntheticGpu& gpu;
  const Task& task;
  const std::string probe{task.probe->name};
  std::vector<Series> series;

 private:
  // The standard library's distributions differ between its implementations.
  double uniform() { return static_cast<double>(random_() >> 11U) * 0x1p-53; }
  double normal() { return (uniform() + uniform() + uniform() - 1.5) * 2; }

  std::mt19937_64 random_;
};

void measure_memory(Bench& bench);
void measure_compute(Bench& bench);
void measure_concurrency(Bench& bench);
void measure_layout(Bench& bench);
void measure_forms(Bench& bench);
void measure_chip(Bench& bench);
void measure_tiles(Bench& bench);
void measure_energy(Bench& bench);
void measure_soak(Bench& bench);
void measure_links(Bench& bench, int index);

}  // namespace warpgauge
