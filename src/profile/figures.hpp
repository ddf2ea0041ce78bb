// A profile's figures as the exports and the library take them.
#pragma once

#include <string>
#include <vector>

#include "profile/profile.hpp"

namespace warpgauge {

// The driver's numbers, as "device.sm_count", and then the metrics. Keys that are not spelt like
// keys are left out, so that the rest can serve as names.
std::vector<Metric> figures_of(const Profile& profile);

// "measured" or "driver"; empty for a figure with no value.
std::string_view source_of(const Metric& figure);

// The shortest names that tell the GPUs apart.
std::vector<std::string> gpu_labels(const std::vector<Profile>& profiles);

// "NVIDIA H200 on node3, 2026-12-25T13:45:21Z"
std::string description_of(const Profile& profile);

}  // namespace warpgauge
