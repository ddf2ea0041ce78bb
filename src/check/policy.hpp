// What a site expects beyond the datasheet. docs/checking.md has the format.
#pragma once

#include <string>
#include <vector>

#include "check/specs.hpp"

namespace warpgauge {

struct Policy {
  NumbersByName floors{};  // by metric key, in the metric's own unit
  NumbersByName ceilings{};
  Number gpus{};  // on each host
  Number nvlinks{};
  Number pcie_generation{};
  Number pcie_width{};
  Number sm_clock_mhz{};  // that the site locks
  Number power_limit_w{};
  std::vector<std::string> hosts{};
  Number max_age_seconds{};
  // By a word of kSettings, the patterns of which its value must match one.
  std::map<std::string, std::vector<std::string>> required{};
  std::string text{};  // its file on one line, for a report to quote

  [[nodiscard]] bool bounds(const std::string& key) const {
    return floors.contains(key) || ceilings.contains(key);
  }
};

// Throws InputError.
Policy parse_policy(std::string_view text);

// Names or ranges, separated by blanks, commas or line ends, with # for a comment. Throws
// InputError.
std::vector<std::string> parse_host_list(std::string_view text);

}  // namespace warpgauge
