#include "fit/circumstances.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "profile/faults.hpp"
#include "samples/codec.hpp"
#include "topics/soak.hpp"
#include "topics/telemetry.hpp"
#include "topics/tensor.hpp"

namespace warpgauge {
namespace {

// NVML's after each probe, and a sustained case's own, which were taken under its load.
std::vector<Fields> readings_of(const Recording& recording) {
  auto all = collect(recording.telemetry, &Telemetry::readings);
  for (const Series& series : recording.series) {
    if (series.probe != tensor::kSustained.name &&
        series.probe != tensor::kBlackwellSustained.name && series.probe != soak::kLoad.name)
      continue;
    all.push_back(series.params);
    for (const double mhz : series.sm_mhz) {
      if (mhz > 0) all.push_back({telemetry::kSmMhz(mhz)});
    }
  }
  return all;
}

void add_range(const std::vector<Fields>& readings, const std::string& key, Json& run) {
  std::vector<double> seen;
  for (const Fields& reading : readings) {
    if (const auto value = field<double>(reading, key)) seen.push_back(*value);
  }
  if (seen.empty()) return;
  const auto [least, most] = std::ranges::minmax(seen);
  run[key] = {{"min", rounded(least)}, {"max", rounded(most)}};
}

// Null where NVML never said, which is not the same as no reason.
Json throttle_reasons(const std::vector<Fields>& readings) {
  std::optional<std::set<std::string>> reasons;
  for (const Fields& reading : readings) {
    const auto names = telemetry::kThrottleReasons.in(reading);
    if (!names) continue;
    if (!reasons) reasons.emplace();
    for (const std::string_view name : split(*names, ',')) {
      if (!name.empty()) reasons->emplace(name);
    }
  }
  return reasons ? Json(*reasons) : Json();
}

// The first reading and the last, since a live check is several runs.
void add_error_counters(const Recording& recording, Json& run) {
  for (const Telemetry& record : recording.telemetry) {
    if (record.probe != telemetry::kBefore && record.probe != telemetry::kAfter) continue;
    const Json counters = json_of(record.readings);
    for (const auto& [name, count] : counters.items()) {
      Json& reading = run[telemetry::kErrorCounters][name][record.probe];
      if (reading.is_null() || record.probe == telemetry::kAfter) reading = count;
    }
  }
}

Number others_share(const Recording& recording) {
  Number most;
  for (const Telemetry& after : recording.telemetry) {
    const Number share = telemetry::kOthersShare.in(after.readings);
    if (share > most.value_or(0) && share <= 1) most = share;
  }
  return most;
}

double interrupted_samples(const Recording& recording) {
  double count = 0;
  for (const Series& series : recording.series) count += series.interrupted;
  return count;
}

void warn_of_errors(const Recording& recording, std::vector<std::string>& warnings) {
  std::map<std::string, std::set<std::string>> disturbed;  // probes, by the reason
  for (const Gap& gap : recording.gaps) {
    if (gap.cause == Gap::Cause::disturbed) {
      disturbed[gap.reason].insert(gap.probe);
    } else if (gap.is_error() || gap.cause == Gap::Cause::unproven) {
      warnings.push_back(fmt::format("{}{}{} failed: {}", gap.probe, gap.params.empty() ? "" : " ",
                                     describe(gap.params), gap.reason));
    }
  }
  for (const auto& [reason, probes] : disturbed)
    warnings.push_back(fmt::format("{} probe(s) stayed disturbed: {}", probes.size(), reason));
}

void warn_of_pcie_pairs(const Recording& recording, const Device& gpu,
                        std::vector<std::string>& warnings) {
  for (const Fault& fault : faults_in(recording.gaps)) {
    for (const Peer& peer : gpu.peers) {
      if (fault.peer != peer.index || !fault.blames_host(peer)) continue;
      warnings.push_back(fmt::format(
          "GPU {} is reached over PCIe, where a copy that hangs or corrupts is the host's doing: "
          "see to its IOMMU and ACS",
          peer.index));
    }
  }
}

void warn_of_share(const Device& gpu, std::vector<std::string>& warnings) {
  if (gpu.is_whole()) return;
  warnings.push_back(
      fmt::format("this is {}, and its figures are not the whole GPU's{}", gpu.share_name(),
                  gpu.is_mig_slice() ? "" : "; other users of that GPU cannot be detected"));
}

void warn_of_others(const Recording& recording, std::vector<std::string>& warnings) {
  if (const Number share = others_share(recording)) {
    warnings.push_back(fmt::format(
        "another process took up to {:.1f}% of the GPU's time; {} sample(s) that it interrupted "
        "were taken again",
        100 * *share, interrupted_samples(recording)));
  }
  if (std::ranges::any_of(recording.series, &Series::beside_copies)) {
    warnings.emplace_back(
        "another process was copying to or from this GPU: the figures that this spoils are marked, "
        "but not their curves");
  }
}

}  // namespace

Json sum_up_run(const Recording& recording) {
  Json run = recording.run;
  run.erase("methods");
  run.erase(telemetry::kErrorCounters);
  run["seconds"] = rounded(recording.seconds);
  run["complete"] = recording.complete;
  for (const Gap& gap : recording.gaps) {
    if (gap.cause == Gap::Cause::corrupted) run["wrong_results"].push_back(gap.reason);
  }
  if (std::ranges::any_of(recording.gaps, &Gap::is_error))
    run[kFaults] =
        collect(faults_in(recording.gaps), [](const Fault& fault) { return json_of(fault); });
  if (!recording.repeated.empty()) run["repeated_probes"] = recording.repeated;
  if (const Number share = others_share(recording))
    run[telemetry::kOthersShare.name] = rounded(share);
  const auto readings = readings_of(recording);
  for (const char* key : {telemetry::kSmMhz.name, telemetry::kMemoryMhz.name,
                          telemetry::kTemperature.name, telemetry::kPower.name}) {
    add_range(readings, key, run);
  }
  run[telemetry::kThrottleReasons.name] = throttle_reasons(readings);
  add_error_counters(recording, run);
  const auto start = std::ranges::find(recording.telemetry, "", &Telemetry::probe);
  if (start != recording.telemetry.end()) {
    for (const char* key :
         {telemetry::kCpus.name, telemetry::kNumaNodes.name, telemetry::kCpusNearGpu.name}) {
      if (start->readings.contains(key)) run[key] = json_of(start->readings)[key];
    }
  }
  return run;
}

std::vector<std::string> warnings_of(const Recording& recording, const Device& gpu) {
  std::vector<std::string> warnings = recording.warnings;
  warn_of_errors(recording, warnings);
  warn_of_pcie_pairs(recording, gpu, warnings);
  warn_of_share(gpu, warnings);
  warn_of_others(recording, warnings);
  return warnings;
}

}  // namespace warpgauge
