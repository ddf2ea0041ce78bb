#include "report/labels.hpp"

#include <algorithm>
#include <cmath>

#include "report/svg.hpp"

namespace warpgauge {

void LabelPlacer::avoid(Spot from, Spot to) {
  const int steps = 1 + static_cast<int>(std::hypot(to.x - from.x, to.y - from.y) / 4);
  for (int step = 0; step < steps; ++step) {
    const double share = static_cast<double>(step) / steps;
    avoid({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)});
  }
}

std::optional<LabelPlacer::Spot> LabelPlacer::place(Spot point, const std::string& text) {
  constexpr double kHeight = 13;
  const double half = width_of(text) / 2;
  const auto is_near = [&](Spot first, Spot second, double across, double up) {
    return std::abs(first.x - second.x) < across && std::abs(first.y - second.y) < up;
  };
  if (std::ranges::any_of(placed_, [&](const Placed& other) {
        return other.text == text && is_near(other.middle, point, half + 20, 30);
      }))
    return std::nullopt;

  std::optional<Spot> best;
  double least_cost = HUGE_VAL;
  for (const double up : {-12, 12, 0, -25, 25}) {
    for (const double side : {0, -1, 1}) {
      const Spot middle{std::min(std::max(point.x + (side * (half + 6)), kLeft + half + 3),
                                 kPlotWidth - half - 3),
                        point.y + up};
      const bool is_taken = std::ranges::any_of(placed_, [&](const Placed& other) {
        return is_near(other.middle, middle, half + (width_of(other.text) / 2) + 3, kHeight);
      });
      if (is_taken || middle.y < kHeight / 2 || middle.y > kBottom - (kHeight / 2)) continue;
      const auto covered = std::ranges::count_if(
          ink_, [&](Spot spot) { return is_near(spot, middle, half + 2, (kHeight / 2) + 2); });
      const double cost =
          (8.0 * static_cast<double>(covered)) + std::abs(up == 0 ? 13 : up) + std::abs(side);
      if (cost >= least_cost) continue;
      least_cost = cost;
      best = middle;
    }
  }
  if (!best) return std::nullopt;
  placed_.push_back({*best, text});
  return Spot{best->x, best->y + 4};
}

}  // namespace warpgauge
