// Runs workers under deadlines. It makes no CUDA call, so nothing on the GPU can hang it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "protocol/job.hpp"
#include "protocol/message.hpp"
#include "run/losses.hpp"

namespace warpgauge {

struct WorkerCommand {
  std::vector<std::string> argv;  // the request is appended
  double startup_seconds = 120;   // a cold driver, or compiling PTX for an unknown GPU
  double task_seconds = 60;
  double pair_silence_seconds = 4;  // for one copy between two GPUs; a group's get four times that
};

// Hears each task's Begin, and then its records.
using Listener = std::function<void(const Task&, const Message&)>;

// Throws MeasureError, with the cause and the remedy, where there is no GPU to measure.
Inventory take_inventory(const WorkerCommand& command);

// Each GPU's, in their order. A worker of their own reads them, with no CUDA call, since a fault
// may have ended all others. What it does not give within a few seconds is left empty.
std::vector<Fields> read_error_counters(const WorkerCommand& command,
                                        const std::vector<Device>& gpus);

// Runs each task. One that fails or hangs becomes a gap, and a new worker takes the rest, but for
// those that need what was lost. Those that were disturbed are tried again at the end, up to twice,
// unless their GPU was given up. Returns early if the run is interrupted.
Losses supervise(const WorkerCommand& command, Job job, const Listener& listener,
                 Losses losses = {});

}  // namespace warpgauge
