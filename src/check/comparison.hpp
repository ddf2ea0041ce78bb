// What moved between two profiles.
#pragma once

#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/symbol.hpp"
#include "profile/profile.hpp"

namespace warpgauge {

struct Change {
  enum class Kind {
    regressed,
    lost,  // it had a value, and its probe has now failed or been disturbed
    improved,
    changed,  // neither direction is better
    incomparable,
  };

  Kind kind;
  Symbol key;
  Symbol unit{};
  Number before{}, after{};
  Number before_mhz{}, after_mhz{};
  double allowed = 0;    // the share by which it could have moved unremarked
  std::string reason{};  // where there are no two values to compare

  // Infinite from zero.
  [[nodiscard]] double moved_share() const;
};

// A difference in the circumstances, such as the driver.
struct Circumstance {
  std::string name;
  std::string before;
  std::string after;
};

struct Comparison {
  std::vector<Change> changes{};  // regressions first
  std::vector<Circumstance> circumstances{};
  std::size_t compared = 0;
  bool has_measured = false;  // among those

  [[nodiscard]] auto count(Change::Kind kind) const {
    return std::ranges::count(changes, kind, &Change::kind);
  }
  [[nodiscard]] ExitCode exit_code() const;
};

struct CompareOptions {
  double threshold = 0.05;          // a share
  std::vector<std::string> only{};  // patterns of keys; none for all

  [[nodiscard]] bool wants(const std::string& key) const;
};

// What the driver says, with its unit.
inline constexpr std::array<std::pair<DeviceFact, const char*>, 4> kComparedSizes{
    {{&Device::sm_count, "count"},
     {&Device::memory_bytes, "bytes"},
     {&Device::memory_bus_bits, "bits"},
     {&Device::l2_bytes, "bytes"}}};

// Of those, and of the metrics.
std::vector<std::string> compared_keys();

// Empty where the two values can be held against each other.
std::string why_incomparable(const FigureInfo& figure, const Profile& before, const Profile& after);

Comparison compare_profiles(const Profile& before, const Profile& after,
                            const CompareOptions& options);

}  // namespace warpgauge
