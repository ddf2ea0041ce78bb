// The smaller caches, the geometry of L1 and L2, and DRAM's refresh.
#include <algorithm>
#include <cmath>

#include "support/synthetic.hpp"
#include "topics/caches.hpp"

namespace warpgauge {
namespace {

// A cache of eight ways begins to miss at its capacity, and always misses an eighth further on.
double missed_share(double footprint, double capacity) {
  return std::clamp(8 * ((footprint / capacity) - 1), 0.0, 1.0);
}

void code_loops(Bench& bench) {
  for (std::size_t bytes = 4 * kKiB; bytes <= 256 * kKiB;
       bytes += bytes < 32 * kKiB ? 2 * kKiB : 4 * kKiB) {
    bench.sweep({{"footprint_bytes", bytes}},
                2 + (1.5 * missed_share(bytes, 20 * kKiB)) + (6 * missed_share(bytes, 80 * kKiB)));
  }
}

void eviction_sets(Bench& bench, unsigned ways, double hit, double miss) {
  for (unsigned trial = 0; trial < 4; ++trial) {
    std::vector<double> cycles(40, miss);
    // One search has kept two needless lines.
    std::fill_n(cycles.begin(), ways + (trial == 1 ? 2 : 0), hit);
    bench.items({{"trial", trial}}, cycles);
  }
}

void persistence(Bench& bench) {
  constexpr double kHeld = 10 * kMiB;
  for (const double mib : {0, 3, 6, 9, 12, 15, 18, 21}) {
    std::vector<double> ratios(64, 1.02);
    if (mib > 0)
      std::fill_n(ratios.begin(), std::min(64, static_cast<int>(64 * kHeld / kMiB / mib)), 0.4);
    bench.items({{"footprint_bytes", std::max(mib, 3.0) * kMiB},
                 {"persisting", mib > 0},
                 {"set_aside_bytes", 11 * kMiB}},
                ratios);
  }
}

// The line is stalled for a twelfth of each period. One miss in a hundred is slow for another
// reason.
void refreshes(Bench& bench) {
  const double period = bench.gpu.refresh_cycles;
  for (unsigned trial = 0; trial < 3; ++trial) {
    std::vector<double> cycles;
    double now = 1000.0 * (trial + bench.gpu.seed);
    for (unsigned miss = 0; miss < 1536; ++miss) {
      const double wait = period > 0 ? std::max(0.0, (period / 12) - std::fmod(now, period)) : 0;
      const std::uint64_t chance = mix_bits((bench.gpu.seed << 20U) + (trial << 12U) + miss);
      const double stray = chance % (period > 0 ? 200 : 10) == 0 ? (chance >> 8U) % 700 : 0;
      cycles.push_back(900 + ((chance >> 32U) % 20) + wait + stray);
      now += caches::cycles_after_miss(miss);
    }
    bench.items({{"trial", trial}}, cycles);
  }
}

}  // namespace

void measure_chip(Bench& bench) {
  const SyntheticGpu& gpu = bench.gpu;
  const std::string& probe = bench.probe;
  if (probe == "cache.instruction") code_loops(bench);
  if (probe == "cache.neighbours") {
    std::vector<double> cycles(20, 3.5);
    std::fill_n(cycles.begin() + 3, gpu.code_sharers - 1, 9.4);
    bench.items({{"footprint_bytes", 68 * kKiB}}, cycles);
  }
  if (probe == "cache.constant") {
    for (int step = 0; step < 50; ++step) {
      const double bytes = std::round(256 * std::exp2(step / 7.0));
      bench.sweep({{"footprint_bytes", bytes}}, 20 + (50 * missed_share(bytes, 3 * kKiB)));
    }
  }
  if (probe == "cache.l1_sets") eviction_sets(bench, gpu.l1_ways, 25, 170);
  if (probe == "cache.l2_sets") eviction_sets(bench, gpu.l2_ways, 165, 340);
  if (probe == "cache.l2_slices") {
    std::vector<double> groups(768);
    for (std::size_t line = 0; line < groups.size(); ++line)
      groups[line] = 1 + (mix_bits(line + gpu.seed) % gpu.l2_slices);
    bench.items({{"slowest_apart", 1.02}, {"fastest_collision", 1.4}}, groups);
  }
  if (probe == "cache.persisting") persistence(bench);
  if (probe == "dram.refresh") refreshes(bench);
}

}  // namespace warpgauge
