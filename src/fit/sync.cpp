// The grid barrier and uncontended atomics, whose cases depend on the GPU's size, and the fences,
// which depend on their place.
#include "topics/sync.hpp"

#include "fit/topics.hpp"

namespace warpgauge::sync {
namespace {

// Places fall in a near and a far group, and a median would jump from one to the other. The
// first method has a few repeats at one place instead.
void fit_fence(const Evidence& evidence, const FigureInfo& figure, Option scope,
               Findings& findings) {
  for (const Series* series : evidence.select(kFence, {scope})) {
    if (series->samples.size() >= kLeastPlaces) findings.set(figure, mean_of(*series));
  }
}

}  // namespace

void fit(const Evidence& evidence, Findings& findings) {
  findings.take(kGridBarrier, {kScope("grid"), kBlocks(*evidence.device.sm_count)});
  for (const Series* series : evidence.select(kGlobalAtomics)) {
    if (param(*series, kWords) == param(*series, kThreads))
      findings.set(kGlobalAtomicRate, estimate_of(*series));
  }
  fit_fence(evidence, kDeviceFence, kScope("device"), findings);
  fit_fence(evidence, kSystemFence, kScope("system"), findings);
  findings.add_cases(kBarrierTable);
  findings.add_cases(kSharedAtomicTable);
  findings.add_cases(kGlobalAtomicTable);
}

}  // namespace warpgauge::sync
