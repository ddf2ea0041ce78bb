#pragma once

#include <warpgauge/workload.hpp>

#include "profile/profile.hpp"

namespace warpgauge {

// From the driver's limits in the profile. Throws InputError for a block that cannot be launched,
// and MeasureError where the profile lacks a limit.
Occupancy occupancy_of(const Profile& profile, const Workload& work);

}  // namespace warpgauge
