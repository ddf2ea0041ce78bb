// Plots as SVG. Their colours come from data/plot.css, and each mark has its values as a title.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/number.hpp"
#include "report/axis.hpp"

namespace warpgauge {

struct Trace {
  enum class Style { measured, dots, model, stems, dense };  // dense: a line with few marks

  std::size_t gpu;
  std::size_t kind;  // among the chart's kinds
  std::vector<std::pair<double, double>> points;
  Style style = Style::measured;
  std::string note{};  // written above it, or to its left
};

// With one GPU, colours tell the kinds apart. With several they tell the GPUs, and shapes the
// kinds.
struct Chart {
  Axis x;
  Axis y;
  std::vector<std::string> kinds;
  std::string model_name{};  // what the dashed lines are
  std::vector<Trace> traces{};
};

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

// Nothing where there is nothing to draw.
std::optional<std::string> svg_of(Chart chart, const std::string& title,
                                  const std::vector<std::string>& gpus);
std::optional<std::string> svg_of(const HeatMap& map, const std::string& title);

// With its own styles, for a file.
std::string standalone_svg(const std::string& svg);

}  // namespace warpgauge
