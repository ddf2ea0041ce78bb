#include "fit/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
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
  run["seconds"] = rounded(recording.seconds);
  run["complete"] = recording.complete;
  for (const Gap& gap : recording.gaps) {
    if (gap.cause == Gap::Cause::corrupted) run["wrong_results"].push_back(gap.reason);
  }
  if (!recording.repeated.empty()) run["repeated_probes"] = recording.repeated;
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

void warn_of_errors(const Recording& recording, std::vector<std::string>& warnings) {
  std::map<std::string, std::set<std::string>> disturbed;  // probes, by the reason
  for (const Gap& gap : recording.gaps) {
    if (gap.cause == Gap::Cause::disturbed) {
      disturbed[gap.reason].insert(gap.probe);
    } else if (gap.is_error()) {
      warnings.push_back(fmt::format("{}{}{} failed: {}", gap.probe, gap.params.empty() ? "" : " ",
                                     describe(gap.params), gap.reason));
    }
  }
  for (const auto& [reason, probes] : disturbed) {
    warnings.push_back(fmt::format("{} probe(s) stayed disturbed: {}", probes.size(), reason));
  }
}

void warn_of_share(const Recording& recording, std::vector<std::string>& warnings) {
  const std::string share = share_name(recording.device);
  if (share.empty()) return;
  const bool isolated = share == "a MIG slice";
  warnings.push_back(fmt::format("this is {}, and its figures are not the whole GPU's{}", share,
                                 isolated ? "" : "; other users of that GPU cannot be detected"));
}

}  // namespace

Profile fit_profile(const Recording& recording) {
  const Evidence evidence(recording);
  Findings findings(evidence);
  findings.warnings = recording.warnings;
  warn_of_errors(recording, findings.warnings);
  warn_of_share(recording, findings.warnings);
  for (const auto fit : {fit_latency, fit_granules, fit_bandwidth, fit_banks, fit_coalescing,
                         fit_layout, fit_instructions, fit_tensor, fit_divergence,
                         fit_latency_hiding, fit_occupancy, fit_synchronisation, fit_paths,
                         fit_host_link, fit_peers, fit_launch, fit_limits, fit_roofline}) {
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
