#pragma once

#include "check/policy.hpp"
#include "check/specs.hpp"
#include "check/verdict.hpp"
#include "profile/profile.hpp"

namespace warpgauge {

struct Standards {
  SpecTable specs{};
  Policy policy{};
};

// One GPU against its datasheet, or its driver's limits, and the policy.
Subject judge_gpu(const Profile& profile, const Standards& standards);

// Only what needs no standard: its faults, its error counters and its soak.
Subject judge_endurance(const Profile& profile);

}  // namespace warpgauge
