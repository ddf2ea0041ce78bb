#include "tensor/sustained.hpp"

#include <algorithm>

namespace warpgauge {

std::vector<Reading> sustained_samples(const std::vector<Reading>& heating,
                                       const std::vector<Reading>& timed) {
  double best = 0;
  for (const auto* launches : {&heating, &timed}) {
    for (const Reading& launch : *launches) best = std::max(best, launch.value);
  }
  std::vector<Reading> samples(kSustainedSamples, {0, 0, 0});
  std::size_t kept = 0;
  for (const Reading& launch : timed) {
    if (launch.value < 0.98 * best) continue;
    // A launch at a low clock lasts longer, and so counts for more.
    Reading& sum = samples[kept++ % kSustainedSamples];
    sum.value += launch.value * launch.seconds;
    sum.sm_mhz += launch.sm_mhz * launch.seconds;
    sum.seconds += launch.seconds;
  }
  if (kept < std::max<std::size_t>(kSustainedSamples, timed.size() / 2))
    throw Disturbed("the tensor cores lost time, as to another process");
  for (Reading& sample : samples) {
    sample.value /= sample.seconds;
    sample.sm_mhz /= sample.seconds;
  }
  return samples;
}

}  // namespace warpgauge
