// ldmatrix and stmatrix. Each lane names a row of 16 bytes, and eight rows make a matrix. For a
// rate they are those of a tile of 16 rows by 32 bytes, at some pitch, as mma.sync takes its A.
#include "harness/cycles.cuh"
#include "harness/matrix_moves.cuh"
#include "harness/plan.hpp"
#include "tiles/tile_case.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kMoves = 16;
constexpr unsigned kMatrixBytes = 128;
constexpr unsigned kWidestPitch = 144;
// Each move has a tile of its own, or ptxas would merge them. A whole number of rows of banks
// apart.
constexpr unsigned kMovesBytes = kMoves * 16 * kWidestPitch;

// A lane is given the word of its own number, and that holds the address of its row.
template <unsigned Count>
__global__ void __launch_bounds__(kWarpLanes) chase_matrices(Rounds rounds, LoopTiming* timings) {
  Words held{shared_base() + (threadIdx.x * 16), 0, 0, 0};
  store_shared<4>(shared_base() + (threadIdx.x * 4), held);
  const LoopTiming timing = time_block<kMoves>(
      rounds, [&](unsigned) { move_matrices<false, Count, false>(held.x, held); });
  report(timing, fold(held), timings);
}

struct RowLayout {
  unsigned pitch;
  bool swizzled;
  unsigned zero = 0;
};

template <bool Store, unsigned Count, bool Transposed>
__global__ void __launch_bounds__(kMaxBlockThreads)
    flood_matrices(RowLayout layout, Rounds rounds, LoopTiming* timings) {
  if constexpr (!Store || kCompiledCode.architecture >= 90) {
    const unsigned row = threadIdx.x % 16;
    const unsigned chunk = (threadIdx.x / 16 % 2) ^ (layout.swizzled ? row % 8 : 0);
    unsigned address = shared_base() + (row * layout.pitch) + (chunk * 16);
    Words held{row, chunk, address, layout.zero};
    unsigned digest = 0;
    const LoopTiming timing = time_block<kMoves>(rounds, [&](unsigned step) {
      if (step == 0) address += layout.zero;
      move_matrices<Store, Count, Transposed>(address + (step * 16 * kWidestPitch), held);
      if (!Store) digest ^= held.x;
    });
    report(timing, digest, timings);
  }
}

Fields matrix_shape(bool store, unsigned count, bool transposed, RowLayout layout) {
  return {store ? tiles::kMove("store") : tiles::kMove("load"), tiles::kMatrices(count),
          tiles::kTransposed(transposed), tiles::kPitch(layout.pitch),
          tiles::kSwizzled(layout.swizzled)};
}

template <unsigned Count>
Case matrix_latency_case() {
  return tile_case(
      matrix_shape(false, Count, false, {16, false}), true, Count * kMatrixBytes, [](Gpu& gpu) {
        return Trial{[&gpu] {
          return cycles_per_step(gpu, chase_matrices<Count>, {1, kWarpLanes, 4 * kMatrixBytes},
                                 Rounds{2, 2, 32}, kMoves);
        }};
      });
}

template <bool Store, unsigned Count, bool Transposed>
Case matrix_rate_case(RowLayout layout) {
  const auto prepare = [=](Gpu& gpu) {
    if (Store) require_code(gpu, 90, "stmatrix");
    return Trial{[=, &gpu] {
      return cycles_per_step(gpu, flood_matrices<Store, Count, Transposed>,
                             {1, kMaxBlockThreads, kMovesBytes}, Rounds{1, 2, 16},
                             1.0 * kMoves * kMaxBlockThreads / kWarpLanes, layout);
    }};
  };
  return tile_case(matrix_shape(Store, Count, Transposed, layout), false, Count * kMatrixBytes,
                   prepare);
}

template <bool Store>
void add_matrix_rates(Plan& plan) {
  plan.cases.insert(plan.cases.end(), {matrix_rate_case<Store, 1, false>({16, false}),
                                       matrix_rate_case<Store, 2, false>({16, false})});
  for (const unsigned pitch : {16U, 32U, 64U, 128U, kWidestPitch})
    plan.cases.push_back(matrix_rate_case<Store, 4, false>({pitch, false}));
  plan.cases.insert(plan.cases.end(), {matrix_rate_case<Store, 4, false>({128, true}),
                                       matrix_rate_case<Store, 4, true>({128, true})});
}

}  // namespace

template <>
Plan plan_of<tiles::kMatrixMoves>(const Target& /*target*/) {
  Plan plan{{matrix_latency_case<1>(), matrix_latency_case<2>(), matrix_latency_case<4>()}};
  add_matrix_rates<false>(plan);
  add_matrix_rates<true>(plan);
  return plan;
}

}  // namespace warpgauge
