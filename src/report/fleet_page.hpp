#pragma once

#include "check/judge.hpp"
#include "profile/roster.hpp"

namespace warpgauge {

// One HTML file on which a fleet can be signed for, with the verdicts of `check`. Throws
// InputError.
std::string fleet_page(const Roster& roster, const Standards& standards, double now);

}  // namespace warpgauge
