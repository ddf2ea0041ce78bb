// L2's slices. An atomic is done in its line's slice, one after another, so floods on two lines
// take twice as long where they share one. Lines are sieved into groups by that.
#include <algorithm>
#include <numeric>

#include "base/statistics.hpp"
#include "caches/timed_load.cuh"
#include "harness/cycles.cuh"
#include "harness/plan.hpp"
#include "topics/caches.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kFloodAdds = 16;
constexpr std::size_t kSliceSpacing = 37 * kCacheLineBytes;

// Half of the blocks add to each line. Leaves the slowest block's time.
__global__ void flood_two_lines(float* first, float* second, unsigned* cycles) {
  float* word = (blockIdx.x % 2 == 0 ? first : second) + (threadIdx.x % kWarpLanes);
  const unsigned start = short_clock();
#pragma unroll
  for (unsigned i = 0; i < kFloodAdds; ++i)
    asm volatile("red.relaxed.gpu.global.add.f32 [%0], %1;" ::"l"(word), "f"(0.0F) : "memory");
  __threadfence();
  wait_for_block();
  if (threadIdx.x == 0) atomicMax(cycles, short_clock() - start);
}

std::vector<double> time_pairs(const Gpu& gpu, unsigned first,
                               const std::vector<unsigned>& others) {
  const auto line = [&](unsigned number) {
    return reinterpret_cast<float*>(
        gpu.workspace().part(number * kSliceSpacing, kCacheLineBytes).data);
  };
  auto* cycles = gpu.results<unsigned>();
  gpu.clear(cycles, (others.size() + 1) * sizeof(unsigned));
  for (std::size_t i = 0; i < others.size(); ++i)
    launch(flood_two_lines, {gpu.stream(), 8, 512}, line(first), line(others[i]), cycles + i);
  const auto taken = gpu.fetch(cycles, others.size() + 1);
  return {taken.begin(), taken.end() - 1};
}

// For each line its group, from 1.
std::vector<Reading> sieve_lines(const Gpu& gpu, unsigned count, Fields& shape) {
  std::vector<unsigned> left(count);
  std::iota(left.begin(), left.end(), 0);
  gpu.clear(gpu.workspace().first(count * kSliceSpacing).data, count * kSliceSpacing);
  const double usual = median(time_pairs(gpu, 0, left));
  const double limit = (usual + median(time_pairs(gpu, 0, {0, 0, 0}))) / 2;
  double slowest_apart = usual;
  double fastest_collision = 2 * limit;
  std::vector<Reading> groups(count, {0, measure_sm_mhz(gpu), 0});
  // Lines that no longer fall into groups are each left alone in one.
  for (unsigned group = 1; !left.empty(); ++group) {
    const unsigned first = left.back();
    left.pop_back();
    groups[first].value = group;
    if (group > count / 8) continue;
    std::vector<unsigned> suspects = left;
    for (int round = 0; round < 3; ++round) {  // an interruption looks like a collision, once
      const auto cycles = time_pairs(gpu, first, suspects);
      std::vector<unsigned> slow;
      for (std::size_t i = 0; i < cycles.size(); ++i) {
        if (cycles[i] > (usual + limit) / 2 && round < 2) slow.push_back(suspects[i]);
        if (round < 2) continue;
        if (cycles[i] > limit) {
          groups[suspects[i]].value = group;
          fastest_collision = std::min(fastest_collision, cycles[i]);
        } else {
          slowest_apart = std::max(slowest_apart, cycles[i]);
        }
      }
      suspects = slow;
    }
    std::erase_if(left, [&](unsigned line) { return groups[line].value == group; });
  }
  shape = {caches::kSlowestApart(slowest_apart / usual),
           caches::kFastestCollision(fastest_collision / usual)};
  return groups;
}

}  // namespace

template <>
Plan plan_of<caches::kCollisions>(const Target& target) {
  // Some 16 for each slice, so that none goes unseen.
  const auto lines =
      static_cast<unsigned>(std::clamp<std::size_t>(target.cached_bytes / (40 * kKiB), 768, 3072));
  return {{survey_case({}, lines,
                       [=](Gpu& gpu, Fields& shape) { return sieve_lines(gpu, lines, shape); })}};
}

}  // namespace warpgauge
