// From a pattern as its author writes it to each lane's address. All throw InputError.
#pragma once

#include <warpgauge/access.hpp>

#include <string_view>

#include "hardware/banks.hpp"

namespace warpgauge {

using Indices = std::array<std::optional<std::int64_t>, WarpRequest::kLanes>;

// Each lane's element, before any swizzle.
Indices indices_of(const WarpPattern& pattern);

Indices swizzled(Indices indices, const Swizzle& swizzle);

// That of the access, were these its elements.
WarpRequest request_at(const Indices& indices, const WarpAccess& access);
WarpRequest request_of(const WarpAccess& access);

// "0,1,-,3": a hyphen is an inactive lane.
std::vector<std::optional<std::int64_t>> parse_lanes(std::string_view text);

// "3,3,3" or "Swizzle<3,3,3>"
Swizzle parse_swizzle(std::string_view text);

}  // namespace warpgauge
