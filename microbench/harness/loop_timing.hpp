// What a kernel that times itself takes and leaves, and the readings that the host makes of that.
#pragma once

#include <algorithm>
#include <cstdint>

#include "harness/case.hpp"
#include "harness/gpu.hpp"

namespace warpgauge {

// Cycles and nanoseconds over one stretch of time.
struct ClockSpan {
  std::int64_t cycles;
  std::int64_t nanoseconds;

  [[nodiscard]] double mhz() const {
    return 1000.0 * static_cast<double>(cycles) / static_cast<double>(nanoseconds);
  }
};

// Iterations of a timed loop. It runs three times: to warm up, then `base` iterations, then
// `base + timed`. The difference of the last two leaves out the timer, the loop's entry and
// whatever is still in flight at its ends.
struct Rounds {
  unsigned warm;
  unsigned base;
  unsigned timed;

  [[nodiscard]] constexpr unsigned total() const { return warm + (2 * base) + timed; }
};

struct LoopTiming {
  std::int64_t cycles;  // of the `timed` iterations
  ClockSpan clock;
  std::uint64_t result;  // what the loop computed: storing it keeps the loop alive
};

// Cycles for each of `operations`.
inline Reading cycles_each(const LoopTiming& timing, double operations) {
  const auto cycles = static_cast<double>(timing.cycles);
  return {cycles / operations, timing.clock.mhz(), cycles / timing.clock.mhz() * 1e-6};
}

// The same for the first block of the last launch.
inline Reading cycles_each(const Gpu& gpu, double operations) {
  return cycles_each(gpu.fetch_results<LoopTiming>().front(), operations);
}

// The median block's work per cycle, after a launch of one block per SM in which each did `work`.
inline Reading per_cycle(const Gpu& gpu, unsigned blocks, double work) {
  auto timings = gpu.fetch_results<LoopTiming>(blocks);
  const auto middle = timings.begin() + (blocks / 2);
  std::nth_element(timings.begin(), middle, timings.end(),
                   [](const LoopTiming& a, const LoopTiming& b) { return a.cycles < b.cycles; });
  Reading reading = cycles_each(*middle, work);
  reading.value = 1 / reading.value;
  // Under a power limit the SMs' clocks differ, and the reading stands for all of them.
  reading.sm_mhz = 0;
  for (const LoopTiming& timing : timings) reading.sm_mhz += timing.clock.mhz() / blocks;
  return reading;
}

}  // namespace warpgauge
