#pragma once

#include <string>
#include <vector>

#include "base/number.hpp"

namespace warpgauge {

struct Tile {
  std::size_t column;
  std::size_t row;
  Number value;  // with none, the tile has no shade
  std::string text;
  std::string title;
  std::string note{};  // below the text
};

struct HeatMap {
  std::string x_title;
  std::string y_title;
  std::string unit;
  std::vector<std::string> columns{};
  std::vector<std::string> rows{};
  std::vector<Tile> tiles{};
};

// The values of the palest and of the darkest shade.
struct ShadeScale {
  Number least{}, most{};

  void widen_to(const HeatMap& map);
};

// The map has tiles.
std::string svg_of(const HeatMap& map, const ShadeScale& scale, const std::string& title);

}  // namespace warpgauge
