// A store to global memory and a fence, over and over. A fence with no store to wait for would be
// cheaper than any that a program needs. Its time depends on the way from the SM to the word's
// home, so one SM and one word would give a near or a far figure by chance.
#include <algorithm>
#include <array>

#include "harness/cycles.cuh"
#include "harness/placement.cuh"
#include "harness/plan.hpp"
#include "topics/sync.hpp"

namespace warpgauge {
namespace {

enum class FenceScope { block, device, system };

constexpr unsigned kFences = 8;

template <FenceScope Among>
__global__ void __launch_bounds__(kMaxBlockThreads)
    publish(Claim claim, unsigned* word, Rounds rounds, LoopTiming* timing) {
  if (!wins(claim) || threadIdx.x != 0) return;
  *timing = time_warp<kFences>(rounds, [&](unsigned step) {
    *word = step;
    if constexpr (Among == FenceScope::block) __threadfence_block();
    if constexpr (Among == FenceScope::device) __threadfence();
    if constexpr (Among == FenceScope::system) __threadfence_system();
  });
}

// The median of three tries, since another process may interrupt one.
template <FenceScope Among>
Reading time_fences(const Gpu& gpu, unsigned sm, unsigned line) {
  constexpr Rounds kRounds{1, 1, 2};
  constexpr std::size_t kSpacingBytes = (4 * kKiB) + 128;
  auto* word = reinterpret_cast<unsigned*>(gpu.workspace().part(line * kSpacingBytes, 4).data);
  std::array<Reading, 3> tries{};
  for (Reading& next : tries) {
    run_on_sm(gpu, sm, publish<Among>, word, kRounds, gpu.results<LoopTiming>());
    next = cycles_each(gpu, kRounds.timed * kFences);
  }
  std::ranges::sort(tries, {}, &Reading::value);
  return tries[1];
}

// Each sample is of the next SM and the next line.
template <FenceScope Among>
Case fence_case(Option scope, unsigned places) {
  const auto prepare = [places](const Gpu& gpu) {
    return Trial{[&gpu, places, sms = list_sms(gpu), taken = 0U]() mutable {
      const unsigned place = taken++ % places;
      return time_fences<Among>(gpu, sms[place % sms.size()], place);
    }};
  };
  return {.params = {scope, sync::kPlaces(places)}, .prepare = prepare, .items = places};
}

}  // namespace

template <>
Plan plan_of<sync::kFence>(const Target& target) {
  constexpr unsigned kFewPlaces = 8;
  const unsigned places = std::max(target.sm_count, sync::kLeastPlaces);
  return {{fence_case<FenceScope::block>(sync::kScope("block"), kFewPlaces),
           fence_case<FenceScope::device>(sync::kScope("device"), places),
           fence_case<FenceScope::system>(sync::kScope("system"), places)}};
}

}  // namespace warpgauge
