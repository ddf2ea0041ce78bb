// Which figures give which of Accel-Sim's options.
#pragma once

#include <map>

#include "export/feed.hpp"

namespace warpgauge::accel_sim {

// An option's value is fields between commas and colons. One with no feed keeps the base's.
using Feeds = std::map<std::string, std::vector<Feed>>;
using Options = std::map<std::string, std::string>;

// With the separator before each but the first.
std::vector<std::string> fields_in(const std::string& value);

// `base` has the `given` values in it.
Feeds feeds_for(const Profile& profile, const Options& base, const Options& given);

// A warning where these options leave L2 slower than DRAM.
std::optional<std::string> note_on_peaks(const Options& options);

}  // namespace warpgauge::accel_sim
