#pragma once

#include <functional>
#include <string>

#include "profile/profile.hpp"

namespace warpgauge {

// Empty for every key.
using KeyFilter = std::function<bool(const std::string& key)>;

// The profile for a person to read: the GPU, the run, then every metric by topic.
std::string render_table(const Profile& profile, bool colour, const KeyFilter& wanted = nullptr);

// A column for each. With no filter, a figure that none of them has is left out.
std::string render_columns(const std::vector<Profile>& profiles, const KeyFilter& wanted);

// Two lines on the GPU and its run.
std::string heading_of(const Profile& profile, std::size_t like_gpus = 1);

// The value, the status where something went wrong, or else a dash. `metric` may be null.
std::string short_cell(const Metric* metric);

// However the file has them. Keys of a later version come last.
std::vector<const Metric*> in_catalogue_order(const Profile& profile);

}  // namespace warpgauge
