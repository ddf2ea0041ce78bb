// What only several GPUs together can show.
#pragma once

#include <vector>

#include "check/policy.hpp"
#include "check/verdict.hpp"

namespace warpgauge {

// Like GPUs have one name, and like figures one method.
void mark_outliers(std::vector<Subject>& subjects);

// Keeps each GPU's newest run, marks outliers among like GPUs, and adds the hosts that lack GPUs or
// results. The subjects come back in order of host and index.
std::vector<Subject> judge_fleet(std::vector<Subject> subjects, const Policy& policy);

}  // namespace warpgauge
