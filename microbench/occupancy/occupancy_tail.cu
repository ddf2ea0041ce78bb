// The tail wave: a kernel's time against its number of blocks, around whole waves. A block takes
// all of an SM's shared memory, as a large tile does, so a wave is one block on each SM.
#include "harness/busy_kernel.cuh"
#include "harness/launch.cuh"
#include "harness/registry.hpp"
#include "harness/timers.hpp"

namespace warpgauge {

Plan probes::occupancy_tail(Gpu& gpu) {
  const auto shared_bytes = gpu.max_shared_bytes;
  const unsigned wave = gpu.sm_count;
  Plan plan;
  for (unsigned whole = 0; whole < 3; ++whole) {
    for (const unsigned more : {1U, (wave + 1) / 2, wave}) {
      const unsigned blocks = (whole * wave) + more;
      const Work work = [=, &gpu](cudaStream_t on) {
        allow_shared(keep_busy, shared_bytes);
        launch(keep_busy, {on, blocks, 512, shared_bytes}, 0.5F, 1U << 15U,
               gpu.results<unsigned>());
      };
      plan.cases.push_back(
          {{{"blocks", blocks}, {"wave_blocks", wave}},
           [=, &gpu](const Scout&) { return Trial{steady_state_timer(gpu, work)}; },
           2 * kDeviceTolerance});
    }
  }
  return plan;
}

}  // namespace warpgauge
