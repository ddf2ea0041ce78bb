// After other work, a card may draw a tenth more for the first twenty seconds or so, and nothing
// that it reports shows this. So cases are taken again in order, until one draws what it did
// before.
#pragma once

#include "harness/case.hpp"

namespace warpgauge {

std::optional<Case> next_retake(const std::vector<Case>& cases,
                                const std::vector<Outcome>& outcomes);

}  // namespace warpgauge
