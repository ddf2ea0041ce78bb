// The useful rate of a user's request, with every SM repeating it over a footprint that one level
// holds. Addresses are computed before the loop, and each warp has eight requests in flight.
#include <algorithm>
#include <bit>
#include <set>

#include "harness/access.cuh"
#include "harness/launch.cuh"
#include "harness/pattern.hpp"
#include "harness/plan.hpp"
#include "patterns/user_requests.hpp"
#include "topics/on_request.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kRequestsPerWarp = 8;

struct Spread {
  unsigned blocks;
  unsigned warps;  // of a block
  unsigned passes;
  std::uint64_t step_bytes = 0;
  unsigned warps_in_column = ~0U;
};

// The offsets are in memory, since a parameter that each lane indexes takes 32 turns.
template <int Width, Cache Policy, bool Store>
__global__ void __launch_bounds__(kMaxBlockThreads)
    repeat_pattern(std::byte* base, const LaneOffsets* offsets, Spread spread, unsigned* sink) {
  const unsigned lane = threadIdx.x % kWarpLanes;
  if ((offsets->active >> lane & 1U) == 0) return;
  const unsigned warp = (blockIdx.x * spread.warps) + (threadIdx.x / kWarpLanes);
  std::byte* first = base + offsets->bytes[lane] +
                     (warp / spread.warps_in_column * Repeats::kColumnBytes) +
                     (warp % spread.warps_in_column * spread.step_bytes * kRequestsPerWarp);
  unsigned digest = 0;
#pragma unroll 1
  for (unsigned pass = 0; pass < spread.passes; ++pass) {
#pragma unroll
    for (unsigned i = 0; i < kRequestsPerWarp; ++i) {
      if constexpr (Store) {
        store_global<Width>(first + (i * spread.step_bytes), {pass, warp, lane, i});
      } else {
        digest += fold(load_global<Width, Policy>(first + (i * spread.step_bytes)));
      }
    }
  }
  consume(digest, sink);
}

template <Cache Policy, bool Store>
auto global_kernel(unsigned width) {
  return std::array{&repeat_pattern<1, Policy, Store>, &repeat_pattern<2, Policy, Store>,
                    &repeat_pattern<4, Policy, Store>, &repeat_pattern<8, Policy, Store>,
                    &repeat_pattern<16, Policy, Store>}
      .at(std::countr_zero(width));
}

Spread spread_for(const Gpu& gpu, Option level, const Repeats& repeats) {
  constexpr unsigned kMostWarps = kMaxBlockThreads / kWarpLanes;
  const std::uint64_t warp_bytes = repeats.line_bytes * kRequestsPerWarp;
  const unsigned passes = std::clamp<std::uint64_t>(128 * kKiB / repeats.line_bytes, 32, 1024);
  if (level == patterns::kLevel("l1")) return {gpu.sm_count, kMostWarps, passes, 0, ~0U};
  Spread spread{gpu.sm_count, 8, 1, repeats.step_bytes};
  if (level == patterns::kLevel("l2")) {
    spread.warps =
        std::clamp<std::uint64_t>(gpu.l2_bytes / 3 / warp_bytes / gpu.sm_count, 1, kMostWarps);
    spread.passes = passes;
  } else {
    const std::size_t bytes = gpu.dram_pass_bytes(std::min(gpu.workspace_bytes / 2, kGiB));
    spread.blocks = bytes / warp_bytes / spread.warps;
  }
  // As few columns as the workspace allows.
  const std::uint64_t margin = repeats.span_bytes + (repeats.most_columns * Repeats::kColumnBytes);
  const std::uint64_t room =
      gpu.workspace_bytes - std::min<std::uint64_t>(margin, gpu.workspace_bytes);
  spread.warps_in_column =
      std::min<std::uint64_t>(room / (repeats.step_bytes * kRequestsPerWarp), 1U << 30U);
  const std::uint64_t most_blocks =
      std::uint64_t{spread.warps_in_column} * repeats.most_columns / spread.warps;
  if (most_blocks < gpu.sm_count)
    throw skipped("its lanes lie too far apart for the memory at hand");
  spread.blocks = std::min<std::uint64_t>(spread.blocks, most_blocks);
  if (level == patterns::kLevel("dram"))
    require_beyond_l2(gpu, warp_bytes * spread.warps * spread.blocks);
  return spread;
}

// The same request, at the start of memory.
WarpRequest at_start(WarpRequest request) {
  constexpr std::uint64_t kAlignment = 1024;
  std::uint64_t least = ~std::uint64_t{0};
  for (const auto& address : request.addresses) least = std::min(least, address.value_or(least));
  for (auto& address : request.addresses) {
    if (address) *address -= least / kAlignment * kAlignment;
  }
  return request;
}

Trial prepare_global(const Gpu& gpu, Option level, const WarpRequest& request) {
  const Repeats repeats = repeats_of(request);
  if (repeats.span_bytes > gpu.workspace_bytes)
    throw skipped("it spans more than the memory at hand");
  const Spread spread = spread_for(gpu, level, repeats);
  auto* kernel = level == patterns::kLevel("l2")
                     ? global_kernel<Cache::l2, false>(request.lane_bytes)
                     : global_kernel<Cache::l1, false>(request.lane_bytes);
  if (request.store) kernel = global_kernel<Cache::l2, true>(request.lane_bytes);
  prefer_l1(kernel);
  if (level == patterns::kLevel("dram")) fill_pattern(gpu.workspace(), fresh_seed());
  auto* offsets = gpu.results<LaneOffsets>();
  gpu.upload(offsets, std::vector{offsets_of(request)});
  const Work work = [=, &gpu](cudaStream_t on) {
    launch(kernel, {on, spread.blocks, spread.warps * kWarpLanes}, gpu.workspace().data, offsets,
           spread, reinterpret_cast<unsigned*>(offsets + 1));
  };
  std::set places(request.addresses.begin(), request.addresses.end());
  places.erase(std::nullopt);
  const double useful = static_cast<double>(places.size()) * request.lane_bytes * kRequestsPerWarp *
                        spread.warps * spread.blocks * spread.passes;
  return {as_rate(steady_state_timer(gpu, work), useful)};
}

}  // namespace

template <>
Plan plan_of<patterns::kGlobal>(const Target& target) {
  Plan plan;
  for (const UserRequest& each : user_requests(target, WarpAccess::Space::global)) {
    for (const Option level :
         {patterns::kLevel("l1"), patterns::kLevel("l2"), patterns::kLevel("dram")}) {
      if (each.request.store && level == patterns::kLevel("l1")) continue;
      const auto prepare = [=](Gpu& gpu) {
        return prepare_global(gpu, level, at_start(each.request));
      };
      plan.add({patterns::kNumber(each.number), level}, prepare, 2 * kDeviceTolerance);
    }
  }
  return plan;
}

}  // namespace warpgauge
