// A few probes on one GPU, for a command that measures something beside its answer.
#pragma once

#include "run/supervisor.hpp"
#include "samples/recording.hpp"

namespace warpgauge {

// Among those selected: the GPU that was `profiled` if it is here, or else the first of its kind,
// or else the first. Throws InputError where the user selects several.
Device choose_gpu(const WorkerCommand& worker, const std::vector<std::string>& selectors,
                  const Device& profiled = {});

// The series and gaps of each probe's last attempt. Throws MeasureError if it is interrupted.
Recording record_tasks(const WorkerCommand& worker, const Device& gpu,
                       const std::vector<const Probe*>& probes,
                       const std::vector<std::string>& inputs = {});

}  // namespace warpgauge
