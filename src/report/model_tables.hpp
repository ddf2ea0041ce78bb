// The tables of a profile's models that have no plot, each folded away.
#pragma once

#include <string>
#include <vector>

#include "profile/profile.hpp"

namespace warpgauge {

std::string model_tables(const std::vector<Profile>& profiles);

}  // namespace warpgauge
