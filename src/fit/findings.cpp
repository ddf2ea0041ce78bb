#include "fit/findings.hpp"

#include <algorithm>
#include <cmath>

#include "samples/codec.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

// Samples keep the method that they were taken with, whichever release fits them.
std::string method_of(const Probe* probe, const Json& methods) {
  if (probe == nullptr) return "driver/1";
  const std::string first_version =
      std::string(probe->method.substr(0, probe->method.find('/'))) + "/1";
  return text_of(member(methods, probe->name), first_version);
}

Metric absent_metric(const Absence& why, Number rejected = {}) {
  return {.status = why.status,
          .reason = why.reason,
          .rejected_value = rejected,
          .read_zero = why.read_zero};
}

}  // namespace

void Findings::set(const FigureInfo& figure, const std::optional<Estimate>& estimate) {
  if (!estimate) return;
  if (!std::isfinite(estimate->value) || estimate->value < 0)
    return undecided(figure, "the samples give a figure that is negative or not finite");
  metrics_[&figure] = {.status = Status::ok,
                       .value = estimate->value,
                       .interval = estimate->interval,
                       .sm_mhz = estimate->sm_mhz,
                       .stable = estimate->stable};
  if (figure.in_ns == nullptr) return;
  if (!estimate->sm_mhz) return undecided(*figure.in_ns, "the samples carry no clock");
  set(*figure.in_ns, scaled(*estimate, 1e3 / *estimate->sm_mhz));
}

void Findings::take(const FigureInfo& figure, const Fields& wanted, double scale) {
  const Probe& probe = *figure.source.probe;
  if (const auto result = evidence_.one(probe, wanted)) return set(figure, scaled(*result, scale));
  withhold(figure, evidence_.absence(probe, wanted));
}

void Findings::set_whole_gpu_rate(const FigureInfo& figure, const Series& per_cycle, double scale) {
  const auto rate = per_second(per_cycle);
  const Number sms = evidence_.device.sm_count;
  if (!rate || !sms)
    return undecided(figure, "it needs the samples' clocks and the header's sm_count");
  set(figure, scaled(*rate, *sms * scale));
}

void Findings::mark_lower_bound(const FigureInfo& figure, const std::string& reason) {
  if (!get(figure)) return;
  metrics_[&figure].status = Status::lower_bound;
  metrics_[&figure].reason = reason;
  if (figure.in_ns != nullptr) mark_lower_bound(*figure.in_ns, reason);
}

void Findings::set_rounds(const FigureInfo& figure, const std::vector<double>& values) {
  if (!get(figure) || values.size() < 2) return;
  Metric& metric = metrics_.at(&figure);
  // A law through the cases' medians joins points of fast and of slow rounds.
  if (figure.quantity.origin == Origin::fitted) metric.value = median(values);
  const Interval ends = median_interval(values);
  metric.interval = {std::min(ends.low, *metric.value), std::max(ends.high, *metric.value)};
  metric.rounds = static_cast<double>(values.size());
}

void Findings::withhold(const FigureInfo& figure, const Absence& why, Number rejected) {
  metrics_[&figure] = absent_metric(why, rejected);
  if (figure.in_ns != nullptr) withhold(*figure.in_ns, why);
}

std::optional<Estimate> Findings::get(const FigureInfo& figure) const {
  const auto found = metrics_.find(&figure);
  if (found == metrics_.end() || !found->second.value) return std::nullopt;
  const Metric& metric = found->second;
  return Estimate{*metric.value, metric.interval, metric.sm_mhz, metric.stable};
}

Metric Findings::metric(const FigureInfo& figure) const {
  Metric resolved = metrics_.contains(&figure)
                        ? metrics_.at(&figure)
                        : absent_metric(evidence_.absence(*figure.source.probe));
  const Probe* probe = figure.source.probe;
  if (probe != nullptr && probe->unproven && (resolved.value || is_trouble(resolved.status)))
    resolved.unproven = true;
  resolved.key = figure.key;
  resolved.unit = figure.quantity.unit;
  return resolved;
}

std::vector<Metric> Findings::metrics(const Json& methods) const {
  std::vector<Metric> all;
  for (const FigureInfo* figure : catalogue()) {
    Metric& added = all.emplace_back(metric(*figure));
    if (added.value || added.rejected_value) {
      added.origin = name_of(figure->quantity.origin);
      added.method = method_of(figure->source.probe, methods);
    }
  }
  return all;
}

void Findings::add_cases(const Table& table, const char* column) {
  for (const Series* series : evidence_.select(table.probe)) {
    const Estimate result = estimate_of(*series);
    Json& row = place_of(table, models).emplace_back(json_of(series->params));
    row[column] = rounded(result.value);
    if (result.sm_mhz) row["sm_mhz"] = rounded(result.sm_mhz);
  }
}

}  // namespace warpgauge
