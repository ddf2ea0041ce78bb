// L2's slices. An atomic is done in its line's slice, so floods on two lines take longer where they
// share one, and lines are sieved into groups by that. All lanes add to one word, which keeps a
// slice busy for long with few bytes. Adds to whole lines fill the crossbar first: from a few SMs
// of an H100 they show 40 groups for its 80 slices.
#include <algorithm>
#include <numeric>

#include "base/statistics.hpp"
#include "caches/timed_load.cuh"
#include "harness/cycles.cuh"
#include "harness/plan.hpp"
#include "memory/ring.hpp"
#include "topics/caches.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kFloodAdds = 2;
constexpr unsigned kBlocksPerLine = 32;  // from fewer SMs the floods do not always overlap
constexpr unsigned kPoolBits = 16;       // of the lines that are drawn from
constexpr unsigned kMostOthers = 3;

struct FloodedLines {
  float* words[1 + kMostOthers];
  unsigned count;
};

// The blocks are dealt to the lines. Leaves the slowest block's time.
__global__ void flood_lines(const __grid_constant__ FloodedLines lines, unsigned* cycles) {
  float* word = lines.words[blockIdx.x % lines.count];
  const auto addend = static_cast<float>(threadIdx.x % 2);
  const unsigned start = short_clock();
#pragma unroll
  for (unsigned i = 0; i < kFloodAdds; ++i)
    asm volatile("red.relaxed.gpu.global.add.f32 [%0], %1;" ::"l"(word), "f"(addend) : "memory");
  __threadfence();
  wait_for_block();
  if (threadIdx.x == 0) atomicMax(cycles, short_clock() - start);
}

// For each of `others`, the cycles of its flood with `first`, which `at_once` of them share.
std::vector<double> time_floods(const Gpu& gpu, unsigned first, const std::vector<unsigned>& others,
                                unsigned at_once = 1) {
  const auto line = [&](unsigned number) {
    return reinterpret_cast<float*>(
        gpu.workspace()
            .part(std::size_t{shuffle(number, 1U << kPoolBits, kPoolBits)} * kCacheLineBytes,
                  kCacheLineBytes)
            .data);
  };
  auto* slots = gpu.results<unsigned>();
  gpu.clear(slots, (others.size() + 1) * sizeof(unsigned));
  for (std::size_t at = 0; at < others.size(); at += at_once) {
    FloodedLines lines{{line(first)}, 1};
    for (std::size_t i = at; i < std::min(others.size(), at + at_once); ++i)
      lines.words[lines.count++] = line(others[i]);
    launch(flood_lines, {gpu.stream(), kBlocksPerLine * lines.count, 64}, lines, slots + at);
  }
  const auto taken = gpu.fetch(slots, others.size() + 1);
  std::vector<double> cycles(others.size());
  for (std::size_t i = 0; i < others.size(); ++i) cycles[i] = taken[i - (i % at_once)];
  return cycles;
}

struct Sieve {
  double usual;  // cycles of a pair
  double slowest_apart = 1;
  double fastest_collision = 2;

  // Most lines are cleared several at a time. An interruption looks like a collision, so what looks
  // like one is then timed twice as a pair.
  std::vector<unsigned> colliding(const Gpu& gpu, unsigned line, std::vector<unsigned> others) {
    for (int round = 0; round < 3; ++round) {
      const bool is_last = round == 2;
      const auto cycles = time_floods(gpu, line, others, round == 0 ? kMostOthers : 1);
      std::vector<unsigned> slow;
      for (std::size_t i = 0; i < others.size(); ++i) {
        const double ratio = cycles[i] / usual;
        const bool is_slow = ratio > (is_last ? 1.15 : 1.05);
        if (is_slow) slow.push_back(others[i]);
        if (is_last && is_slow) fastest_collision = std::min(fastest_collision, ratio);
        if (!is_slow) slowest_apart = std::max(slowest_apart, ratio);
      }
      others = slow;
    }
    return others;
  }
};

// For each line its group, from 1.
std::vector<Reading> sieve_lines(const Gpu& gpu, unsigned count, Fields& shape) {
  std::vector<unsigned> left(count);
  std::iota(left.begin(), left.end(), 0);
  const Region pool = gpu.workspace().first(std::size_t{kCacheLineBytes} << kPoolBits);
  gpu.clear(pool.data, pool.bytes);
  Sieve sieve{median(time_floods(gpu, 0, left))};
  std::vector<Reading> groups(count, {0, measure_sm_mhz(gpu), 0});
  for (unsigned group = 1; !left.empty(); ++group) {
    const unsigned first = left.back();
    left.pop_back();
    groups[first].value = group;
    if (group > count / 8) continue;  // they do not fall into groups, and the rest stay alone
    for (const unsigned line : sieve.colliding(gpu, first, left)) groups[line].value = group;
    std::erase_if(left, [&](unsigned line) { return groups[line].value == group; });
  }
  shape = {caches::kSlowestApart(sieve.slowest_apart),
           caches::kFastestCollision(sieve.fastest_collision)};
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
