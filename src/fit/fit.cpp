#include "fit/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "fit/topics.hpp"
#include "samples/codec.hpp"

namespace warpgauge {
namespace {

void add_range(const Recording& recording, const std::string& key, Json& run) {
  std::vector<double> seen;
  for (const Telemetry& telemetry : recording.telemetry) {
    if (const auto value = field<double>(telemetry.readings, key)) seen.push_back(*value);
  }
  if (seen.empty()) return;
  const auto [least, most] = std::ranges::minmax(seen);
  run[key] = {{"min", rounded(least)}, {"max", rounded(most)}};
}

// Null where NVML never said, which is not the same as no reason.
Json throttle_reasons(const Recording& recording) {
  std::optional<std::set<std::string>> reasons;
  for (const Telemetry& telemetry : recording.telemetry) {
    const auto names = field<std::string>(telemetry.readings, "throttle_reasons");
    if (!names) continue;
    if (!reasons) reasons.emplace();
    for (const std::string_view name : split(*names, ',')) {
      if (!name.empty()) reasons->emplace(name);
    }
  }
  return reasons ? Json(*reasons) : Json();
}

Json describe_run(const Recording& recording) {
  Json run = recording.run;
  run.erase("methods");
  run["seconds"] = recording.seconds ? rounded(*recording.seconds) : Json();
  run["complete"] = recording.complete;
  for (const char* key : {"sm_mhz", "memory_mhz", "temperature_c", "power_w"}) {
    add_range(recording, key, run);
  }
  run["throttle_reasons"] = throttle_reasons(recording);
  const auto start = std::ranges::find(recording.telemetry, "", &Telemetry::probe);
  if (start != recording.telemetry.end()) {
    for (const char* key : {"cpus", "numa_nodes", "cpus_near_gpu"}) {
      if (start->readings.contains(key)) run[key] = json_of(start->readings)[key];
    }
  }
  return run;
}

}  // namespace

Profile fit_profile(const Recording& recording) {
  const Evidence evidence(recording);
  Findings findings(evidence);
  findings.warnings = recording.warnings;
  for (const Gap& gap : recording.gaps) {
    if (!gap.is_error()) continue;
    findings.warnings.push_back(fmt::format("{}{}{} failed: {}", gap.probe,
                                            gap.params.empty() ? "" : " ", describe(gap.params),
                                            gap.reason));
  }
  for (const auto fit :
       {fit_latency, fit_granules, fit_bandwidth, fit_banks, fit_coalescing, fit_layout,
        fit_instructions, fit_tensor, fit_divergence, fit_latency_hiding, fit_occupancy,
        fit_synchronisation, fit_paths, fit_roofline, fit_host_link, fit_peers, fit_launch}) {
    fit(evidence, findings);
  }
  return {.device = recording.device,
          .host = recording.host,
          .run = describe_run(recording),
          .warnings = findings.warnings,
          .metrics = findings.metrics(member(recording.run, "methods")),
          .models = findings.models};
}

}  // namespace warpgauge
