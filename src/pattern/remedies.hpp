// What removes a bank conflict. Each replaces the pattern's own swizzle.
#pragma once

#include "pattern/pattern.hpp"

namespace warpgauge {

// It is of 0 elements where the swizzle itself makes the conflict.
std::optional<Padding> least_padding(const BankLayout& layout, const WarpAccess& access);

// One with the fewest bits.
std::optional<Swizzle> simplest_swizzle(const BankLayout& layout, const WarpAccess& access);

}  // namespace warpgauge
