// The instruction caches: one warp goes round a loop of independent FMAs, which it can issue in
// every cycle, so whatever they take longer is their fetch. The loop leaves a long run of code
// after any number of its pieces.
#include <algorithm>

#include "base/text.hpp"
#include "harness/cycles.cuh"
#include "harness/placement.cuh"
#include "harness/plan.hpp"
#include "topics/caches.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kPieceFmas = 254;  // and a comparison and a branch
constexpr unsigned kPieceBytes = 4 * kKiB;
constexpr unsigned kPieces = 64;

struct CodeLoop {
  unsigned sm;
  unsigned neighbour;  // runs as much code from the run's second half, unless it is `sm`
  unsigned pieces;
  float scale = 0.5F;
};

template <unsigned Piece, unsigned End>
__device__ __forceinline__ void run_pieces(float (&chains)[8], float scale, unsigned last) {
#pragma unroll
  for (unsigned i = 0; i < kPieceFmas; ++i) {
    asm volatile("fma.rn.f32 %0, %0, %1, 0f3FA00000;"
                 : "+f"(chains[((Piece * kPieceFmas) + i) % 8])
                 : "f"(scale));
  }
  if constexpr (Piece + 1 < End) {
    if (last != Piece) run_pieces<Piece + 1, End>(chains, scale, last);
  }
}

// A block on each SM; all but one or two leave at once.
__global__ void __launch_bounds__(kWarpLanes)
    run_code(CodeLoop loop, Rounds rounds, LoopTiming* timing) {
  const bool is_timed = this_sm() == loop.sm;
  if (!is_timed && this_sm() != loop.neighbour) return;
  if (!is_timed) rounds.timed *= 2;
  float chains[8];
#pragma unroll
  for (unsigned i = 0; i < 8; ++i) chains[i] = static_cast<float>(threadIdx.x + i);
  const unsigned last = loop.pieces - 1 + (is_timed ? 0 : kPieces / 2);
  const LoopTiming taken = time_warp<1>(rounds, [&](unsigned) {
    if (is_timed) run_pieces<0, kPieces / 2>(chains, loop.scale, last);
    if (last >= kPieces / 2) run_pieces<kPieces / 2, kPieces>(chains, loop.scale, last);
  });
  float sum = 0;
  for (const float chain : chains) sum += chain;
  report_to(timing[is_timed ? 0 : 1], taken, __float_as_uint(sum));
}

Reading time_code(const Gpu& gpu, CodeLoop loop) {
  const std::size_t whole_sm = gpu.max_shared_bytes * 3 / 4;
  allow_shared(run_code, whole_sm);
  const unsigned laps = std::max(2U, 48 / loop.pieces);
  gpu.clear(gpu.results<LoopTiming>(), sizeof(LoopTiming));
  const Reading reading =
      cycles_per_step(gpu, run_code, {gpu.sm_count, kWarpLanes, whole_sm}, Rounds{2, 1, laps},
                      loop.pieces * kPieceBytes / 16.0, loop);
  if (reading.value == 0) throw skipped("no block could be placed on the chosen SM");
  return reading;
}

// Most of the largest loop that is still far quicker than the largest of all.
unsigned pieces_in_far_cache(const Gpu& gpu, unsigned sm) {
  const auto cycles = [&](unsigned pieces) {
    return std::min(time_code(gpu, {sm, sm, pieces}).value, time_code(gpu, {sm, sm, pieces}).value);
  };
  const double slowest = cycles(kPieces);
  unsigned pieces = kPieces / 2;
  while (pieces > 2 && cycles(pieces) > 0.6 * slowest) --pieces;
  return pieces * 7 / 8;
}

}  // namespace

template <>
Plan plan_of<caches::kCodeLoops>(const Target& /*target*/) {
  const Shared<unsigned> chosen;
  Plan plan;
  for (unsigned pieces = 2; pieces <= kPieces; pieces += pieces < 44 ? 1 : 2) {
    plan.cases.push_back(plain_case(
        {kFootprint(pieces * kPieceBytes)},
        [=](const Gpu& gpu) {
          const unsigned sm = chosen.get([&] { return first_sm(gpu); });
          return time_code(gpu, {sm, sm, pieces});
        },
        2 * kDeviceTolerance));
  }
  return plan;
}

// Two loops that each fill most of the far cache push one another out of it where they share it.
template <>
Plan plan_of<caches::kCodeNeighbours>(const Target& target) {
  return {{survey_case({}, target.sm_count, [](Gpu& gpu, Fields& shape) {
    const std::vector<unsigned> sms = list_sms(gpu);
    if (sms.size() != gpu.sm_count) throw skipped("fewer SMs ran a block than the driver reports");
    const unsigned pieces = pieces_in_far_cache(gpu, sms.front());
    shape.insert(kFootprint(pieces * kPieceBytes));
    return collect(sms, [&](unsigned neighbour) {
      const CodeLoop loop{sms.front(), neighbour, pieces};
      return std::ranges::min({time_code(gpu, loop), time_code(gpu, loop)}, {}, &Reading::value);
    });
  })}};
}

}  // namespace warpgauge
