// An integer expression of C in one variable, `lane`.
#pragma once

#include <cstdint>
#include <string_view>

namespace warpgauge {

inline constexpr std::size_t kMostExpressionBytes = 1024;

// In signed 64 bits. Throws InputError for a mistake, and for what C leaves undefined.
std::int64_t evaluate(std::string_view expression, std::int64_t lane);

}  // namespace warpgauge
