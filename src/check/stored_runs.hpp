#pragma once

#include <string>
#include <vector>

#include "check/judge.hpp"

namespace warpgauge {

// Judges each profile, folder of runs or bundled result, on all processors. In a folder, a file
// that cannot be read becomes a subject of its own; one that is named outright is an InputError.
std::vector<Subject> judge_stored_runs(const std::vector<std::string>& paths,
                                       const Standards& standards);

}  // namespace warpgauge
