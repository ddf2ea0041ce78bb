// Two GPUs side by side, with no verdict: neither of two different cards is a regression.
#pragma once

#include "check/comparison.hpp"

namespace warpgauge {

struct Ratio {
  std::string key;
  std::string unit;
  double first, second;
  Number ratio;          // the second over the first
  std::string reason{};  // why there is none
  Number ratio_in_ns{};  // of a figure in cycles
};

// Of each figure that both have.
std::vector<Ratio> ratios_between(const Profile& first, const Profile& second,
                                  const CompareOptions& options);

std::string ratio_table(const std::vector<Ratio>& ratios, const Profile& first,
                        const Profile& second);
Json json_of(const std::vector<Ratio>& ratios);

}  // namespace warpgauge
