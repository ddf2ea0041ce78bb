// Finds room for a plot's key values, beside their points and off its curves.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warpgauge {

class LabelPlacer {
 public:
  struct Spot {
    double x, y;
  };

  void avoid(Spot point) { ink_.push_back(point); }
  void avoid(Spot from, Spot to);

  // The middle of its baseline. Nothing where it has no room, or already stands close by.
  std::optional<Spot> place(Spot point, const std::string& text);

 private:
  struct Placed {
    Spot middle;
    std::string text;
  };
  std::vector<Spot> ink_;
  std::vector<Placed> placed_;
};

}  // namespace warpgauge
