// What a figure depends on beside the hardware and its method. Figures compare only where it is
// equal.
#pragma once

#include "profile/profile.hpp"

namespace warpgauge {

// "7 peers"; for most figures, nothing.
std::string conditions_of(const Profile& profile, const FigureInfo& figure);

}  // namespace warpgauge
