// Useful GB/s of loads by stride, misalignment, width and random gather, at each level. Addresses
// are computed before the loop and each thread has eight loads in flight, so that the contiguous
// case saturates the level: every efficiency is a ratio to it.
#include <algorithm>
#include <array>
#include <bit>

#include "harness/access.cuh"
#include "harness/launch.cuh"
#include "harness/pattern.hpp"
#include "harness/plan.hpp"
#include "topics/memory.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kLoadsPerThread = 8;
constexpr unsigned kLineBytes = 128;

// Access number k is at k x stride + offset, or anywhere at random.
struct Pattern {
  unsigned width_bytes;
  unsigned stride_bytes;
  unsigned offset_bytes;
  bool random;

  [[nodiscard]] Fields fields() const {
    if (random) return {memory::kPattern("random"), memory::kWidth(width_bytes)};
    return {memory::kPattern("strided"), memory::kWidth(width_bytes), memory::kStride(stride_bytes),
            memory::kOffset(offset_bytes)};
  }
};

// Accesses wrap around within a window: each block's own in a cache, or one for all in DRAM.
struct Layout {
  std::size_t window_bytes;  // a power of two
  std::size_t block_step_bytes;
  unsigned blocks;
  unsigned threads;
  unsigned passes;
  // In L2, a pass moves on to the window's next part of this size, a power of two. A dense pattern
  // would otherwise stay on few lines, which spread unevenly over the slices.
  unsigned part_bytes = 0;

  [[nodiscard]] std::size_t footprint() const {
    return window_bytes + ((blocks - 1) * block_step_bytes);
  }
  [[nodiscard]] bool is_in_dram() const { return block_step_bytes == 0; }
  // The most that it touches, since a long stride skips lines.
  [[nodiscard]] std::size_t line_bytes() const {
    return std::size_t{blocks} * threads * kLoadsPerThread * kLineBytes;
  }
};

template <int Width, Cache Policy, bool Random>
__global__ void __launch_bounds__(kMaxBlockThreads)
    gather(const std::byte* base, Pattern pattern, Layout layout, unsigned* sink) {
  const std::byte* window = base + (blockIdx.x * layout.block_step_bytes);
  const std::size_t first = (std::size_t{blockIdx.x} * blockDim.x * kLoadsPerThread) + threadIdx.x;
  std::uint64_t addresses[kLoadsPerThread];
#pragma unroll
  for (unsigned i = 0; i < kLoadsPerThread; ++i) {
    const std::size_t access = first + static_cast<std::size_t>(i * blockDim.x);
    const std::size_t position =
        Random ? mix_bits(access) * Width : (access * pattern.stride_bytes) + pattern.offset_bytes;
    addresses[i] = reinterpret_cast<std::uint64_t>(window) + (position & (layout.window_bytes - 1));
  }
  unsigned digest = 0;
#pragma unroll 1
  for (unsigned pass = 0; pass < layout.passes; ++pass) {
#pragma unroll
    for (std::uint64_t& address : addresses) {
      digest += fold(load_global<Width, Policy>(
          reinterpret_cast<const void*>(address)));  // NOLINT(performance-no-int-to-ptr)
      // Counts through the window's parts in binary, at one instruction a load.
      if constexpr (Policy == Cache::l2)
        address ^= ((pass ^ (pass + 1)) * layout.part_bytes) &
                   static_cast<unsigned>(layout.window_bytes - 1);
    }
  }
  consume(digest, sink);
}

template <Cache Policy>
auto gather_kernel(const Pattern& pattern) {
  if (pattern.random)
    return pattern.width_bytes == 4 ? &gather<4, Policy, true> : &gather<16, Policy, true>;
  return std::array{&gather<1, Policy, false>, &gather<2, Policy, false>, &gather<4, Policy, false>,
                    &gather<8, Policy, false>, &gather<16, Policy, false>}
      .at(std::countr_zero(pattern.width_bytes));
}

std::vector<Pattern> patterns() {
  std::vector<Pattern> all;
  for (const unsigned stride : {4U, 8U, 12U, 16U, 24U, 32U, 48U, 64U, 96U, 128U, 256U})
    all.push_back({4, stride, 0, false});
  for (const unsigned offset : {4U, 16U, 32U, 64U}) all.push_back({4, 4, offset, false});
  for (const unsigned width : {1U, 2U, 8U, 16U}) all.push_back({width, width, 0, false});
  for (const unsigned width : {4U, 16U}) all.push_back({width, 0, 0, true});
  return all;
}

