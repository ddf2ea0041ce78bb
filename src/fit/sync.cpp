// The grid barrier and uncontended atomics, whose cases depend on the GPU's size, and the device's
// fence, which depends on the line.
#include "topics/sync.hpp"

#include "fit/topics.hpp"

namespace warpgauge::sync {
namespace {

// The lines fall in two groups, and a median would jump from one to the other.
void fit_device_fence(const Evidence& evidence, Findings& findings) {
  for (const Series* series : evidence.select(kFence, {kScope("device")})) {
    if (kLines.in(series->params)) findings.set(kDeviceFence, mean_of(*series));
  }
}

}  // namespace

void fit(const Evidence& evidence, Findings& findings) {
  findings.take(kGridBarrier, {kScope("grid"), kBlocks(*evidence.device.sm_count)});
  for (const Series* series : evidence.select(kGlobalAtomics)) {
    if (param(*series, kWords) == param(*series, kThreads))
      findings.set(kGlobalAtomicRate, estimate_of(*series));
  }
  fit_device_fence(evidence, findings);
  findings.add_cases(kBarrierTable, kBarrierTable.y.name);
  findings.add_cases({kSharedAtomics, {"atomic", "shared"}}, "op_per_cycle");
  findings.add_cases(kGlobalAtomicTable, kGlobalAtomicTable.y.name);
}

}  // namespace warpgauge::sync
