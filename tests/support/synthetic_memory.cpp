#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "support/synthetic.hpp"

namespace warpgauge {
namespace {

// Byte by byte, so that it shares no shortcut with the model under test.
double passes(const SyntheticGpu& gpu, unsigned width, unsigned stride) {
  const unsigned lanes_at_once = std::clamp(gpu.banks * gpu.bank_width / width, 1U, 32U);
  std::map<unsigned, std::map<unsigned, std::set<unsigned>>> words;  // by phase and bank
  for (unsigned lane = 0; lane < 32; ++lane) {
    for (unsigned byte = 0; byte < width; ++byte) {
      const unsigned word = ((lane * stride * width) + byte) / gpu.bank_width;
      words[lane / lanes_at_once][word % gpu.banks].insert(word);
    }
  }
  std::size_t total = 0;
  for (const auto& phase : words) {
    std::size_t most = 0;
    for (const auto& bank : phase.second) most = std::max(most, bank.second.size());
    total += most;
  }
  return static_cast<double>(total);
}

void banks(Bench& bench, double first_pass, double further_pass) {
  for (const unsigned width : {1U, 4U, 8U, 16U}) {
    for (unsigned stride = 0; stride <= 64; ++stride) {
      bench.sweep({{"op", "load"}, {"width_bytes", width}, {"stride", stride}},
                  first_pass + (further_pass * (passes(bench.gpu, width, stride) - 1)));
    }
  }
}

void footprints(Bench& bench) {
  for (int step = 0; std::exp2(12 + (step / 8.0)) <= 16 * bench.gpu.l2_bytes; ++step) {
    const double bytes = std::round(std::exp2(12 + (step / 8.0)));
    bench.sweep({{"footprint_bytes", bytes}}, bench.gpu.latency_at(bytes));
  }
}

void sectors(Bench& bench) {
  for (unsigned stride = 8; stride <= 512; stride *= 2) {
    bench.sweep({{"stride_bytes", stride}},
                19 + (140 * std::min(1.0, stride / bench.gpu.sector_bytes)));
  }
}

void lines(Bench& bench) {
  for (unsigned run = 32; run <= 512; run *= 2) {
    for (int step = 0; step <= 14; ++step) {
      const double runs = std::round(std::exp2(5 + (step / 2.0)));
      const double tags = runs * std::max(1.0, run / bench.gpu.line_bytes);
      bench.sweep({{"run_bytes", run}, {"runs", runs}},
                  19 + (140 * std::clamp(std::log2(tags / 400), 0.0, 1.0)));
    }
  }
}

void rates(Bench& bench, double read) {
  for (const auto& [op, share] : {std::pair{"read", 1.0}, {"write", 0.9}, {"copy", 0.8}}) {
    bench.single({{"op", op}, {"footprint_bytes", 1024}, {"role", "sweep"}}, read * share / 2);
    bench.single({{"op", op}, {"footprint_bytes", 4096}, {"role", "peak"}}, read * share);
  }
  bench.single({{"op", "memcpy"}, {"role", "peak"}}, read * 0.75);
}

void gathers(Bench& bench, double granule) {
  const auto add = [&](const char* pattern, unsigned width, unsigned stride, unsigned offset,
                       double share) {
    bench.single({{"pattern", pattern},
                  {"width_bytes", width},
                  {"stride_bytes", stride},
                  {"offset_bytes", offset}},
                 bench.gpu.dram_gb_s * share);
  };
  for (unsigned stride = 4; stride <= 256; stride *= 2) {
    add("strided", 4, stride, 0, 4 / std::min<double>(stride, granule));
  }
  add("strided", 4, 4, 4, 0.7);
  add("strided", 16, 16, 0, 1);
  add("random", 4, 0, 0, 4 / granule);
}

// L1 and shared memory share 160 KiB.
void carveouts(Bench& bench) {
  for (const double shared : {16.0 * kKiB, 64.0 * kKiB, 96.0 * kKiB, 128.0 * kKiB}) {
    const SyntheticGpu rest{.levels = {{19, (160 * kKiB) - shared}, {160, 0}}};
    for (int step = 0; step <= 9 * 16; ++step) {
      const double bytes = std::round(std::exp2(12 + (step / 16.0)));
      bench.sweep({{"shared_bytes", shared}, {"footprint_bytes", bytes}}, rest.latency_at(bytes));
    }
  }
}

// A first translation cache covers 64 MiB, and a second 4 GiB.
void translation(Bench& bench) {
  for (int step = 42; step <= 70; ++step) {
    const double span = std::round(std::exp2(step / 2.0));
    const auto missed = [&](double reach) { return std::max(0.0, 1 - (reach / span)); };
    bench.single({{"span_bytes", span}}, 160 + (8 * missed(64 * kMiB)) + (92 * missed(4 * kGiB)));
  }
}

void paths_cases(Bench& bench) {
  const std::string& probe = bench.probe;
  if (probe == "path.latency") {
    for (int addresses = 1; addresses <= 32; addresses *= 2) {
      bench.sweep({{"path", "constant"}, {"addresses", addresses}}, 13 + (7 * addresses));
    }
  }
  if (probe.starts_with("path.")) {
    bench.single({{"path", "read_only"}}, 21);
    bench.single({{"path", "texture"}}, 55);
  }
  if (probe.starts_with("async.")) {
    bench.single({{"path", "cp_async"}}, 0.9 * bench.gpu.dram_gb_s);
    bench.single({{"path", "tma"}}, bench.gpu.dram_gb_s);
  }
  if (probe.starts_with("cluster.")) bench.single({}, 77);
  if (probe == "latency.carveout") carveouts(bench);
  if (probe == "latency.translation") translation(bench);
}

}  // namespace

void measure_memory(Bench& bench) {
  const SyntheticGpu& gpu = bench.gpu;
  const std::string& probe = bench.probe;
  if (probe == "latency.register") bench.single({}, 6);
  if (probe == "latency.shared") bench.single({}, 15);
  if (probe == "latency.global") footprints(bench);
  if (probe == "latency.sector") sectors(bench);
  if (probe == "latency.line") lines(bench);
  if (probe == "banks.latency") banks(bench, 15, gpu.conflict_penalty);
  if (probe == "banks.throughput") banks(bench, 2, 2);
  if (probe == "bandwidth.shared" || probe == "bandwidth.l1") rates(bench, 60);
  if (probe == "bandwidth.l2") rates(bench, 2 * gpu.dram_gb_s);
  if (probe == "bandwidth.dram") rates(bench, gpu.dram_gb_s);
  if (probe == "coalescing.l1" || probe == "coalescing.l2") gathers(bench, gpu.sector_bytes);
  if (probe == "coalescing.stores") bench.single({}, 40);
  if (probe == "coalescing.dram") gathers(bench, gpu.fetch_bytes);
  paths_cases(bench);
}

}  // namespace warpgauge
