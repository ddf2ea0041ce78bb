// Little's law: rate = bytes in flight / latency, up to a peak. Near the peak requests queue, so
// the bytes that really fill DRAM are read from the curve, beside the law's.
#include <algorithm>
#include <cmath>
#include <map>

#include "fit/topics.hpp"
#include "numerics/line.hpp"
#include "numerics/staircase.hpp"
#include "topics/occupancy.hpp"

namespace warpgauge::occupancy {
namespace {

// Launch shapes with the same bytes in flight count as one point.
Curve rate_by_bytes_in_flight(const std::vector<const Series*>& cases) {
  std::map<double, Curve> shapes;
  for (const Series* series : cases) {
    const double bytes = param(*series, kBytesInFlight);
    if (bytes > 0) shapes[bytes].push_back({bytes, estimate_of(*series)});
  }
  Curve curve;
  for (const auto& [bytes, points] : shapes) curve.push_back({bytes, estimate_of(points)});
  return curve;
}

void fit_littles_law(const Evidence& evidence, Findings& findings) {
  const Probe& probe = kInFlight;
  const Curve rates = rate_by_bytes_in_flight(evidence.select(probe));
  const Number sm_count = evidence.device.sm_count;
  if (rates.size() < 6 || !sm_count || !evidence.finished(probe)) return;
  findings.add_cases({probe, {"occupancy", "shapes"}}, "gb_s");
  const Estimate peak = estimate_of(std::span(rates).last(3));
  Curve latencies;
  for (const Point& point : rates) {
    if (point.y.value < peak.value / 3)
      latencies.push_back({point.x, quotient({point.x * *sm_count}, point.y)});
  }
  if (latencies.size() < 2) {
    return findings.undecided({kRequestLatency, kLittleBytes, kFillBytes},
                              "the sweep holds too few light loads");
  }
  const Estimate latency = estimate_of(latencies);
  findings.set(kRequestLatency, latency);
  findings.set(kLittleBytes, scaled(latency, peak.value / *sm_count));
  findings.set(kFillBytes, crossing(rates, 0.95 * peak.value));
  // A curve that is still rising has not shown the peak.
  if (rates.back().y.value > 1.05 * rates[rates.size() - 3].y.value) {
    for (const FigureInfo& figure : Figures{kLittleBytes, kFillBytes})
      findings.mark_lower_bound(figure, "the rate was still rising at the most bytes in flight");
  }

  Json rows = rows_of(rates, kLittleCurve.x.name, kLittleCurve.y.name);
  for (std::size_t i = 0; i < rates.size(); ++i) {
    const double by_law = std::min(peak.value, rates[i].x * *sm_count / latency.value);
    rows[i]["residual"] = rounded_share(1 - (by_law / rates[i].y.value));
  }
  place_of(kLittleCurve, findings.models) = {
      {"latency_ns", rounded(latency.value)}, {"peak_gb_s", rounded(peak.value)}, {"points", rows}};
}

void fit_loaded_latency(const Evidence& evidence, Findings& findings) {
  const Probe& probe = kLoadedChase;
  const Curve curve = evidence.curve(probe, {}, kLoad);
  if (curve.size() < 4 || !evidence.finished(probe)) return;
  findings.add_cases(kLoadedCurve);
  const double load = 0.9 * curve.back().x;
  const auto above = std::ranges::upper_bound(curve, load, {}, &Point::x);
  if (above == curve.begin()) return findings.undecided(kLoadedLatency, "no load was light enough");
  const Point& below = *std::prev(above);
  const auto [low, high] = std::minmax(below.y.value, above->y.value);
  findings.set(kLoadedLatency, Estimate{std::lerp(below.y.value, above->y.value,
                                                  (load - below.x) / (above->x - below.x)),
                                        Interval{low, high}, below.y.sm_mhz});
}

}  // namespace

void fit_latency_hiding(const Evidence& evidence, Findings& findings) {
  fit_littles_law(evidence, findings);
  fit_loaded_latency(evidence, findings);
}

}  // namespace warpgauge::occupancy