// The start of the work: enough to fill a cache with its window, or to turn L2 over.
Layout lead_of(const Target& target, Layout layout) {
  if (layout.is_in_dram()) {
    const std::size_t touched = std::min(layout.window_bytes, layout.line_bytes());
    layout.blocks = static_cast<unsigned>(layout.blocks * target.share_to_turn_l2_over(touched));
  } else {
    layout.passes /= 4;
  }
  return layout;
}

template <Cache Policy>
Plan plan_gathers(const std::function<Layout(const Pattern&)>& layout_of) {
  Plan plan;
  for (const Pattern& pattern : patterns()) {
    const Layout layout = layout_of(pattern);
    const auto prepare = [pattern, layout](Gpu& gpu) {
      if (layout.is_in_dram()) require_beyond_l2(gpu, layout.line_bytes());
      const std::size_t alignment = std::max<std::size_t>(1, layout.block_step_bytes);
      const auto start = reinterpret_cast<std::uintptr_t>(gpu.workspace().data);
      const Region memory = gpu.workspace().part(-start % alignment, layout.footprint());
      fill_pattern(memory, fresh_seed());
      const auto kernel = gather_kernel<Policy>(pattern);
      prefer_l1(kernel);
      const auto over = [&](const Layout& part) -> Work {
        return [=, &gpu](cudaStream_t on) {
          launch(kernel, {on, part.blocks, part.threads}, memory.data, pattern, part,
                 gpu.results<unsigned>());
        };
      };
      const double useful = static_cast<double>(pattern.width_bytes) * kLoadsPerThread *
                            layout.threads * layout.blocks * layout.passes;
      return Trial{
          as_rate(steady_state_timer(gpu, over(lead_of(gpu, layout)), over(layout)), useful)};
    };
    plan.add(merged(pattern.fields(), {kFootprint(layout.footprint()), kThreads(layout.threads)}),
             prepare);
  }
  return plan;
}

// Sparse patterns take longer a pass, so they get fewer.
unsigned passes_for(const Pattern& pattern, unsigned contiguous_passes) {
  const unsigned bytes_per_lane = pattern.random ? 64 : std::clamp(pattern.stride_bytes, 4U, 64U);
  return contiguous_passes * 4 / bytes_per_lane;
}

}  // namespace

template <>
Plan plan_of<memory::kL1Gathers>(const Target& target) {
  return plan_gathers<Cache::l1>([&](const Pattern& pattern) {
    constexpr std::size_t kWindow = 32 * kKiB;
    return Layout{kWindow, kWindow, target.sm_count, kMaxBlockThreads, passes_for(pattern, 4096)};
  });
}

// Requests for one line that are in flight together are merged. So a small window gets a small
// block, whose contiguous loads cover a quarter of it.
template <>
Plan plan_of<memory::kL2Gathers>(const Target& target) {
  const std::size_t window = std::bit_floor(target.l2_bytes / 2 / target.sm_count);
  const auto threads =
      std::min<unsigned>(window / 4 / (kLoadsPerThread * sizeof(unsigned)), kMaxBlockThreads);
  if (threads < 256) throw skipped("L2 is too small to give each SM a window of its own");
  return plan_gathers<Cache::l2>([&](const Pattern& pattern) {
    const unsigned span = threads * kLoadsPerThread * pattern.stride_bytes;
    return Layout{window,
                  window,
                  target.sm_count,
                  threads,
                  passes_for(pattern, 1024 * kMaxBlockThreads / threads),
                  pattern.random ? 0 : std::bit_ceil(span)};
  });
}

template <>
Plan plan_of<memory::kDramGathers>(const Target& target) {
  const std::size_t window =
      std::bit_floor(target.dram_pass_bytes(std::min(target.workspace_bytes, 2 * kGiB)));
  require_beyond_l2(target, window);
  return plan_gathers<Cache::l1>([window](const Pattern& pattern) {
    constexpr unsigned kBlockThreads = 256;
    const std::size_t accesses = window / (pattern.random ? kLineBytes : pattern.stride_bytes);
    return Layout{window, 0, static_cast<unsigned>(accesses / kBlockThreads / kLoadsPerThread),
                  kBlockThreads, 1};
  });
}

}  // namespace warpgauge
