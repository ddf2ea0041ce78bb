// profile.json as plain values.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "base/statistics.hpp"
#include "hardware/device.hpp"
#include "topics/topic.hpp"

namespace warpgauge {

inline constexpr int kProfileSchema = 1;

enum class Status {
  ok,
  lower_bound,
  not_applicable,
  skipped,
  undecided,
  failed,
  disturbed,
  invalid
};

std::string_view name_of(Status status);

// Whether a figure is missing because something went wrong.
inline bool is_trouble(Status status) {
  return status == Status::failed || status == Status::disturbed || status == Status::invalid;
}

struct Metric {
  std::string key{};
  Status status = Status::skipped;
  Number value{};  // with ok and lower_bound, and no other status
  std::string unit{};
  std::string origin{};
  std::string method{};
  std::optional<Interval> interval{};
  Number rounds{};  // over which the interval was taken, if it shows a drift
  Number sm_mhz{};
  bool stable = true;
  std::string reason{};
  Number rejected_value{};
  bool read_zero = false;  // it is invalid because the hardware did no work at all
  bool unproven = false;   // it comes from a probe that has never run on its hardware before

  // Its highest round over its lowest, if they are enough to show a drift.
  [[nodiscard]] Number drift() const;
};

struct Profile {
  Json device = Json::object();  // as stored, with what a later release added; code reads gpu()
  Json host = Json::object();
  Json run = Json::object();
  std::vector<std::string> warnings{};
  std::vector<Metric> metrics{};
  Json models = Json::object();

  // Null if it has no such key.
  [[nodiscard]] const Metric* find(std::string_view key) const;
  [[nodiscard]] Number value(const FigureInfo& figure) const;
  [[nodiscard]] Device gpu() const;
};

std::string to_text(const Profile& profile);

// Both throw InputError.
Profile parse_profile(std::string_view text);
Profile read_profile(const std::filesystem::path& file);

// With no models but the peers' rows and the translation's spans. The others are most of a profile,
// and of the time to read it.
Profile parse_profile_without_curves(std::string_view text);

// One metric from a profile's text, or from its start, with no look at the rest.
std::optional<Metric> find_metric_in(std::string_view text, const std::string& key);

}  // namespace warpgauge
