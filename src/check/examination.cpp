#include "check/examination.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/units.hpp"
#include "topics/telemetry.hpp"

namespace warpgauge {
namespace {

// Shares below the healthy figure.
constexpr double kWarnBelow = 0.05;
constexpr double kFailBelow = 0.10;
constexpr double kEstimateWidening = 2;
// An estimate may be wrong, so with nothing to confirm it, only this much takes a GPU out.
constexpr double kGrossShortfall = 0.30;

void judge(Ruling& ruling, const Expected& expected, Cause cause) {
  const auto amount = [&](double number) { return format_quantity(number, ruling.unit); };
  const double measured = ruling.measured.value_or(0);
  if (measured <= 0)
    return ruling.conclude(Verdict::fail, Cause::zero, "it reads " + amount(measured));
  if (measured > expected.physical_limit) {
    return ruling.conclude(expected.required ? Verdict::inconclusive : Verdict::warn,
                           Cause::impossible,
                           fmt::format("{} is above the physical limit of {}", amount(measured),
                                       amount(*expected.physical_limit)));
  }
  if (!ruling.ceiling || !ruling.healthy_share) return;

  const double healthy = *ruling.ceiling * *ruling.healthy_share;
  const double shortfall = 1 - (expected.is_cost ? healthy / measured : measured / healthy);
  const double widening = ruling.estimate ? kEstimateWidening : 1;
  ruling.verdict = Verdict::pass;
  if (shortfall < widening * kWarnBelow) return;
  const double failing =
      ruling.estimate && !expected.confirmed ? kGrossShortfall : widening * kFailBelow;
  ruling.conclude(
      shortfall < failing ? Verdict::warn : Verdict::fail, cause,
      fmt::format("{} is {:.0f}% {} the {}healthy {}", amount(measured),
                  100 * std::abs((measured / healthy) - 1), expected.is_cost ? "above" : "below",
                  ruling.estimate ? "estimated " : "", amount(healthy)));
}

}  // namespace

Examination::Examination(const Profile& examined, const SpecTable& specs, const Policy& site)
    : profile(examined),
      policy(site),
      device(profile.gpu()),
      sheet(specs.find(device.is_whole() ? device : Device{})),
      architecture(specs.per_cycle_of(device.compute_capability)),
      faults(faults_of(profile)) {}

Number Examination::highest(const Param<>& reading) const {
  const Number most = number_of(member_at(profile.run, {reading.name, "max"}));
  return most > 0 ? most : Number();
}

bool Examination::throttled_by(const std::string& reason) const {
  const Json& reasons = member(profile.run, telemetry::kThrottleReasons.name);
  return std::ranges::any_of(reasons, [&](const Json& seen) { return seen == reason; });
}

bool Examination::is_hot() const {
  return overheated() || highest(telemetry::kTemperature) >= throttle_temperature();
}

bool Examination::fell_short(const std::string& key) const {
  const auto found = std::ranges::find(rulings, key, &Ruling::key);
  return found != rulings.end() && found->measured && found->verdict > Verdict::pass &&
         found->cause < Cause::impossible;
}

void rule_on_absence(Ruling& ruling, const Metric* metric) {
  if (metric != nullptr && metric->status == Status::invalid && metric->read_zero)
    return ruling.conclude(Verdict::fail, Cause::zero, metric->reason);
  const bool wrong_unit = metric != nullptr && metric->value;
  const bool trouble = wrong_unit || (metric != nullptr && is_trouble(metric->status));
  const Verdict if_optional = trouble ? Verdict::warn : Verdict::unjudged;
  ruling.conclude(ruling.required ? Verdict::inconclusive : if_optional, Cause::no_figure,
                  "the profile lacks it");
  if (wrong_unit) {
    ruling.detail = fmt::format("it is in '{:.20}', not {}", metric->unit, ruling.unit);
  } else if (metric != nullptr) {
    ruling.detail = fmt::format("{}: {}", name_of(metric->status), metric->reason);
    if (metric->status == Status::invalid) ruling.cause = Cause::impossible;
  }
}

Ruling ruling_on(const Fault& fault) {
  const bool is_wrong = fault.cause == Gap::Cause::corrupted;
  Ruling ruling{fault.key()};
  ruling.conclude(Verdict::fail, is_wrong ? Cause::wrong_result : Cause::uncorrectable,
                  fault.reason);
  return ruling;
}

Ruling Examination::held(Ruling ruling, const Expected& expected, Cause cause) const {
  ruling.datasheet = expected.datasheet;
  ruling.required = expected.required;
  if (device.is_whole() && expected.ceiling) {
    const Number recorded =
        expected.judges_bound ? Number() : number_in(sheet.healthy, ruling.key.str());
    ruling.ceiling = expected.ceiling;
    ruling.healthy_share = recorded.otherwise(expected.estimate) * expected.derating;
    ruling.estimate = ruling.healthy_share && (!recorded || expected.derating < 1);
  }
  if (ruling.measured) judge(ruling, expected, cause);
  return ruling;
}

Ruling& Examination::hold(DeviceFact fact, const char* unit, const Expected& expected,
                          Cause cause) {
  return rulings.emplace_back(
      held({.key = key_of(fact), .unit = unit, .measured = device.*fact}, expected, cause));
}

Ruling& Examination::hold(const FigureInfo& figure, const Expected& expected, Cause cause) {
  return rulings.emplace_back(ruling_on(figure, profile.find(figure.key), expected, cause));
}

Ruling Examination::ruling_on(const FigureInfo& figure, const Metric* metric,
                              const Expected& expected, Cause cause) const {
  const std::string unit(figure.quantity.unit);
  const bool usable = metric != nullptr && metric->value && metric->unit == unit;
  Ruling ruling =
      held({.key = figure.key, .unit = unit, .measured = usable ? metric->value : Number()},
           expected, cause);
  if (!usable) rule_on_absence(ruling, metric);
  // Rounds that disagree may still agree that it fails.
  const auto fails_at = [&](Number best) {
    return held({.key = figure.key, .measured = best}, expected, cause).verdict == Verdict::fail;
  };
  ruling.is_settled =
      !usable || metric->stable || (!expected.is_cost && fails_at(metric->value * metric->drift()));
  const bool needed = expected.required && !policy.bounds(figure.key);
  const Verdict undecided = needed ? Verdict::inconclusive : Verdict::unjudged;
  if (is_unproven(figure, metric)) {
    if (ruling.verdict > Verdict::pass && ruling.cause != Cause::no_figure)
      ruling.conclude(undecided, Cause::unproven, ruling.detail + kUnprovenProbe);
  } else if (usable && metric->status == Status::ok) {
    ruling.method = metric->method;
  } else if (usable && is_short(ruling, cause) && !expected.judges_bound) {
    ruling.conclude(undecided, Cause::lower_bound, metric->reason);
  }
  return ruling;
}

Ruling& Examination::hold_count(const FigureInfo& figure, Number expected, Number count,
                                Cause cause) {
  Ruling& ruling = rulings.emplace_back(
      Ruling{.key = figure.key, .unit = "count", .ceiling = expected, .measured = count});
  if (!expected || !count) return ruling;
  ruling.healthy_share = 1;
  ruling.verdict = Verdict::pass;
  if (*count < *expected)
    ruling.conclude(Verdict::fail, cause,
                    fmt::format("{} where {} are expected", *count, *expected));
  return ruling;
}

void Examination::remark(const std::string& key, Verdict verdict, Cause cause, std::string detail) {
  rulings.emplace_back(Ruling{key}).conclude(verdict, cause, std::move(detail));
}

}  // namespace warpgauge
