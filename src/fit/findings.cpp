#include "fit/findings.hpp"

#include <cmath>
#include <stdexcept>

#include "profile/catalogue.hpp"
#include "samples/probes.hpp"

namespace warpgauge {
namespace {

// Samples keep the method that they were taken with, whichever release fits them.
std::string method_of(const MetricInfo& info, const Json& methods) {
  const ProbeInfo* probe = find_probe(info.probe);
  if (probe == nullptr) return "driver/1";
  const std::string first_version =
      std::string(probe->method.substr(0, probe->method.find('/'))) + "/1";
  return text_of(member(methods, std::string(info.probe)), first_version);
}

}  // namespace

Metric& Findings::start(const std::string& key) {
  if (find_metric(key) == nullptr) throw std::logic_error(key + " is not in the catalogue");
  return metrics_[key] = Metric{};
}

void Findings::set(const std::string& key, const std::optional<Estimate>& estimate) {
  if (!estimate) return;
  if (!std::isfinite(estimate->value) || estimate->value < 0) {
    undecided(key, "the samples give a figure that is negative or not finite");
    return;
  }
  start(key) = {.status = Status::ok,
                .value = estimate->value,
                .interval = estimate->interval,
                .sm_mhz = estimate->sm_mhz,
                .stable = estimate->stable};
  const std::string twin = nanosecond_twin(key);
  if (twin.empty()) return;
  if (estimate->sm_mhz) {
    set(twin, scaled(*estimate, 1e3 / *estimate->sm_mhz));
  } else {
    undecided(twin, "the samples carry no clock");
  }
}

void Findings::set_lower_bound(const std::string& key, const Estimate& estimate,
                               const std::string& reason) {
  set(key, estimate);
  if (Metric& metric = metrics_.at(key); metric.value) {
    metric.status = Status::lower_bound;
    metric.reason = reason;
  }
}

void Findings::withhold(const std::string& key, const Absence& why,
                        std::optional<double> rejected) {
  start(key) = {.status = why.status, .reason = why.reason, .rejected_value = rejected};
  if (const std::string twin = nanosecond_twin(key); !twin.empty()) withhold(twin, why);
}

std::optional<Estimate> Findings::get(const std::string& key) const {
  const auto found = metrics_.find(key);
  if (found == metrics_.end()) return std::nullopt;
  const Metric& metric = found->second;
  if (!metric.value) return std::nullopt;
  return Estimate{*metric.value, metric.interval, metric.sm_mhz, metric.stable};
}

std::vector<Metric> Findings::metrics(const Evidence& evidence, const Json& methods) const {
  std::vector<Metric> all;
  for (const MetricInfo& info : catalogue()) {
    Metric metric;
    if (const auto found = metrics_.find(info.key); found != metrics_.end()) {
      metric = found->second;
    } else {
      const Absence why = evidence.absence(info.probe);
      metric = {.status = why.status, .reason = why.reason};
    }
    metric.key = info.key;
    metric.unit = info.quantity.unit;
    if (metric.value || metric.rejected_value) {
      metric.origin = info.quantity.origin;
      metric.method = method_of(info, methods);
    }
    all.push_back(std::move(metric));
  }
  return all;
}

}  // namespace warpgauge
