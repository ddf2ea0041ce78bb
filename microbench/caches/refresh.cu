// DRAM's refresh: one line is dropped from L2 and read again, many times. A read that meets a
// refresh ends when that does, so the ends of the slow ones keep its period.
#include "base/text.hpp"
#include "caches/timed_load.cuh"
#include "harness/cycles.cuh"
#include "harness/plan.hpp"
#include "memory/chase.hpp"
#include "topics/caches.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kMissCount = 1536;
constexpr std::uint64_t kLongestWait = 10'000;

struct MissTimes {
  ClockSpan clock;
  unsigned cycles[kMissCount];
};

__global__ void miss_on_schedule(const std::byte* line, MissTimes* times) {
  if constexpr (kCompiledCode.architecture >= 80) {
    __shared__ unsigned cycles[kMissCount];
    const ClockSpan start = clocks_at_step();
    std::int64_t due = clock64() + caches::cycles_after_miss(0);
#pragma unroll 1
    for (unsigned miss = 0; miss < kMissCount; ++miss) {
      asm volatile("discard.global.L2 [%0], 128;" ::"l"(line) : "memory");
      __threadfence();
      // Bounded, since another process's turn may move the block to an SM with another clock.
      for (std::uint64_t left = 0; left < kLongestWait;) left = due - clock64();
      cycles[miss] = time_load<Cache::l2>(line);
      due += caches::cycles_after_miss(miss);
    }
    times->clock = span_since(start);
    for (unsigned miss = 0; miss < kMissCount; ++miss) times->cycles[miss] = cycles[miss];
  }
}

}  // namespace

template <>
Plan plan_of<caches::kRefreshes>(const Target& target) {
  require_code(target, 80, "discard.global.L2");
  Plan plan;
  for (unsigned trial = 0; trial < 3; ++trial) {
    plan.cases.push_back(
        survey_case({caches::kTrial(trial)}, kMissCount, [=](Gpu& gpu, Fields& /*shape*/) {
          const Region line =
              gpu.workspace().part(std::size_t{trial} * 1037 * kCacheLineBytes, kCacheLineBytes);
          // A line that an earlier probe has written would stay in L2 however often it is
          // discarded.
          flush_l2(gpu, gpu.workspace().part(kMiB, gpu.workspace_bytes - kMiB));
          launch(miss_on_schedule, {gpu.stream()}, line.data, gpu.results<MissTimes>());
          const MissTimes times = gpu.fetch_results<MissTimes>().front();
          return collect(times.cycles,
                         [&](double cycles) { return Reading{cycles, times.clock.mhz(), 0}; });
        }));
  }
  return plan;
}

}  // namespace warpgauge
