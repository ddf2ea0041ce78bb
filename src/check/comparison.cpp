#include "check/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "profile/conditions.hpp"
#include "profile/faults.hpp"
#include "topics/catalogue.hpp"
#include "topics/launches.hpp"

namespace warpgauge {
namespace {

using Kind = Change::Kind;

// Each value must lie clearly outside the other's interval. Some drift is slower than a run, and
// none excuses a rate that is halved or a cost that is doubled.
constexpr double kMargin = 1.1;
constexpr double kLeastFactor = 1.2;
constexpr double kLargestFactor = 1.9;

// The factor by which its rounds strayed from it that way.
Number drift_of(const Metric& metric, bool upward) {
  if (!metric.interval || !metric.drift()) return {};
  if (upward) return metric.interval->high / *metric.value;
  return metric.interval->low > 0 ? *metric.value / metric.interval->low : INFINITY;
}

// The CPU does this work alone, at either of two paces that lie up to 1.7 times apart. A host may
// keep one for a whole run, and then the rounds show nothing of the other.
bool builds_a_graph(const FigureInfo& info) {
  using namespace launches;
  const std::array figures{&kCaptureNode, &kInstantiateFixed, &kInstantiateNode, &kUpdateNode,
                           &kBreakEven};
  return std::ranges::count(figures, &info) > 0;
}

// The share by which noise alone may move it.
double noise_between(const Metric& before, const Metric& after, const FigureInfo& info) {
  const bool rose = after.value > before.value;
  const auto share_of = [&](double factor) { return rose ? factor - 1 : 1 - (1 / factor); };
  const Number old_drift = drift_of(before, rose);
  const Number new_drift = drift_of(after, !rose);
  const Number drift = larger(old_drift, new_drift);
  const double factor = drift ? std::max(kMargin * *drift, kLeastFactor) : kLargestFactor;
  if (old_drift && new_drift)
    return share_of(builds_a_graph(info) ? kLargestFactor : std::min(factor, kLargestFactor));
  // A run without rounds may have strayed as far again.
  const double floor = noise_floor(info).share;
  return info.quantity.unit == kRate.unit
             ? std::min(floor, share_of(std::min(factor * factor, kLargestFactor)))
             : floor;
}

// Why a move beyond the noise still proves no regression; empty if it does.
std::string why_unsettled(const Metric& before, const Metric& after) {
  if (!after.drift()) return after.stable ? "" : "its samples did not settle";
  const bool rose = after.value > before.value;
  const Number factor = rose ? after.value / before.value : before.value / after.value;
  // A restless host passes from the one run's rounds to the other's by itself.
  const Number bridged = kMargin * drift_of(before, rose) * drift_of(after, !rose);
  return factor < bridged && factor < kLargestFactor
             ? "the host drifted nearly as far within the two runs; measure again"
             : "";
}

// copy/2 takes copy/1's samples in rounds, so a link that halved across an upgrade is still seen.
bool give_one_rate(const FigureInfo& figure, std::string_view method, std::string_view other) {
  return figure.quantity.unit == kRate.unit && std::min(method, other) == "copy/1" &&
         std::max(method, other) == "copy/2";
}

Change change_of(Kind kind, const Metric& before, const Metric& after, std::string reason = "") {
  return {kind,          after.key,    after.unit, before.value,     after.value,
          before.sm_mhz, after.sm_mhz, 0,          std::move(reason)};
}

// Nothing where it stayed within the noise.
std::optional<Change> change_between(const Metric& before, const Metric& after,
                                     const FigureInfo& info, double threshold) {
  // Six SMs are less than 5% of a GPU, and still six too many to lose.
  const bool counts_parts =
      info.quantity.unit == kCount.unit && info.quantity.better != Better::lower;
  const Better better =
      counts_parts && after.value < before.value ? Better::higher : info.quantity.better;
  Change change = change_of(Kind::changed, before, after);
  change.allowed = counts_parts ? 0 : std::max(threshold, noise_between(before, after, info));
  if (std::abs(change.moved_share()) <= change.allowed) return std::nullopt;
  // That a lower bound fell shows nothing, since the figure itself may have stayed.
  if (better == Better::same || after.status != Status::ok) return change;
  change.kind =
      (after.value > before.value) == (better == Better::higher) ? Kind::improved : Kind::regressed;
  if (change.kind == Kind::improved) return change;
  if (const std::string why = why_unsettled(before, after); !why.empty()) {
    change.kind = Kind::lost;
    change.reason = fmt::format("it moved by {:+.1f}%, but {}", 100 * change.moved_share(), why);
  }
  return change;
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

// No choice of metrics hides these.
void compare_runs(const Profile& before, const Profile& after, std::vector<Change>& changes) {
  for (const Fault& fault : faults_of(after)) {
    if (condemns(fault.cause))
      changes.push_back({.kind = Kind::regressed, .key = fault.key(), .reason = fault.reason});
  }
  for (const auto& [side, profile] : {std::pair{"old", &before}, {"new", &after}}) {
    if (member(profile->run, "complete") == false)
      changes.push_back({.kind = Kind::lost,
                         .key = "run.complete",
                         .reason = fmt::format("the {} run did not reach its end", side)});
  }
}

void compare_sizes(const Device& before, const Device& after, const CompareOptions& options,
                   std::vector<Change>& changes) {
  for (const auto& [fact, unit] : kComparedSizes) {
    const bool fell = after.*fact < before.*fact;
    if ((fell || after.*fact > before.*fact) && options.wants(key_of(fact)))
      changes.push_back(
          {fell ? Kind::regressed : Kind::improved, key_of(fact), unit, before.*fact, after.*fact});
  }
}

void compare_figure(const FigureInfo& info, const Profile& before, const Profile& after,
                    double threshold, Comparison& comparison) {
  const Metric* old_metric = before.find(info.key);
  const Metric* new_metric = after.find(info.key);
  if (old_metric == nullptr || new_metric == nullptr || !old_metric->value) return;
  std::optional<Change> change;
  if (!new_metric->value) {
    const bool lost = is_trouble(new_metric->status);
    if (!lost && new_metric->status != Status::undecided) return;
    change = change_of(lost ? Kind::lost : Kind::incomparable, *old_metric, *new_metric,
                       fmt::format("{}: {}", name_of(new_metric->status), new_metric->reason));
    if (new_metric->read_zero) change->kind = Kind::regressed;
  } else if (std::string why = why_incomparable(info, before, after); !why.empty()) {
    change = change_of(Kind::incomparable, *old_metric, *new_metric, std::move(why));
  } else {
    // The driver's own figures are no evidence that anything was measured.
    comparison.has_measured |= info.source.probe != nullptr;
    ++comparison.compared;
    change = change_between(*old_metric, *new_metric, info, threshold);
  }
  if (!change) return;
  // Of a figure in cycles and its twin in nanoseconds, the graver change stands.
  auto& changes = comparison.changes;
  if (info.in_cycles == nullptr || changes.empty() || changes.back().key != info.in_cycles->key) {
    changes.push_back(std::move(*change));
  } else if (change->kind < changes.back().kind) {
    changes.back() = std::move(*change);
  }
}

}  // namespace

double Change::moved_share() const {
  const double from = before.value_or(0);
  const double to = after.value_or(0);
  return from == to ? 0 : (to - from) / std::abs(from);
}

ExitCode Comparison::exit_code() const {
  if (count(Kind::regressed) > 0) return ExitCode::hardware_failed;
  return !has_measured || count(Kind::lost) > 0 ? ExitCode::inconclusive : ExitCode::ok;
}

bool CompareOptions::wants(const std::string& key) const {
  return only.empty() || std::ranges::any_of(only, [&](const std::string& glob) {
           return matches_glob(glob, key);
         });
}

std::vector<std::string> compared_keys() {
  std::vector<std::string> keys = metric_keys();
  for (const auto& [fact, unit] : kComparedSizes) keys.push_back(key_of(fact));
  return keys;
}

std::string why_incomparable(const FigureInfo& figure, const Profile& before,
                             const Profile& after) {
  const Metric& old_metric = *before.find(figure.key);
  const Metric& new_metric = *after.find(figure.key);
  if (old_metric.unit != new_metric.unit)
    return fmt::format("units {} and {}", old_metric.unit, new_metric.unit);
  if (old_metric.method != new_metric.method &&
      !give_one_rate(figure, old_metric.method, new_metric.method))
    return fmt::format("methods {} and {}", old_metric.method, new_metric.method);
  if (old_metric.status != new_metric.status) return "one is only a lower bound";
  const std::string old_conditions = conditions_of(before, figure);
  const std::string new_conditions = conditions_of(after, figure);
  return old_conditions == new_conditions
             ? ""
             : fmt::format("taken with {} and with {}", old_conditions, new_conditions);
}

Comparison compare_profiles(const Profile& before, const Profile& after,
                            const CompareOptions& options) {
  Comparison comparison{.circumstances = circumstances_of(before, after)};
  compare_runs(before, after, comparison.changes);
  compare_sizes(before.gpu(), after.gpu(), options, comparison.changes);
  for (const FigureInfo* figure : catalogue()) {
    if (options.wants(figure->key))
      compare_figure(*figure, before, after, options.threshold, comparison);
  }
  std::ranges::stable_sort(comparison.changes, {}, &Change::kind);
  return comparison;
}

}  // namespace warpgauge
