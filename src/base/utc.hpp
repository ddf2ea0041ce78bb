// Times, as seconds since 1970.
#pragma once

#include <fmt/chrono.h>

#include <ctime>
#include <string>

#include "base/number.hpp"

namespace warpgauge {

inline double seconds_now() { return static_cast<double>(std::time(nullptr)); }

// "2026-12-25T17:00:00Z", or what begins like another form of strptime.
inline Number parse_utc(const std::string& text, const char* form = "%Y-%m-%dT%H:%M:%SZ") {
  std::tm time{};
  if (strptime(text.c_str(), form, &time) == nullptr) return {};
  return static_cast<double>(timegm(&time));
}

// "2026-12-25"
inline std::string format_date(double seconds) {
  return fmt::format("{:%Y-%m-%d}", fmt::gmtime(static_cast<std::time_t>(seconds)));
}

}  // namespace warpgauge
