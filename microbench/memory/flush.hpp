#pragma once

#include "harness/gpu.hpp"

namespace warpgauge {

// Enqueues a read of enough of `memory`, from its start, to push all else out of L2.
// Throws Unmeasurable where it is too small.
void flush_l2(const Gpu& gpu, const Region& memory);

}  // namespace warpgauge
