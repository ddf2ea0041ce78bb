// The folders <host>/<time>/ that `run` makes. Merely opening a year of a large fleet's files takes
// minutes, so these names decide which runs a verdict can do without.
#pragma once

#include <string>
#include <vector>

#include "base/number.hpp"
#include "base/symbol.hpp"
#include "base/units.hpp"

namespace warpgauge {

struct RunFolder {
  std::string path;
  Symbol host;
  double start;
  std::size_t gpus = 0;  // folders in it
};

// Runs are followed over time only where they lie this far apart.
inline constexpr double kLeastRunGap = 3 * kDay;

// Nothing for a folder that is not named like a run's.
std::optional<RunFolder> as_run_folder(const std::string& path);

// Where there are more than `most`, it takes out all of each host's but its last day, its share of
// the runs before that, and any that had more GPUs than those. It returns what it took out.
std::vector<RunFolder> take_out_old_runs(std::vector<RunFolder>& runs, std::size_t most,
                                         double now);

}  // namespace warpgauge
