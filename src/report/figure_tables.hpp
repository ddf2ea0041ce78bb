// A column of figures for each GPU, and for two a column of their ratios.
#pragma once

#include "profile/profile.hpp"

namespace warpgauge {

std::string headline_cards(const std::vector<Profile>& profiles);

// With each one's definition.
std::string all_figures(const std::vector<Profile>& profiles);

}  // namespace warpgauge
