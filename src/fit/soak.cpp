// The soak's windows, summed up.
#include "topics/soak.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "fit/topics.hpp"

namespace warpgauge::soak {
namespace {

using Windows = std::vector<const Series*>;

// Until then the power controller is still finding its clock, and NVML's mean holds the time
// before.
constexpr double kSettlingSeconds = 2.5;
constexpr std::size_t kStretch = 5;

const Figures kRates{kTensorRate, kDram, kSmClock, kTensorHeld, kDramHeld};

double work_of(const Series* window) { return median(window->samples); }
double mhz_of(const Series* window) { return window->sm_mhz.empty() ? 0 : median(window->sm_mhz); }
double dram_rate_of(const Series* window) { return param(*window, kDramRate); }

Estimate last_quarter(const std::vector<double>& values) {
  const std::vector last(values.end() - static_cast<std::ptrdiff_t>((values.size() + 3) / 4),
                         values.end());
  return {median(last), median_interval(last)};
}

// One odd window is no sag, so it is of running medians.
double share_held(const std::vector<double>& values) {
  std::vector<double> medians;
  for (auto first = values.begin(); first + kStretch <= values.end(); ++first)
    medians.push_back(median({first, first + kStretch}));
  return std::ranges::min(medians) / std::ranges::max(medians);
}

// A GPU that sags lowers its clock. Less work per cycle means that another process had a turn.
Windows uninterrupted(Windows windows) {
  const double best = std::ranges::max(collect(windows, work_of));
  std::erase_if(windows, [&](const Series* window) { return work_of(window) < 0.96 * best; });
  return windows;
}

void fit_rates(const Windows& settled, const std::function<double(const Series*)>& tensor_rate_of,
               Findings& findings) {
  const Windows clean = uninterrupted(settled);
  if (clean.size() < kStretch || 10 * clean.size() < 9 * settled.size()) {
    const Absence why{
        Status::disturbed,
        fmt::format("the tensor cores lost time in {} of {} windows, as to another process",
                    settled.size() - clean.size(), settled.size())};
    for (const FigureInfo& figure : kRates) findings.withhold(figure, why);
    return;
  }
  const auto tensor_rates = collect(clean, tensor_rate_of);
  const auto dram_rates = collect(clean, dram_rate_of);
  findings.set(kTensorRate, last_quarter(tensor_rates));
  findings.set(kDram, last_quarter(dram_rates));
  findings.set(kSmClock, last_quarter(collect(clean, mhz_of)));
  findings.set(kTensorHeld, share_held(tensor_rates));
  findings.set(kDramHeld, share_held(dram_rates));
  if (tensor::kFastest.in(clean.front()->params) != true)
    findings.mark_lower_bound(kTensorRate,
                              "this is mma.sync, and the GPU may have a faster instruction");
}

std::vector<double> readings_in(const Windows& windows, const Param<>& reading) {
  std::vector<double> values;
  for (const Series* window : windows) {
    if (const Number value = reading.in(window->params)) values.push_back(*value);
  }
  return values;
}

void fit_readings(const Windows& settled, Number limit_w, Findings& findings) {
  for (const FigureInfo& figure : Figures{kPower, kAtPowerLimit, kTemperature})
    findings.withhold(figure, {Status::skipped, "NVML gave no such reading"});
  if (const auto degrees = readings_in(settled, telemetry::kTemperature); !degrees.empty())
    findings.set(kTemperature, std::ranges::max(degrees));
  const auto watts = readings_in(settled, telemetry::kPower);
  if (watts.empty()) return;
  findings.set(kPower, median(watts));
  const auto at_limit =
      std::ranges::count_if(watts, [&](double drawn) { return drawn >= 0.95 * limit_w; });
  if (limit_w)
    findings.set(kAtPowerLimit, static_cast<double>(at_limit) / static_cast<double>(watts.size()));
}

void fit_load(const Evidence& evidence, Findings& findings) {
  Windows windows = evidence.select(kLoad);
  if (windows.empty()) return;
  std::ranges::stable_sort(windows, {}, [](const Series* window) { return param(*window, kAt); });
  const auto tensor_rate_of = [&](const Series* window) {
    return *(1e-6 * work_of(window) * mhz_of(window) * evidence.device.sm_count);
  };
  for (const Series* window : windows) {
    Json row{{kTimeline.tensor_rate.name, rounded(tensor_rate_of(window))},
             {kTimeline.sm_mhz.name, rounded(mhz_of(window))}};
    for (const Param<>& column :
         {kTimeline.at, kTimeline.dram_rate, kTimeline.power, kTimeline.temperature}) {
      if (const Number value = column.in(window->params)) row[column.name] = rounded(value);
    }
    place_of(kTimeline, findings.models).push_back(std::move(row));
  }
  findings.set(kSeconds, param(*windows.back(), kAt));

  std::erase_if(windows,
                [](const Series* window) { return param(*window, kAt) < kSettlingSeconds; });
  fit_readings(windows, evidence.device.power_limit_w, findings);
  const bool has_clocks = std::ranges::all_of(
      windows, [&](const Series* window) { return tensor_rate_of(window) > 0; });
  if (windows.size() < kStretch || !has_clocks)
    return findings.undecided(
        kRates, "it needs five settled windows, their clocks and the header's sm_count");
  fit_rates(windows, tensor_rate_of, findings);
}

}  // namespace

void fit(const Evidence& evidence, Findings& findings) {
  fit_load(evidence, findings);
  const auto bytes = readings_in(evidence.select(kMemory), kFootprint);
  if (!bytes.empty() && evidence.finished(kMemory))
    findings.set(kTestedMemory, std::ranges::min(bytes));
}

}  // namespace warpgauge::soak
