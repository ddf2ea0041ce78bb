#pragma once

#include <warpgauge/access.hpp>

#include "profile/profile.hpp"

namespace warpgauge {

// Throws InputError for a pattern that is none, and MeasureError where the profile lacks a
// constant.
AccessCost cost_of(const Profile& profile, const WarpAccess& access);

}  // namespace warpgauge
