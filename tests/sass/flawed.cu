// Loops that a probe's author could write by mistake. test_sass.py must catch each.
#include "harness/access.cuh"
#include "harness/cycles.cuh"

namespace warpgauge {

constexpr unsigned kLoads = 16;

// Nothing calls them, so with internal linkage they would not be compiled.
// NOLINTBEGIN(misc-use-internal-linkage)
__global__ void sound_reads(const Words* data, Rounds rounds, LoopTiming* timings) {
  unsigned digest = 0;
  const LoopTiming timing = time_block<kLoads>(
      rounds, [&](unsigned i) { digest += load_global<4, Cache::l1>(data + i).x; });
  report(timing, digest, timings);
}

// The same but for the load's spelling. It is volatile, and still ptxas moves it out of the loop.
__global__ void hoisted_reads(const Words* data, Rounds rounds, LoopTiming* timings) {
  unsigned digest = 0;
  const LoopTiming timing = time_block<kLoads>(rounds, [&](unsigned i) {
    unsigned word = 0;
    asm volatile("ld.global.ca.u32 %0, [%1];" : "=r"(word) : "l"(data + i));
    digest += word;
  });
  report(timing, digest, timings);
}

// Indices rather than pointers, which puts a multiplication between the loads.
__global__ void padded_chase(const unsigned* next, Rounds rounds, LoopTiming* timings) {
  unsigned index = threadIdx.x;
  const LoopTiming timing = time_warp<kLoads>(
      rounds, [&](unsigned) { index = load_global<4, Cache::l1>(next + index).x; });
  report(timing, index, timings);
}

// NOLINTEND(misc-use-internal-linkage)

}  // namespace warpgauge
