#include "check/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

std::string_view name_of(Change::Kind kind) {
  return word_for(kind, {"regressed", "lost", "improved", "changed", "incomparable"});
}

// Infinite from zero.
double moved_share(double before, double after) {
  return before == after ? 0 : (after - before) / std::abs(before);
}

// Empty where the two figures can be held against each other.
std::string why_incomparable(const Metric& before, const Metric& after) {
  if (before.unit != after.unit) return fmt::format("units {} and {}", before.unit, after.unit);
  if (before.method != after.method)
    return fmt::format("methods {} and {}", before.method, after.method);
  return before.status == after.status ? "" : "one is only a lower bound";
}

// The factor by which its rounds strayed from it that way, if they are enough to show a drift.
Number drift_of(const Metric& metric, bool upward) {
  constexpr double kLeastRounds = 5;
  if (!metric.interval || !(metric.rounds >= kLeastRounds) || !(metric.value > 0)) return {};
  if (upward) return metric.interval->high / *metric.value;
  return metric.interval->low > 0 ? *metric.value / metric.interval->low : INFINITY;
}

// The share by which noise alone may move it.
double noise_between(const Metric& before, const Metric& after, const FigureInfo& info) {
  const bool rose = after.value > before.value;
  const Number old_drift = drift_of(before, rose);
  const Number new_drift = drift_of(after, !rose);
  if (!old_drift || !new_drift) return noise_floor(info).share;
  // Each value must lie clearly outside the other's interval. Some drift is slower than a run, and
  // none excuses a rate that is halved or a cost that is doubled.
  constexpr double kMargin = 1.1;
  constexpr double kLeastFactor = 1.2;
  constexpr double kLargestFactor = 1.9;
  const double factor =
      std::clamp(kMargin * std::max(*old_drift, *new_drift), kLeastFactor, kLargestFactor);
  return rose ? factor - 1 : 1 - (1 / factor);
}

// Nothing where it stayed within the noise.
std::optional<Change> change_between(const Metric& before, const Metric& after,
                                     const FigureInfo& info, double threshold) {
  const double allowed = std::max(threshold, noise_between(before, after, info));
  const double moved = moved_share(before.value.value_or(0), after.value.value_or(0));
  if (std::abs(moved) <= allowed) return std::nullopt;
  const bool improved = (moved > 0) == (info.quantity.better == Better::higher);
  // That a lower bound fell shows nothing, since the figure itself may have stayed.
  const bool directed = info.quantity.better != Better::same && after.status == Status::ok;
  const Change::Kind direction = improved ? Change::Kind::improved : Change::Kind::regressed;
  return Change{directed ? direction : Change::Kind::changed, &before, &after, allowed};
}

std::vector<Circumstance> circumstances_of(const Profile& before, const Profile& after) {
  std::vector<Circumstance> found;
  const auto add = [&](const char* name, const Json& old_value, const Json& new_value,
                       double least) {
    const bool close = old_value.is_number() && new_value.is_number() &&
                       std::abs(old_value.get<double>() - new_value.get<double>()) < least;
    if (old_value != new_value && !close)
      found.push_back({name, text_of(old_value, "unknown"), text_of(new_value, "unknown")});
  };
  for (const auto& [name, key] : {std::pair{"GPU", "name"},
                                  {"UUID", "uuid"},
                                  {"VBIOS", "vbios"},
                                  {"ECC", "ecc"},
                                  {"share", "share"},
                                  {"power limit, W", "power_limit_w"}}) {
    add(name, member(before.device, key), member(after.device, key), 0);
  }
  for (const auto& [name, key] : {std::pair{"host", "name"}, {"kernel", "kernel"}})
    add(name, member(before.host, key), member(after.host, key), 0);
  for (const auto& [name, key] : {std::pair{"driver", "driver_version"},
                                  {"toolkit", "toolkit_version"},
                                  {"warpgauge", "tool_version"},
                                  {"effort", "effort"},
                                  {"memory limit, bytes", "max_memory_bytes"},
                                  {"throttle reasons", "throttle_reasons"}}) {
    add(name, member(before.run, key), member(after.run, key), 0);
  }
  add("other processes' share of time", before.run.value("others_share", Json(0)),
      after.run.value("others_share", Json(0)), 0.01);
  for (const auto& [name, key, least] : {std::tuple{"highest SM clock, MHz", "sm_mhz", 20.0},
                                         {"highest memory clock, MHz", "memory_mhz", 20.0},
                                         {"highest temperature, C", "temperature_c", 3.0}}) {
    add(name, member_at(before.run, {key, "max"}), member_at(after.run, {key, "max"}), least);
  }
  return found;
}

