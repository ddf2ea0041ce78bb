#pragma once

#include <string>

#include "profile/profile.hpp"

namespace warpgauge {

// The profile for a person to read: the GPU, the run, then every metric by topic.
std::string render_table(const Profile& profile, bool colour);

// However the file has them. Keys of a later version come last.
std::vector<const Metric*> in_catalogue_order(const Profile& profile);

}  // namespace warpgauge
