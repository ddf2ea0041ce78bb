// An access with its cost and what was measured of it, as text and as JSON.
#pragma once

#include <warpgauge/access.hpp>

#include "profile/profile.hpp"
#include "samples/recording.hpp"
#include "topics/on_request.hpp"

namespace warpgauge {

struct AccessAnswer {
  WarpAccess access;
  AccessCost cost;
  std::map<std::string, double> measured{};  // passes under "shared", or each level's useful GB/s
};

// A case that was left out becomes a warning. Throws MeasureError where a probe failed.
void add_measurements(const Recording& recording, std::vector<AccessAnswer>& answers);

Json json_of(const AccessAnswer& answer);
std::string render_answer(const Profile& profile, const AccessAnswer& answer);

}  // namespace warpgauge
