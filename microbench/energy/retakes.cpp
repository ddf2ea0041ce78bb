#include "energy/retakes.hpp"

#include "topics/energy.hpp"

namespace warpgauge {

std::optional<Case> next_retake(const std::vector<Case>& cases,
                                const std::vector<Outcome>& outcomes) {
  // More than a few degrees of the chip's temperature account for.
  constexpr double kFall = 0.03;
  for (Case next : cases) {
    std::vector<double> watts;
    for (const Outcome& outcome : outcomes) {
      if (includes(outcome.params, next.params)) watts.push_back(outcome.median);
    }
    if (watts.size() == 1) {
      next.params.insert(energy::kRetaken(true));
      return next;
    }
    if (watts.size() > 1 && watts.back() > (1 - kFall) * watts.front()) break;
  }
  return std::nullopt;
}

}  // namespace warpgauge
