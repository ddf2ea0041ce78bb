// Pointer chasing in global memory. A reading is cycles for each dependent load.
#pragma once

#include <vector>

#include "harness/case.hpp"
#include "harness/gpu.hpp"
#include "memory/ring.hpp"

namespace warpgauge {

// The hardware's numbers of the SMs that this process may use. They need not be contiguous.
std::vector<unsigned> list_sms(const Gpu& gpu);

// Builds the ring in the workspace, and chases `hops` of it a sample through the caches of one SM,
// with L1 at its largest.
Sampler cached_chase(const Gpu& gpu, const Ring& ring, unsigned sm, unsigned hops);

// Builds a ring in another processor's memory, and chases it past every cache of this GPU.
Sampler remote_chase(const Gpu& gpu, const Region& memory);

}  // namespace warpgauge
