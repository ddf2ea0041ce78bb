// The roofline, from figures that are already found: nothing here is measured.
#include <fmt/format.h>

#include "fit/topics.hpp"
#include "profile/compute_types.hpp"

namespace warpgauge {
namespace {

void fit_ridge(const std::string& key, const Metric& ceiling, const Metric& slope,
               Findings& findings) {
  const auto operations = findings.get(ceiling.key);
  const auto bytes = findings.get(slope.key);
  if (!operations || !bytes) {
    const Metric& missing = operations ? slope : ceiling;
    return findings.withhold(key, {missing.status, fmt::format("it needs {}", missing.key)});
  }
  findings.set(key, scaled(quotient(*operations, *bytes), 1e3));
  if (ceiling.status == Status::lower_bound) findings.mark_lower_bound(key, ceiling.reason);
}

}  // namespace

void fit_roofline(const Evidence& /*evidence*/, Findings& findings) {
  for (const Ceiling& type : compute_ceilings()) {
    const Metric ceiling = findings.metric(type.key);
    if (ceiling.value)
      findings.models["roofline"]["tera_op_s"][type.name] = rounded(*ceiling.value);
    for (const std::string_view level : kRooflineLevels) {
      const Metric slope = findings.metric(fmt::format("{}.read_gb_s", level));
      if (slope.value)
        findings.models["roofline"]["gb_s"][std::string(level)] = rounded(*slope.value);
      fit_ridge(type.ridge_key(level), ceiling, slope, findings);
    }
  }
}

}  // namespace warpgauge
