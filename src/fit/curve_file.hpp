// Any tool's table of latency against footprint.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "numerics/levels.hpp"

namespace warpgauge {

// What the user says where the file does not.
struct CurveHints {
  std::vector<std::string> columns{};  // footprint and latency, by name or by number from 1
  std::string size_unit{};
  std::string latency_unit{};
  std::vector<std::string> series{};  // as choose_series takes them
};

struct CurveFile {
  Curve points;  // footprints in bytes
  std::string unit;
  bool has_size_unit = false;
  std::vector<std::string> warnings;
};

// Throws InputError.
CurveFile parse_curve(std::string_view text, const CurveHints& hints = {});

// Throws InputError for a level that no machine has, which shows a wrong unit.
void check_capacities(const CurveFile& file, const std::vector<Level>& levels);

}  // namespace warpgauge
