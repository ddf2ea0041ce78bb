// Curves over two axes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/axis.hpp"

namespace warpgauge {

struct Trace {
  enum class Style { measured, dots, model, stems, dense };  // dense: a line with few marks

  std::size_t gpu;
  std::size_t kind;  // among the chart's kinds
  std::vector<std::pair<double, double>> points;
  Style style = Style::measured;
};

// A key value, written beside its point.
struct Label {
  std::size_t gpu;
  std::size_t kind;
  std::pair<double, double> point;
  std::string text;
};

// With one GPU, colours tell the kinds apart. With several they tell the GPUs, and shapes the
// kinds.
struct Chart {
  Axis x;
  Axis y;
  std::vector<std::string> kinds;
  std::string model_name{};  // what the dashed lines are
  std::vector<Trace> traces{};
  std::vector<Label> labels{};
};

// Nothing where there is nothing to draw.
std::optional<std::string> svg_of(Chart chart, const std::string& title,
                                  const std::vector<std::string>& gpus);

}  // namespace warpgauge
