#include "tensor/sustained.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace warpgauge {

std::vector<Reading> sustained_samples(const std::vector<Reading>& heating,
                                       const std::vector<Reading>& timed) {
  // Near the best, but not the best: a turn in a launch's short round makes it read high.
  auto rates = collect(heating, &Reading::value);
  std::ranges::sort(rates);
  const double clean = rates.at(rates.size() * 9 / 10);
  std::vector<Reading> samples(kSustainedSamples, {0, 0, 0});
  std::size_t kept = 0;
  for (const Reading& launch : timed) {
    if (std::abs(launch.value - clean) > 0.02 * clean) continue;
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
