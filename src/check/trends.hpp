// How a card's main figures have moved over its runs.
#pragma once

#include "check/verdict.hpp"
#include "profile/models.hpp"
#include "profile/roster.hpp"

namespace warpgauge {

struct Trend {
  const FigureInfo* figure;
  Points points;  // the start of a run and its value, newest first, all by one method
};

// Whether it is among the few rates that are followed over time.
bool is_main_figure(const FigureInfo& figure);

// The runs that decide whether a figure is falling.
inline constexpr std::size_t kRecentRuns = 12;

// From at most so many runs, which lie some days apart. Nothing for a card that has only one.
std::vector<Trend> read_trends(const Archive& archive, const RosterGpu& gpu, std::size_t most_runs);

// False where two runs show that none of them can get a warning, which spares reading the rest.
bool may_be_declining(const Archive& archive, const RosterGpu& gpu);

// A warning, if it has been falling steadily up to its newest run.
std::optional<Ruling> ruling_on(const Trend& trend);

}  // namespace warpgauge
