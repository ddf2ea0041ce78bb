#pragma once

#include <optional>
#include <string>

#include "profile/profile.hpp"

namespace warpgauge {

// A diagram from the SMs down to the host, with the sizes, latencies and rates that the profile
// has. Nothing where it has no latency or rate of any level.
std::optional<std::string> hierarchy_svg(const Profile& profile, const std::string& title);

}  // namespace warpgauge
