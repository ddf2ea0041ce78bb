#pragma once

#include <stdexcept>

namespace warpgauge {

// Scripts depend on these numbers.
enum class ExitCode { ok = 0, hardware_failed = 1, bad_input = 2, inconclusive = 3 };

// A fault of the hardware outranks a figure that could not be had.
inline ExitCode worse(ExitCode first, ExitCode second) {
  return first == ExitCode::hardware_failed || second == ExitCode::ok ? first : second;
}

// Wrong usage or unreadable input: exit 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Could not measure: exit 3.
struct MeasureError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace warpgauge
