// What a probe may need of the GPU.
#pragma once

#include <string>

#include "harness/case.hpp"
#include "harness/target.hpp"

namespace warpgauge {

// Throws Unmeasurable where L2 could hold so much of the footprint that it gives no DRAM figure.
void require_beyond_l2(const Target& gpu, std::size_t footprint);

// Throws Unmeasurable where a kernel of the GPU cannot reach host memory itself.
void require_mapped_memory(const Device& gpu);

// For a copy to or from the host beside other work.
void require_queued_copies(const Device& gpu);

// Throws Unmeasurable where the GPU, or the code that was loaded, is older than `architecture`.
void require_code(const Target& gpu, unsigned architecture, const std::string& feature);

// The same for launches in clusters.
void require_clusters(const Target& gpu);

// Of a kernel that has never run on such a GPU.
Unmeasurable unproven_result(const std::string& what);

// For a kernel that has run on Hopper alone: throws CorruptCopy there, and elsewhere Unmeasurable,
// since the fault may be the kernel's.
[[noreturn]] void throw_wrong_result(const Target& gpu, const std::string& what);

// Throws Disturbed where the GPU would cool during others' turns, and keep a higher clock for it.
void require_room_for_load(const Target& gpu);

}  // namespace warpgauge
