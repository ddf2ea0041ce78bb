// Each SM's latency to each of the same few dozen lines, which shows the chip's partitions. A read
// leaves a copy near the reader, so lines in L2 are timed by atomics, which go to their home. Lines
// in DRAM are timed by the first read after a flush. A sample is one line, and the least of a few
// tries, since a refresh or a queue only adds.
#include <algorithm>
#include <memory>

#include "harness/access.cuh"
#include "harness/cycles.cuh"
#include "harness/placement.cuh"
#include "harness/plan.hpp"
#include "memory/chase.hpp"
#include "topics/layout.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kLines = 64;
constexpr unsigned kTries = 3;

// Lines of one page, far enough apart to have homes of their own.
constexpr std::size_t kSpacingBytes = (16 * kKiB) + 128;
constexpr std::size_t kLinesBytes = 2 * kMiB;

struct LineTimes {
  ClockSpan clock;
  float cycles[kLines];
};

__global__ void __launch_bounds__(kMaxBlockThreads)
    time_homes(Claim claim, std::uint64_t first_line, std::uint64_t zero, LineTimes* times) {
  constexpr unsigned kChain = 4;
  // Where ptxas can see that a warp has one address, it wraps the atomic in shuffles.
  if (!wins(claim) || threadIdx.x > zero) return;
  const ClockSpan start = clocks_at_step();
#pragma unroll 1
  for (unsigned line = 0; line < kLines; ++line) {
    // Each line holds its own address. An atomic issues when the one before has returned, so the
    // clock just after the first and the last spans whole round trips and nothing else.
    std::uint64_t node = first_line + ((line + threadIdx.x) * kSpacingBytes);
    const auto hop = [&] {
      asm volatile("atom.global.add.u64 %0, [%0], %1;" : "+l"(node) : "l"(zero) : "memory");
    };
    hop();
    hop();
    const std::int64_t before = clock64();
#pragma unroll
    for (unsigned i = 0; i < kChain; ++i) hop();
    const std::int64_t after = clock64();
    times->cycles[line] = node == 0 ? 0 : static_cast<float>(after - before) / kChain;
  }
  times->clock = span_since(start);
}

// Each line holds the next one's address. The two before the first warm the translation.
__global__ void __launch_bounds__(kMaxBlockThreads)
    time_misses(Claim claim, std::uint64_t node, LineTimes* times) {
  __shared__ unsigned issued[kLines + 3];
  if (!wins(claim) || threadIdx.x != 0) return;
  const ClockSpan start = clocks_at_step();
#pragma unroll 1
  for (unsigned& clock : issued) {
    node = follow<Hop::past_l1>(node);
    clock = short_clock();
  }
  for (unsigned line = 0; line < kLines; ++line)
    times->cycles[line] = node == 0 ? 0 : static_cast<float>(issued[line + 3] - issued[line + 2]);
  times->clock = span_since(start);
}

__global__ void link_lines(std::uint64_t first_line, std::size_t step_bytes) {
  const std::uint64_t line = first_line + (threadIdx.x * kSpacingBytes);
  *reinterpret_cast<std::uint64_t*>(line) = line + step_bytes;  // NOLINT(performance-no-int-to-ptr)
}

// `measure` leaves LineTimes in the results. The sampler gives one line after another.
Sampler line_by_line(const Gpu& gpu, const std::function<void()>& measure) {
  LineTimes least{};
  for (unsigned attempt = 0; attempt < kTries; ++attempt) {
    measure();
    const LineTimes times = gpu.fetch_results<LineTimes>().front();
    if (attempt == 0) least = times;
    for (unsigned line = 0; line < kLines; ++line)
      least.cycles[line] = std::min(least.cycles[line], times.cycles[line]);
  }
  return [least, line = std::make_shared<unsigned>(0)] {
    const double cycles = least.cycles[(*line)++ % kLines];
    return Reading{cycles, least.clock.mhz(), cycles / least.clock.mhz() * 1e-6};
  };
}

// `step_bytes` is from a line to the one that it points to.
Plan survey(const Target& target, std::size_t step_bytes,
            void (*measure)(const Gpu&, unsigned sm, std::uint64_t first_line)) {
  Plan plan{case_for_each_sm(target, [=](const Gpu& gpu, unsigned sm) {
    const auto first_line =
        reinterpret_cast<std::uint64_t>(gpu.workspace().first(kLinesBytes).data);
    launch(link_lines, {gpu.stream(), 1, kLines + 3}, first_line, step_bytes);
    return line_by_line(gpu, [&] { measure(gpu, sm, first_line); });
  })};
  for (Case& next : plan.cases) next.items = kLines;
  return plan;
}

}  // namespace

template <>
Plan plan_of<layout::kHomes>(const Target& target) {
  return survey(target, 0, [](const Gpu& gpu, unsigned sm, std::uint64_t first_line) {
    run_on_sm(gpu, sm, time_homes, first_line, 0, gpu.results<LineTimes>());
  });
}

template <>
Plan plan_of<layout::kMisses>(const Target& target) {
  require_beyond_l2(target, target.workspace_bytes - std::min(kLinesBytes, target.workspace_bytes));
  return survey(target, kSpacingBytes, [](const Gpu& gpu, unsigned sm, std::uint64_t first_line) {
    flush_l2(gpu, gpu.workspace().part(kLinesBytes, gpu.workspace_bytes - kLinesBytes));
    run_on_sm(gpu, sm, time_misses, first_line, gpu.results<LineTimes>());
  });
}

}  // namespace warpgauge
