// One GPU under examination: what the rules may know of it, and how they hold a figure.
#pragma once

#include <deque>

#include "check/policy.hpp"
#include "check/specs.hpp"
#include "check/verdict.hpp"
#include "profile/faults.hpp"
#include "profile/profile.hpp"

namespace warpgauge {

struct Expected {
  Number datasheet{};
  Number ceiling{};
  // The healthy share for a variant that was never recorded. With none, only recorded ones are
  // judged.
  Number estimate{};
  Number physical_limit{};
  bool required = false;
  // Something beside an estimate shows the fault, such as heat or a size that the driver gives.
  bool confirmed = false;
  // What is left of the healthy share at the clock or the power limit that a policy declares.
  double derating = 1;
  // The ceiling is that of the instruction which gave a lower bound, so the bound can fall short.
  bool judges_bound = false;
  bool is_cost = false;  // the ceiling is the least that is healthy
};

class Examination {
 public:
  Examination(const Profile& examined, const SpecTable& specs, const Policy& site);

  const Profile& profile;
  const Policy& policy;
  const Device device;
  const Spec& sheet;                 // empty for a share of a GPU, which has no ceilings
  const NumbersByName architecture;  // the most that its SMs could do per cycle
  const std::vector<Fault> faults;
  std::deque<Ruling> rulings;
  // From examine_peers:
  std::vector<Peer> reached;  // with their likely links
  std::vector<Ruling> pairs;
  std::string topology;
  std::optional<bool> bridged;

  [[nodiscard]] bool has_sheet() const { return !sheet.name.empty(); }
  // The highest that the run saw of a reading such as the temperature.
  [[nodiscard]] Number highest(const Param<>& reading) const;
  [[nodiscard]] Number value(const FigureInfo& figure) const { return profile.value(figure); }
  [[nodiscard]] bool throttled_by(const std::string& reason) const;
  [[nodiscard]] bool overheated() const {
    return throttled_by("sw_thermal") || throttled_by("hw_thermal");
  }
  [[nodiscard]] double throttle_temperature() const {
    constexpr double kUsualLimit = 88;  // for a profile that lacks the GPU's own
    return device.throttle_temperature_c.value_or(kUsualLimit);
  }
  [[nodiscard]] bool is_hot() const;
  [[nodiscard]] Number boost_mhz() const { return sheet.boost_mhz.otherwise(device.max_sm_mhz); }
  // The boost clock, or the one that the policy declares.
  [[nodiscard]] Number due_mhz() const { return smaller(policy.sm_clock_mhz, boost_mhz()); }
  [[nodiscard]] Number due_sms() const { return sheet.sm_count.otherwise(device.sm_count); }
  // Whether an earlier rule found that figure short.
  [[nodiscard]] bool fell_short(const FigureInfo& figure) const { return fell_short(figure.key); }
  [[nodiscard]] bool fell_short(DeviceFact fact) const { return fell_short(key_of(fact)); }

  // Judges a metric. A shortfall gets `cause`, which the caller may refine.
  Ruling& hold(const FigureInfo& figure, const Expected& expected, Cause cause);
  // The same for one peer's share in it, with the ruling not kept. `metric` may be null.
  [[nodiscard]] Ruling ruling_on(const FigureInfo& figure, const Metric* metric,
                                 const Expected& expected, Cause cause) const;
  // The same for a figure that the driver gives.
  Ruling& hold(DeviceFact fact, const char* unit, const Expected& expected, Cause cause);
  // A count must be the expected one, or more.
  Ruling& hold_count(const FigureInfo& figure, Number expected, Number count, Cause cause);
  // A ruling with no figure.
  void remark(const std::string& key, Verdict verdict, Cause cause, std::string detail);

 private:
  [[nodiscard]] bool fell_short(const std::string& key) const;
  [[nodiscard]] Ruling held(Ruling ruling, const Expected& expected, Cause cause) const;
};

// Whether a ruling is a shortfall with that cause, and not a figure that is missing, zero or
// impossible.
inline bool is_short(const Ruling& ruling, Cause cause) {
  return ruling.verdict > Verdict::pass && ruling.cause == cause;
}

// Whether it comes from a probe that has never run on its hardware. `metric` may be null.
inline bool is_unproven(const FigureInfo& figure, const Metric* metric) {
  const Probe* probe = figure.source.probe;
  return metric != nullptr && (metric->unproven || (probe != nullptr && probe->unproven));
}
inline constexpr const char* kUnprovenProbe = ", by a probe that has never run on such a GPU";

// Says why a metric has no figure to judge. `metric` may be null.
void rule_on_absence(Ruling& ruling, const Metric* metric);

// What a clock, or a rate that follows it, should be.
Expected with_clock_factors(const Examination& gpu, Expected expected, bool under_load);
Cause why_clock_is_low(const Examination& gpu, bool under_load);

// A wrong result or an uncorrectable error.
Ruling ruling_on(const Fault& fault);

// The PCIe link that the GPU should have, one way.
Number expected_pcie_gb_s(const Examination& gpu);
// The most that any reading of its link allows.
Number pcie_limit(const Examination& gpu);

// The figure as it would stand if each peer in reach were the only one. None where the profile has
// only the worst peer's.
std::vector<Metric> metrics_by_peer(const Examination& gpu, const FigureInfo& figure);

// Labels it with the pair's link, and a "?" where that was not recorded.
Ruling of_pair(const Examination& gpu, const Peer& peer, Ruling ruling);

// In the order they run: a later one may use what an earlier one found.
void examine_errors(Examination& gpu);
void examine_run(Examination& gpu);
void examine_sms(Examination& gpu);
void examine_memory(Examination& gpu);
void examine_compute(Examination& gpu);
void examine_host_link(Examination& gpu);
void examine_peers(Examination& gpu);
void examine_soak(Examination& gpu);
// Those that went wrong and have no ruling, and the probes that failed.
void examine_lost_figures(Examination& gpu);

}  // namespace warpgauge
