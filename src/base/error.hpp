#pragma once

#include <stdexcept>

namespace warpgauge {

// Scripts depend on these numbers.
enum class ExitCode { ok = 0, hardware_failed = 1, bad_input = 2, inconclusive = 3 };

// Wrong usage or unreadable input: exit 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Could not measure: exit 3.
struct MeasureError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace warpgauge
