// What a probe may need of the GPU.
#pragma once

#include <string>

#include "harness/gpu.hpp"

namespace warpgauge {

// Throws Unmeasurable where L2 could hold so much of the footprint that it gives no DRAM figure.
void require_beyond_l2(const Gpu& gpu, std::size_t footprint);

// Throws Unmeasurable where a kernel of the described GPU cannot reach host memory itself.
void require_mapped_memory(const Fields& gpu);

// Throws Unmeasurable where the GPU, or the code that was loaded, is older than `architecture`.
void require_code(const Gpu& gpu, unsigned architecture, const std::string& feature);

// The same for launches in clusters.
void require_clusters(const Gpu& gpu);

}  // namespace warpgauge
