#include "fit/whole_gpu.hpp"

namespace warpgauge {

std::optional<Estimate> per_second(const Series& per_cycle) {
  if (!clock_of(per_cycle)) return std::nullopt;
  Series rates = per_cycle;
  for (std::size_t i = 0; i < rates.samples.size(); ++i) rates.samples[i] *= rates.sm_mhz[i] * 1e6;
  return estimate_of(rates);
}

void set_whole_gpu_rate(const std::string& key, const Series& per_cycle, double scale,
                        const Evidence& evidence, Findings& findings) {
  const auto rate = per_second(per_cycle);
  const auto sm_count = evidence.limit("sm_count");
  if (!rate || !sm_count)
    return findings.undecided(key, "it needs the samples' clocks and the header's sm_count");
  findings.set(key, scaled(*rate, *sm_count * scale));
}

}  // namespace warpgauge
