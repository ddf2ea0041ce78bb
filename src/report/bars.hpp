// Horizontal bars, in groups of one for each GPU.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/number.hpp"

namespace warpgauge {

struct Bar {
  std::size_t gpu;
  double length;
  std::string text;  // at its end
};

struct BarChart {
  struct Group {
    std::string name;
    std::vector<Bar> bars{};
  };

  std::string title;   // of the lengths
  Number reference{};  // a length that gets a line
  std::vector<Group> groups{};

  // A length that is absent, or not above 0, gets no bar.
  void add(const std::string& group, std::size_t gpu, Number length, const std::string& text);
};

// Nothing where there is no bar.
std::optional<std::string> svg_of(const BarChart& chart, const std::string& title,
                                  const std::vector<std::string>& gpus);

}  // namespace warpgauge
