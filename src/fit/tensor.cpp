// The tensor cores. A figure that stands for the GPU is a lower bound unless the probe ran the
// instruction that is known to be its fastest.
#include <algorithm>

#include "fit/topics.hpp"
#include "fit/whole_gpu.hpp"
#include "profile/compute_types.hpp"

namespace warpgauge {
namespace {

constexpr const char* kBurst = "tensor.burst";
constexpr const char* kSustained = "tensor.sustained";

bool is_fastest(const Series* series) { return includes(series->params, {{"fastest", true}}); }

struct Keys {
  std::string rate;
  std::string per_cycle{};  // empty where there is none
};

// Returns the case that it took, or null.
const Series* fit_rate(const Evidence& evidence, const char* probe, const Fields& wanted,
                       const Keys& keys, Findings& findings) {
  const auto cases = evidence.select(probe, wanted);
  if (cases.empty()) {
    // The fastest instruction's reason is the one that matters.
    const Absence why = evidence.absence(probe, wanted, {{"fastest", true}});
    findings.withhold(keys.rate, why);
    if (!keys.per_cycle.empty()) findings.withhold(keys.per_cycle, why);
    return nullptr;
  }
  const Series* best = std::ranges::max(cases, {}, [](const Series* series) {
    return std::pair(is_fastest(series), median(series->samples));
  });
  set_whole_gpu_rate(keys.rate, *best, 1e-12, evidence, findings);
  if (!keys.per_cycle.empty()) findings.set(keys.per_cycle, estimate_of(*best));
  if (!is_fastest(best) &&
      (!wanted.contains("instruction") || best->params.contains("older_shape"))) {
    for (const std::string& key : {keys.rate, keys.per_cycle}) {
      findings.mark_lower_bound(
          key, "this is mma.sync, and the GPU may have a faster instruction that was not run");
    }
  }
  return best;
}

void fit_sustained(const Evidence& evidence, const TensorType& type, const Fields& dense,
                   Findings& findings) {
  const std::string clock_key = type.key("sustained_clock_mhz");
  const std::string power_key = type.key("sustained_power_w");
  const Series* held =
      fit_rate(evidence, kSustained, dense, {type.rate_key("sustained_")}, findings);
  if (held == nullptr) {
    for (const std::string& key : {clock_key, power_key})
      findings.withhold(key, evidence.absence(kSustained, dense));
    return;
  }
  findings.set(clock_key, clock_of(*held));
  if (const auto watts = field<double>(held->params, "power_w")) {
    findings.set(power_key, *watts);
  } else {
    findings.withhold(power_key, {Status::skipped, "NVML gave no power reading"});
  }
}

void fit_type(const Evidence& evidence, const TensorType& type, Findings& findings) {
  const Fields dense{{"type", type.name}, {"sparse", false}};
  const Fields random = merged(dense, {{"data", "random"}});
  const Fields mma{{"instruction", "mma"}};
  fit_rate(evidence, kBurst, random, {type.rate_key(), type.cycle_key()}, findings);
  fit_rate(evidence, kBurst, merged(dense, {{"data", "zeros"}}), {type.rate_key("zeros_")},
           findings);
  fit_rate(evidence, kBurst, merged(random, mma), {type.rate_key("mma_"), type.cycle_key("mma_")},
           findings);
  fit_sustained(evidence, type, dense, findings);
  findings.take(type.key("mma_latency_cycles"), "tensor.latency", merged(dense, mma));
  if (!type.has_sparse_and_wgmma) return;
  findings.take(type.key("wgmma_latency_cycles"), "tensor.latency",
                merged(dense, {{"instruction", "wgmma"}}));
  fit_rate(evidence, kBurst, merged(random, {{"sparse", true}}),
           {type.rate_key("sparse_"), type.cycle_key("sparse_")}, findings);
}

}  // namespace

void fit_tensor(const Evidence& evidence, Findings& findings) {
  for (const TensorType& type : kTensorTypes) fit_type(evidence, type, findings);
  findings.add_cases("tensor", "latency", "tensor.latency", "cycles");
  findings.add_cases("tensor", "burst", kBurst, "op_per_cycle");
  findings.add_cases("tensor", "sustained", kSustained, "op_per_cycle");
}

}  // namespace warpgauge
