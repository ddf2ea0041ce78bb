#pragma once

#include "model/verification.hpp"
#include "run/supervisor.hpp"

namespace warpgauge {

// Runs the kernels on one GPU. Throws MeasureError if that is interrupted, or stays disturbed.
KernelTimes time_kernels(const WorkerCommand& worker, const Inventory& inventory, int device);

}  // namespace warpgauge
