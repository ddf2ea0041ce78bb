#include <algorithm>

#include "profile/compute_types.hpp"
#include "support/synthetic.hpp"

namespace warpgauge {
namespace {

constexpr double kFmaLatency = 6;

void instructions(Bench& bench, double fp32) {
  for (const InstructionType& type : kFloatTypes) {
    bench.single({{"op", type.name}}, std::string_view(type.name) == "fp32" ? fp32 : fp32 / 2);
  }
  for (const InstructionType& type : kOtherInstructions) bench.single({{"op", type.name}}, 11);
}

// Deals the warps out one by one, and times the scheduler that got the most.
void surface(Bench& bench) {
  const SyntheticGpu& gpu = bench.gpu;
  for (unsigned chains = 1; chains <= 8; chains *= 2) {
    std::vector<double> busy(gpu.schedulers, 0);
    for (unsigned warps = 1; warps <= 32; ++warps) {
      *std::ranges::min_element(busy) += 32.0 * chains / gpu.lanes_per_scheduler;
      bench.sweep({{"chains", chains}, {"warps", warps}},
                  32 * warps * chains / std::max(kFmaLatency, std::ranges::max(busy)));
    }
  }
}

void divergence(Bench& bench) {
  for (unsigned paths = 1; paths <= 32; ++paths)
    bench.single({{"sweep", "paths"}, {"paths", paths}}, 200 + (800 * paths));
  for (unsigned size = 1; size <= 256; size *= 2) {
    bench.single({{"sweep", "group"}, {"group", size}}, size < bench.gpu.warp_size ? 1800 : 1000);
    if (size <= 32) bench.single({{"sweep", "lanes"}, {"lanes", size}}, 1000);
  }
}

// A type's own rate is 1000 a cycle; mma.sync reaches 600, and sparsity doubles either.
void tensor(Bench& bench, const TensorType& type, bool wgmma, bool sparse) {
  const bool fastest = wgmma || !type.has_sparse_and_wgmma;
  const Fields variant{{"type", type.name},
                       {"instruction", wgmma ? "wgmma" : "mma"},
                       {"sparse", sparse},
                       {"fastest", fastest}};
  const double rate = (fastest ? 1000 : 600) * (sparse ? 2 : 1);
  const auto add = [&](const Fields& more, double mhz) {
    bench.single(merged(variant, more), rate);
    std::ranges::fill(bench.series.back().sm_mhz, mhz);
  };
  if (bench.task.probe == "tensor.latency") bench.single(variant, wgmma ? 90 : 30);
  if (bench.task.probe == "tensor.burst") {
    add({{"data", "random"}}, 1100);
    add({{"data", "zeros"}}, 1200);
  }
  if (bench.task.probe == "tensor.sustained" && !sparse)
    add({{"data", "random"}, {"power_w", 300}}, 900);
}

void tensors(Bench& bench) {
  for (const TensorType& type : kTensorTypes) {
    tensor(bench, type, false, false);
    if (!type.has_sparse_and_wgmma) continue;
    tensor(bench, type, false, true);
    if (!bench.gpu.has_wgmma) continue;
    tensor(bench, type, true, false);
    tensor(bench, type, true, true);
  }
}

}  // namespace

void measure_compute(Bench& bench) {
  const std::string& probe = bench.task.probe;
  if (probe == "instruction.latency") instructions(bench, kFmaLatency);
  if (probe == "instruction.throughput")
    instructions(bench, bench.gpu.schedulers * bench.gpu.lanes_per_scheduler);
  if (probe == "instruction.surface") surface(bench);
  if (probe == "divergence.paths") divergence(bench);
  if (probe == "divergence.branch") {
    bench.single({{"form", "predicated"}, {"divergent", true}}, 190);
    bench.single({{"form", "branch"}, {"divergent", true}}, 260);
    bench.single({{"form", "branch"}, {"divergent", false}}, 130);
  }
  if (probe.starts_with("tensor.")) tensors(bench);
}

}  // namespace warpgauge
