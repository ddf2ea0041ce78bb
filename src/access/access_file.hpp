// A warp's access to and from JSON. The readers throw InputError.
#pragma once

#include <warpgauge/access.hpp>

#include "base/json.hpp"

namespace warpgauge {

inline constexpr std::size_t kMostPatterns = 10'000;

WarpAccess warp_access_of(const Json& description);

// Of one description or a list. The members of `flags` take the place of each one's own.
std::vector<WarpAccess> warp_accesses_of(const Json& descriptions, const Json& flags);

// The same access as a list of lanes, with nothing left to work out.
Json lanes_json(const WarpAccess& access);

}  // namespace warpgauge
