// The costs of shapes, the groups of SMs, and bandwidth by SMs.
#include <algorithm>

#include "support/synthetic.hpp"

namespace warpgauge {
namespace {

void shape(Bench& bench, const Fields& params, double work, double latency, double cycles) {
  bench.single(merged(params, {{"dependent", true}, {"work", work}}), latency);
  if (cycles > 0) bench.single(merged(params, {{"dependent", false}, {"work", work}}), cycles);
}

// Groups of 9, 8 and 2 SMs, and one SM that is in none.
void census(Bench& bench, unsigned blocks) {
  std::vector<double> groups;
  unsigned resident = 0;
  for (const unsigned sms : {9, 8, 2, 1}) {
    const double first = 1.0 + static_cast<double>(groups.size());
    for (unsigned sm = 0; sm < sms; ++sm) groups.push_back(sms >= blocks ? first : first + sm);
    resident += sms / blocks;
  }
  bench.items({{"cluster_blocks", blocks}, {"resident_clusters", resident}}, groups);
}

}  // namespace

void measure_tiles(Bench& bench) {
  const std::string& probe = bench.probe;
  for (const double n : {8, 16, 32, 64, 128, 256}) {
    if (probe != "tile.wgmma") break;
    shape(bench, {{"n", n}, {"a", "registers"}}, 2048 * n, 60 + n, std::max(32.0, 2 * n));
    shape(bench, {{"n", n}, {"a", "shared"}}, 2048 * n, 70 + n, std::max(200.0, 2 * n));
  }
  if (probe == "tile.matrix") shape(bench, {{"move", "load"}, {"matrices", 4}}, 512, 37, 8);
  if (probe == "tile.tma")
    shape(bench, {{"move", "load"}, {"rows", 64}, {"row_bytes", 128}}, 8192, 700, 256);
  if (probe == "tile.cluster") shape(bench, {{"cluster_blocks", 4}}, 16384, 210, 1024);
  if (probe == "tile.mbarrier") {
    shape(bench, {{"meeting", "all_arrive"}, {"threads", 1}}, 1, 41, 0);
    shape(bench, {{"meeting", "hand_over"}, {"threads", 64}}, 1, 77, 0);
  }
  if (probe == "tile.groups") {
    census(bench, 2);
    census(bench, 8);
  }
  for (unsigned sms = 1; sms <= 20 && probe == "tile.sms"; ++sms) {
    bench.single({{"level", "l2"}, {"sms", sms}}, std::min(90.0 * sms, 1400.0));
    bench.single({{"level", "dram"}, {"sms", sms}}, std::min(90.0 * sms, bench.gpu.dram_gb_s));
  }
}

}  // namespace warpgauge
