// The link to the host: its laws by kind of memory, its state, overlap and NUMA placement.
#include <fmt/format.h>

#include <algorithm>

#include "fit/link_law.hpp"
#include "fit/topics.hpp"

namespace warpgauge {
namespace {

void fit_copies(const Evidence& evidence, const std::string& memory, const std::string& direction,
                const std::string& by, Findings& findings) {
  const std::string probe = "host." + memory;
  const std::string name = by == "kernel" ? "kernel_" + direction : direction;
  const std::string key = fmt::format("{}.{}", probe, name);
  const Fields wanted{{"direction", direction}, {"by", by}};
  const auto link = fit_link(evidence, probe, wanted);
  if (!link) return;
  findings.models["host_link"][memory][name] = link->model();
  set_peak(key + "_gb_s", *link, findings);
  if (by == "kernel" || direction == "duplex") return;
  if (const Absence why = evidence.absence(probe, wanted);
      why.status == Status::skipped && evidence.finished(probe)) {
    findings.warnings.push_back(
        fmt::format("{} is from smaller copies: the largest {}", key + "_gb_s", why.reason));
  }
  findings.set(key + "_latency_us", link->latency_us());
  findings.set(key + "_half_rate_bytes", link->half_rate_bytes());
  if (!link->law) {
    findings.undecided(key + "_latency_us", kNoLinkLaw);
    findings.undecided(key + "_half_rate_bytes", kNoLinkLaw);
  }
}

// The highest state seen: a link that is still waking reads low, and none reads high.
void fit_link_state(const Evidence& evidence, Findings& findings) {
  for (const std::string quantity : {"generation", "width"}) {
    for (const Series* series : evidence.select("host.link", {{"quantity", quantity}})) {
      findings.set("host.pcie_" + quantity, std::ranges::max(series->samples));
    }
  }
}

void fit_overlap(const Evidence& evidence, Findings& findings) {
  const auto copy = evidence.one("host.overlap", {{"work", "copy"}});
  const auto compute = evidence.one("host.overlap", {{"work", "compute"}});
  const auto both = evidence.one("host.overlap", {{"work", "both"}});
  if (!copy || !compute || !both) return;
  findings.models["host_link"]["overlap"] = {{"copy_us", rounded(copy->value)},
                                             {"compute_us", rounded(compute->value)},
                                             {"both_us", rounded(both->value)}};
  const Estimate& shorter = copy->value < compute->value ? *copy : *compute;
  Estimate hidden = quotient(difference(sum(*copy, *compute), *both), shorter);
  if (hidden.value < -0.1 || hidden.value > 1.1) {
    return findings.undecided("host.overlap_efficiency",
                              "together they took less than either, or more than both in turn");
  }
  // A share lies between none and all, and noise must not turn "none" into no answer.
  const auto share = [](double value) { return std::clamp(value, 0.0, 1.0); };
  hidden.value = share(hidden.value);
  if (auto& ends = hidden.interval) ends = Interval{share(ends->low), share(ends->high)};
  findings.set("host.overlap_efficiency", hidden);
}

void fit_numa(const Evidence& evidence, const std::string& direction, Findings& findings) {
  Curve rates;
  for (const Series* series : evidence.select("host.numa", {{"direction", direction}})) {
    const double bytes = param(*series, "bytes");
    if (bytes > 0) rates.push_back({param(*series, "node"), rate_of(bytes, estimate_of(*series))});
  }
  if (rates.empty() || !evidence.finished("host.numa")) return;
  findings.models["host_link"]["numa"][direction] = rows_of(rates, "node", "gb_s");
  const auto [worst, best] =
      std::ranges::minmax(rates, {}, [](const Point& point) { return point.y.value; });
  findings.set(fmt::format("host.numa.best_{}_gb_s", direction), best.y);
  const std::string worst_key = fmt::format("host.numa.worst_{}_gb_s", direction);
  if (rates.size() > 1) return findings.set(worst_key, worst.y);
  const Absence why = evidence.absence("host.numa", {{"direction", direction}});
  findings.withhold(worst_key, why.status != Status::undecided
                                   ? why
                                   : Absence{Status::not_applicable, "the host has one NUMA node"});
}

}  // namespace

void fit_host_link(const Evidence& evidence, Findings& findings) {
  for (const char* by : {"engine", "kernel"}) {
    for (const char* direction : {"h2d", "d2h", "duplex"}) {
      fit_copies(evidence, "pinned", direction, by, findings);
    }
  }
  for (const char* direction : {"h2d", "d2h"}) {
    fit_copies(evidence, "registered", direction, "engine", findings);
    fit_copies(evidence, "pageable", direction, "engine", findings);
    fit_numa(evidence, direction, findings);
    for (const char* probe : {"host.opposed", "host.together"}) {
      for (const Series* series : evidence.select(probe, {{"direction", direction}})) {
        findings.set(fmt::format("{}.{}_gb_s", probe, direction),
                     rate_of(param(*series, "bytes"), estimate_of(*series)));
      }
    }
  }
  fit_link_state(evidence, findings);
  fit_overlap(evidence, findings);
  findings.take("host.mapped.latency_cycles", "host.mapped");
}

}  // namespace warpgauge
