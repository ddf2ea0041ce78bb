#pragma once

#include <vector>

#include "check/judge.hpp"
#include "run/record_node.hpp"

namespace warpgauge {

// Measures this node quickly, and judges its GPUs. A failing figure is measured again, twice at
// most, and the last reading stands. It keeps no files. Throws InputError or MeasureError.
std::vector<Subject> judge_this_node(const WorkerCommand& worker, const RunRequest& request,
                                     const Standards& standards,
                                     const decltype(RunProgress::on_task)& on_task);

}  // namespace warpgauge
