// A store to global memory and a fence, over and over. A fence with no store to wait for would be
// cheaper than any that a program needs. The device's fence waits for the word's home in L2, and
// one word would give the near partition or the far one by chance.
#include <algorithm>

#include "harness/cycles.cuh"
#include "harness/plan.hpp"
#include "topics/sync.hpp"

namespace warpgauge {
namespace {

enum class FenceScope { block, device, system };

constexpr unsigned kFences = 8;

template <FenceScope Among>
__global__ void publish(unsigned* word, Rounds rounds, LoopTiming* timings) {
  const LoopTiming timing = time_warp<kFences>(rounds, [&](unsigned step) {
    *word = step;
    if constexpr (Among == FenceScope::block) __threadfence_block();
    if constexpr (Among == FenceScope::device) __threadfence();
    if constexpr (Among == FenceScope::system) __threadfence_system();
  });
  report(timing, 0, timings);
}

template <FenceScope Among>
Reading time_fences(const Gpu& gpu, std::size_t offset = 0) {
  return cycles_per_step(gpu, publish<Among>, {}, Rounds{2, 1, 8}, kFences,
                         reinterpret_cast<unsigned*>(gpu.workspace().part(offset, 4).data));
}

template <FenceScope Among>
Case fence_case(Option scope) {
  return plain_case(
      {scope}, [](const Gpu& gpu) { return time_fences<Among>(gpu); }, 4 * kDeviceTolerance);
}

// A sample is one line, and the median of three tries, since another process may interrupt one.
Case device_fence_case() {
  constexpr unsigned kLines = 128;
  constexpr std::size_t kSpacingBytes = (4 * kKiB) + 128;
  const auto prepare = [](const Gpu& gpu) {
    return Trial{[&gpu, line = 0U]() mutable {
      std::array<Reading, 3> tries{};
      for (Reading& next : tries) next = time_fences<FenceScope::device>(gpu, line * kSpacingBytes);
      line = (line + 1) % kLines;
      std::ranges::sort(tries, {}, &Reading::value);
      return tries[1];
    }};
  };
  return {.params = {sync::kScope("device"), sync::kLines(kLines)},
          .prepare = prepare,
          .items = kLines};
}

}  // namespace

template <>
Plan plan_of<sync::kFence>(const Target& /*target*/) {
  return {{fence_case<FenceScope::block>(sync::kScope("block")), device_fence_case(),
           fence_case<FenceScope::system>(sync::kScope("system"))}};
}

}  // namespace warpgauge
