#include "fit/link_law.hpp"

#include <fmt/format.h>

#include "base/units.hpp"

namespace warpgauge::link {
namespace {

bool holds(const Line& law, const Curve& times) {
  if (law.intercept.value <= 0 || law.slope.value <= 0 || law.typical_residual > 0.25) return false;
  // Each term must be the larger one somewhere, or the sizes measured say little about it.
  const double half_rate_bytes = law.intercept.value / law.slope.value;
  return times.front().x < half_rate_bytes && half_rate_bytes < times.back().x;
}

}  // namespace

std::optional<Estimate> LinkFit::latency_us() const {
  return law ? std::optional(law->intercept) : std::nullopt;
}

std::optional<Estimate> LinkFit::half_rate_bytes() const {
  return law ? std::optional(quotient(law->intercept, law->slope)) : std::nullopt;
}

Json LinkFit::model() const {
  Json json{{"peak_gb_s", rounded(peak_gb_s.value)}};
  if (law) {
    json["latency_us"] = rounded(law->intercept.value);
    json["rate_gb_s"] = rounded(1e-3 / law->slope.value);
    json["half_rate_bytes"] = rounded(law->intercept.value / law->slope.value);
  }
  json["points"] = rows_of(times, kBytes.name, "us", law);
  return json;
}

std::optional<LinkFit> fit_link(const Evidence& evidence, const Probe& probe,
                                const Fields& wanted) {
  const Curve times = evidence.sweep(probe, wanted, kBytes);
  if (times.empty()) return std::nullopt;
  auto law = fit_line(times);
  if (law && !holds(*law, times)) law.reset();
  const auto& [bytes, time] = times.back();
  const double ways = includes(wanted, {kDirection("duplex")}) ? 2 : 1;
  // With no law to go by, a copy must last long against any link's few microseconds.
  const double latency_us = law ? law->intercept.value : 5;
  return LinkFit{times, rate_of(ways * bytes, time), law, time.value >= 20 * latency_us};
}

void set_peak(const FigureInfo& figure, const LinkFit& link, Findings& findings) {
  findings.set(figure, link.peak_gb_s);
  if (link.saturated) return;
  findings.mark_lower_bound(figure,
                            fmt::format("the largest copy, {}, is too short to hide the latency",
                                        format_bytes(link.times.back().x)));
}

}  // namespace warpgauge::link
