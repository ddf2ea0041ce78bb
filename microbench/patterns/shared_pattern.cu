// The cycles that shared memory spends on a user's request, when a full block keeps it busy.
#include <bit>
#include <map>

#include "harness/cycles.cuh"
#include "harness/matrix_moves.cuh"
#include "harness/plan.hpp"
#include "patterns/user_requests.hpp"
#include "topics/on_request.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kRequestsPerIteration = 16;
// A whole number of rows of banks, on any GPU.
constexpr unsigned kPageBytes = 512;
constexpr unsigned kPatternBytes = (kWarpLanes + kRequestsPerIteration) * kPageBytes;

// With `Matrices`, each move has a page of its own, or ptxas would merge them.
template <bool Store, int Width, unsigned Matrices>
__global__ void __launch_bounds__(kMaxBlockThreads)
    flood_pattern(LaneOffsets offsets, Rounds rounds, LoopTiming* timings) {
  if constexpr (!Store || Matrices == 0 || kCompiledCode.architecture >= 90) {
    const unsigned lane = threadIdx.x % kWarpLanes;
    const bool is_active = (offsets.active >> lane & 1U) != 0;
    unsigned address = shared_base() + static_cast<unsigned>(offsets.bytes[lane]);
    Words held{lane, address, offsets.active, offsets.zero};
    unsigned digest = 0;
    const auto request = [&](unsigned step) {
      if constexpr (Matrices > 0) {
        if (step == 0) address += offsets.zero;
        move_matrices<Store, Matrices, false>(address + (step * kPageBytes), held);
      } else if constexpr (Store) {
        store_shared<Width>(address, held);
      } else {
        held = load_shared<Width>(address);
      }
      if (!Store) digest ^= held.x;
    };
    const LoopTiming timing = time_rounds(rounds, [&](unsigned count) {
      wait_for_block();
      if (is_active) iterate<kRequestsPerIteration>(count, request);
      __syncwarp();
      wait_for_block();
    });
    report(timing, digest, timings);
  }
}

template <bool Store>
auto shared_kernel(const WarpRequest& request) {
  if (request.matrices > 0) {
    return std::array{&flood_pattern<Store, 16, 1>, &flood_pattern<Store, 16, 2>,
                      &flood_pattern<Store, 16, 4>}
        .at(std::countr_zero(request.matrices));
  }
  return std::array{&flood_pattern<Store, 1, 0>, &flood_pattern<Store, 2, 0>,
                    &flood_pattern<Store, 4, 0>, &flood_pattern<Store, 8, 0>,
                    &flood_pattern<Store, 16, 0>}
      .at(std::countr_zero(request.lane_bytes));
}

// Leaves out the pages that no lane touches, so that any pattern fits. Each lane keeps its bank.
LaneOffsets packed_offsets(const WarpRequest& request) {
  LaneOffsets offsets = offsets_of(request);
  std::map<std::uint64_t, std::uint64_t> pages;
  for (std::uint64_t& offset : offsets.bytes) {
    const std::uint64_t page = pages.try_emplace(offset / kPageBytes, pages.size()).first->second;
    offset = (page * kPageBytes) + (offset % kPageBytes);
  }
  return offsets;
}

Case shared_case(Fields params, const WarpRequest& request) {
  return plain_case(std::move(params), [=](const Gpu& gpu) {
    if (request.store && request.matrices > 0) require_code(gpu, 90, "stmatrix");
    return cycles_per_step(
        gpu, request.store ? shared_kernel<true>(request) : shared_kernel<false>(request),
        {1, kMaxBlockThreads, kPatternBytes}, Rounds{1, 2, 12},
        1.0 * kRequestsPerIteration * kMaxBlockThreads / kWarpLanes, packed_offsets(request));
  });
}

}  // namespace

template <>
Plan plan_of<patterns::kShared>(const Target& target) {
  Plan plan{{shared_case({patterns::kLevel("one_bank")}, strided_request(4, kPageBytes, false))}};
  for (const auto& [number, request] : user_requests(target, WarpAccess::Space::shared))
    plan.cases.push_back(
        shared_case({patterns::kNumber(number), patterns::kLevel("shared")}, request));
  return plan;
}

}  // namespace warpgauge
