#include "explain/explanation.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpgauge {

void CaptureExplainer::add(const std::vector<CapturedLaunch>& launches) {
  // A short launch may not show which GPU it is of, but its neighbours do.
  std::string difference;
  for (auto launch = launches.begin(); launch != launches.end() && difference.empty(); ++launch)
    difference = gpu_difference(gpu_, *launch);
  if (difference_.empty()) difference_ = difference;
  for (const CapturedLaunch& launch : launches) add(launch, difference.empty());
}

void CaptureExplainer::add(const CapturedLaunch& launch, bool same_gpu) {
  if (same_gpu) fastest_mhz_ = std::max(fastest_mhz_, launch[counter::kSmClock].value_or(0) / 1e6);
  Symptoms seen = symptoms_of(gpu_, launch, same_gpu);
  const Diagnosis found = diagnose(seen);
  auto named = kernels_.find(launch.kernel);
  if (named == kernels_.end())
    named = kernels_.emplace(launch.kernel, Gathered{kind_by_name(launch.kernel)}).first;
  Gathered& kernel = named->second;
  KernelReport& report = kernel.report;
  ++report.launches;
  if (seen.us) {
    ++kernel.timed;
    report.time_us = report.time_us.value_or(0) + seen.us;
    report.allowed_us = report.allowed_us + (seen.us * allowed_share(seen));
    report.floor_us = report.floor_us + (seen.us * floor_share(seen, found));
  }
  if (projector_ != nullptr && same_gpu && seen.us) {
    const auto known = demands_of(seen);
    if (!report.projection) report.projection.emplace();
    report.projection->add(
        (*projector_)(known ? *known : projector_->guess(kernel.kind, *seen.us, seen.blocks)));
    ++kernel.projected;
  }
  // A launch with no duration weighs next to nothing.
  const auto [verdict, is_new] = kernel.by_bottleneck.try_emplace(found.bottleneck);
  verdict->second.us += seen.us.value_or(1e-6);
  if (is_new || seen.us > verdict->second.longest.us.value_or(0))
    verdict->second.longest = std::move(seen);
}

Explanation CaptureExplainer::finish(std::vector<std::string> warnings) {
  Explanation explanation{{}, std::move(warnings), difference_.empty()};
  if (!explanation.same_gpu) {
    explanation.warnings.push_back(
        fmt::format("the capture is of another GPU than the profile: it {}. The ceilings are that "
                    "GPU's theoretical peaks, not measured ones",
                    valid_utf8(difference_)));
  }
  if (const Number clock = gpu_.find(memory::kSmClock);
      fastest_mhz_ > 0 && fastest_mhz_ / 0.9 < clock) {
    explanation.warnings.push_back(
        fmt::format("the kernels ran at {:.0f} MHz or less, and the profile at {:.0f}; ncu lowers "
                    "the clock unless given --clock-control none",
                    fastest_mhz_, *clock));
  }
  for (auto& [name, kernel] : kernels_) {
    KernelReport& report = explanation.kernels.emplace_back(std::move(kernel.report));
    report.name = name;
    report.symptoms = std::ranges::max_element(kernel.by_bottleneck, {}, [](const auto& verdict) {
                        return verdict.second.us;
                      })->second.longest;
    report.diagnosis = diagnose(report.symptoms);
    report.missing = missing_evidence(report.symptoms);
    if (report.symptoms.us && kernel.timed < report.launches)
      report.missing.emplace_back("duration");
    if (kernel.projected < kernel.timed) report.projection.reset();
    if (!report.time_us || report.diagnosis.bottleneck.empty())
      report.allowed_us = report.floor_us = std::nullopt;
  }
  // With no floor, all of its time may be there to win.
  std::ranges::stable_sort(explanation.kernels, std::greater{}, [](const KernelReport& kernel) {
    return kernel.to_win_us().otherwise(kernel.time_us).value_or(0);
  });
  return explanation;
}

}  // namespace warpgauge
