// Timing inside a kernel, in SM cycles.
#pragma once

#include <cstdint>

#include "harness/launch.cuh"
#include "harness/loop_timing.hpp"

namespace warpgauge {

// The low word of the clock, which no access to memory moves across.
__device__ inline unsigned short_clock() {
  unsigned now = 0;
  asm volatile("mov.u32 %0, %%clock;" : "=r"(now)::"memory");
  return now;
}

__device__ inline std::int64_t wall_nanoseconds() {
  std::int64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

// Both clocks at the wall timer's first step at or after `earliest`. That timer moves in steps of
// up to a microsecond, so only at a step is its value exact. The wait is bounded in cycles.
__device__ inline ClockSpan clocks_at_step(std::int64_t earliest = 0) {
  constexpr std::int64_t kLongestWaitCycles = 200'000'000;
  const std::int64_t give_up = clock64() + kLongestWaitCycles;
  const std::int64_t first = wall_nanoseconds();
  ClockSpan now{};
  do {
    now.nanoseconds = wall_nanoseconds();
    now.cycles = clock64();
  } while ((now.nanoseconds == first || now.nanoseconds < earliest) && now.cycles < give_up);
  return now;
}

// Waits until `least_nanoseconds` have passed since `start`: a shorter span gives a coarse clock.
__device__ inline ClockSpan span_since(ClockSpan start, std::int64_t least_nanoseconds = 16'000) {
  const ClockSpan end = clocks_at_step(start.nanoseconds + least_nanoseconds);
  return {end.cycles - start.cycles, end.nanoseconds - start.nanoseconds};
}

// A barrier that the clock cannot be read ahead of. After __syncthreads() a warp runs on until its
// next memory access, so its clock would show when it arrived, not when the last warp did.
__device__ inline void wait_for_block() {
  if (__syncthreads_count(1) == 0) __trap();
}

// True in one lane of a converged warp, the same each time. ptxas then knows that one lane issues,
// and takes the operands from uniform registers.
__device__ inline bool is_elected() {
  unsigned elected = 0;
#if __CUDA_ARCH__ >= 900
  asm volatile("{ .reg .pred p; elect.sync _|p, -1; selp.u32 %0, 1, 0, p; }" : "=r"(elected));
#endif
  return elected != 0;
}

// `loop(n)` runs n iterations. Thread 0's timing is the valid one.
template <class Loop>
__device__ LoopTiming time_rounds(Rounds rounds, Loop loop) {
  LoopTiming timing{};
  if (threadIdx.x == 0) timing.clock = clocks_at_step();
  __syncwarp();
  std::int64_t previous = 0;
#pragma unroll 1
  for (unsigned round = 0; round < 3; ++round) {
    const unsigned count = round == 0 ? rounds.warm : rounds.base + ((round - 1) * rounds.timed);
    const std::int64_t start = clock64();
    loop(count);
    const std::int64_t elapsed = clock64() - start;
    timing.cycles = elapsed - previous;
    previous = elapsed;
  }
  if (threadIdx.x == 0) timing.clock = span_since(timing.clock);
  return timing;
}

// An iteration is `body(0)` to `body(Unroll - 1)`, with no branch between them.
template <unsigned Unroll, class Body>
__device__ void iterate(unsigned count, Body body) {
#pragma unroll 1
  for (unsigned i = 0; i < count; ++i) {
#pragma unroll
    for (unsigned step = 0; step < Unroll; ++step) body(step);
  }
}

// Times the first warp's iterations.
template <unsigned Unroll, class Body>
__device__ LoopTiming time_warp(Rounds rounds, Body body) {
  return time_rounds(rounds, [&](unsigned count) { iterate<Unroll>(count, body); });
}

// The same until the block's last warp has done them. The clock is read while the other warps wait
// at a barrier: beside warps that fill every issue slot, the first may not get its turn for long.
template <unsigned Unroll, class Body>
__device__ LoopTiming time_block(Rounds rounds, Body body) {
  return time_rounds(rounds, [&](unsigned count) {
    wait_for_block();
    iterate<Unroll>(count, body);
    wait_for_block();
  });
}

// Stores the block's timing. Every thread's result is consumed, though only one is kept.
__device__ inline void report_to(LoopTiming& slot, LoopTiming timing, std::uint64_t result) {
  constexpr std::uint64_t kUnlikely = 0x9e3779b9;
  timing.result = result;
  if (threadIdx.x == 0) slot = timing;
  if (result == kUnlikely) slot.result = result;
}

// The same where each block has a slot.
__device__ inline void report(LoopTiming timing, std::uint64_t result, LoopTiming* timings) {
  report_to(timings[blockIdx.x], timing, result);
}

struct Grid {
  unsigned blocks = 1;
  unsigned threads = 1;
  std::size_t shared_bytes = 0;
};

// Runs a kernel that takes `args`, the rounds and a place for its timings. Returns the cycles for
// each of an iteration's `steps`.
template <class Kernel, class... Args>
Reading cycles_per_step(const Gpu& gpu, Kernel kernel, Grid grid, Rounds rounds, double steps,
                        Args... args) {
  launch(kernel, {gpu.stream(), grid.blocks, grid.threads, grid.shared_bytes}, args..., rounds,
         gpu.results<LoopTiming>());
  return cycles_each(gpu, rounds.timed * steps);
}

// The same as the median block's work per cycle, where a block does `work` in an iteration.
template <class Kernel, class... Args>
Reading work_per_cycle(const Gpu& gpu, Kernel kernel, Grid grid, Rounds rounds, double work,
                       Args... args) {
  launch(kernel, {gpu.stream(), grid.blocks, grid.threads, grid.shared_bytes}, args..., rounds,
         gpu.results<LoopTiming>());
  return per_cycle(gpu, grid.blocks, rounds.timed * work);
}

}  // namespace warpgauge