std::string cells_of(const Change& change) {
  const Metric& before = *change.before;
  const Metric& after = *change.after;
  if (!before.value || !after.value || change.kind == Change::Kind::incomparable)
    return change.reason;
  std::string cells = fmt::format(
      "{} -> {}, {:+.1f}% (allowed {:.1f}%)", format_quantity(*before.value, before.unit),
      format_quantity(*after.value, after.unit), 100 * moved_share(*before.value, *after.value),
      100 * change.allowed);
  if (before.sm_mhz && after.sm_mhz &&
      std::abs(moved_share(*before.sm_mhz, *after.sm_mhz)) > 0.01) {
    cells += fmt::format(", at {:.0f} -> {:.0f} MHz", *before.sm_mhz, *after.sm_mhz);
  }
  return cells;
}

std::string_view outcome_of(const Comparison& comparison) {
  if (comparison.exit_code() == ExitCode::ok) return "pass";
  return comparison.exit_code() == ExitCode::hardware_failed ? "regressed" : "inconclusive";
}

}  // namespace

ExitCode Comparison::exit_code() const {
  if (count(Change::Kind::regressed) > 0) return ExitCode::hardware_failed;
  return !has_measured || count(Change::Kind::lost) > 0 ? ExitCode::inconclusive : ExitCode::ok;
}

Comparison compare_profiles(const Profile& before, const Profile& after, double threshold,
                            const std::vector<std::string>& only) {
  Comparison comparison{{}, circumstances_of(before, after)};
  for (const FigureInfo* figure : catalogue()) {
    const FigureInfo& info = *figure;
    const Metric* old_metric = before.find(info.key);
    const Metric* new_metric = after.find(info.key);
    const auto matches = [&](const std::string& glob) { return matches_glob(glob, info.key); };
    if (old_metric == nullptr || new_metric == nullptr || !old_metric->value ||
        !(only.empty() || std::ranges::any_of(only, matches)))
      continue;

    if (!new_metric->value) {
      const bool lost = is_trouble(new_metric->status);
      if (!lost && new_metric->status != Status::undecided) continue;
      comparison.changes.push_back(
          {lost ? Change::Kind::lost : Change::Kind::incomparable, old_metric, new_metric, 0,
           fmt::format("{}: {}", name_of(new_metric->status), new_metric->reason)});
    } else if (std::string why = why_incomparable(*old_metric, *new_metric); !why.empty()) {
      comparison.changes.push_back(
          {Change::Kind::incomparable, old_metric, new_metric, 0, std::move(why)});
    } else {
      // The driver's own figures are no evidence that anything was measured.
      comparison.has_measured |= info.source.probe != nullptr;
      ++comparison.compared;
      if (auto change = change_between(*old_metric, *new_metric, info, threshold))
        comparison.changes.push_back(std::move(*change));
    }
  }
  std::ranges::stable_sort(comparison.changes, {}, &Change::kind);
  return comparison;
}

std::string comparison_table(const Comparison& comparison) {
  std::string table;
  for (const Change& change : comparison.changes) {
    table += printable(fmt::format("{:<12} {:<40} {}", name_of(change.kind), change.after->key,
                                   cells_of(change))) +
             '\n';
  }
  if (!comparison.circumstances.empty())
    table += table.empty() ? "What else differs:\n" : "\nWhat else differs:\n";
  for (const auto& [name, before, after] : comparison.circumstances)
    table += printable(fmt::format("  {}: {} -> {}", name, before, after)) + '\n';
  using enum Change::Kind;
  return table + fmt::format("{}{}: {} figures compared, {} regressed, {} improved, {} lost\n",
                             table.empty() ? "" : "\n", outcome_of(comparison), comparison.compared,
                             comparison.count(regressed), comparison.count(improved),
                             comparison.count(lost));
}

Json json_of(const Comparison& comparison) {
  Json json{{"schema", 1},
            {"verdict", outcome_of(comparison)},
            {"compared", comparison.compared},
            {"changes", Json::array()},
            {"circumstances", Json::array()}};
  for (const Change& change : comparison.changes) {
    Json& row = json["changes"].emplace_back(Json{{"key", change.after->key},
                                                  {"kind", name_of(change.kind)},
                                                  {"unit", change.after->unit},
                                                  {"old", rounded(change.before->value)},
                                                  {"new", rounded(change.after->value)},
                                                  {"old_sm_mhz", rounded(change.before->sm_mhz)},
                                                  {"new_sm_mhz", rounded(change.after->sm_mhz)}});
    if (change.reason.empty()) {
      row["allowed"] = rounded(change.allowed);
    } else {
      row["reason"] = change.reason;
    }
  }
  for (const auto& [name, before, after] : comparison.circumstances)
    json["circumstances"].push_back({{"name", name}, {"old", before}, {"new", after}});
  return json;
}

}  // namespace warpgauge
