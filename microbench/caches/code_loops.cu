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

constexpr unsigned kInstructionBytes = 16;
constexpr unsigned kPieceBytes = 4 * kKiB;
constexpr unsigned kPieces = 64;

struct CodeLoop {
  unsigned sm;
  unsigned neighbour;  // runs as much code from the run's first half, unless it is `sm`
  unsigned pieces;
  float scale = 0.5F;
};

// One piece of PTX, since nvcc would scatter the tests of a switch over the run.
// clang-format off
#define WARPGAUGE_FMA(chain) "fma.rn.f32 %" #chain ",%" #chain ",%8,1.25;\n"
#define WARPGAUGE_FMAS WARPGAUGE_FMA(0) WARPGAUGE_FMA(1) WARPGAUGE_FMA(2) WARPGAUGE_FMA(3) WARPGAUGE_FMA(4) WARPGAUGE_FMA(5) WARPGAUGE_FMA(6) WARPGAUGE_FMA(7)
#define WARPGAUGE_TIMES_4(text) text text text text
#define WARPGAUGE_PIECE(n) "piece" #n ":\n" WARPGAUGE_TIMES_4(WARPGAUGE_TIMES_4(WARPGAUGE_FMAS WARPGAUGE_FMAS))
#define WARPGAUGE_LABEL(n) "piece" #n ","
#define WARPGAUGE_EIGHT(each, n) each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define WARPGAUGE_HALF(each, n) WARPGAUGE_EIGHT(each, n##0) WARPGAUGE_EIGHT(each, n##1) WARPGAUGE_EIGHT(each, n##2) WARPGAUGE_EIGHT(each, n##3)

// From the piece `first` to the end, or to the middle.
__device__ __forceinline__ void run_pieces(float (&x)[8], float scale, unsigned first, unsigned to_end) {
  asm volatile("{ .reg .pred leaves; setp.eq.u32 leaves, %10, 0;\n"
               "pieces: .branchtargets " WARPGAUGE_HALF(WARPGAUGE_LABEL, 1) WARPGAUGE_HALF(WARPGAUGE_LABEL, 2) "end;\n"
               "brx.idx.uni %9, pieces;\n"
               WARPGAUGE_HALF(WARPGAUGE_PIECE, 1) "@leaves bra.uni end;\n" WARPGAUGE_HALF(WARPGAUGE_PIECE, 2) "end: }"
               : "+f"(x[0]), "+f"(x[1]), "+f"(x[2]), "+f"(x[3]), "+f"(x[4]), "+f"(x[5]), "+f"(x[6]), "+f"(x[7])
               : "f"(scale), "r"(first), "r"(to_end));
}
// clang-format on

// A block on each SM; all but one or two leave at once.
__global__ void __launch_bounds__(kWarpLanes)
    run_code(CodeLoop loop, Rounds rounds, LoopTiming* timing) {
  const bool is_timed = this_sm() == loop.sm;
  if (!is_timed && this_sm() != loop.neighbour) return;
  if (!is_timed) rounds.timed *= 2;
  float chains[8];
#pragma unroll
  for (unsigned i = 0; i < 8; ++i) chains[i] = static_cast<float>(threadIdx.x + i);
  const unsigned first = (is_timed ? kPieces : kPieces / 2) - loop.pieces;
  const LoopTiming taken = time_warp<1>(
      rounds, [&](unsigned) { run_pieces(chains, loop.scale, first, is_timed ? 1 : 0); });
  float sum = 0;
  for (const float chain : chains) sum += chain;
  report_to(timing[is_timed ? 0 : 1], taken, __float_as_uint(sum));
}

Reading time_code(const Gpu& gpu, CodeLoop loop) {
  const std::size_t whole_sm = gpu.lone_block_shared_bytes();
  allow_shared(run_code, whole_sm);
  const auto lap = [&](CodeLoop some) {
    gpu.clear(gpu.results<LoopTiming>(), sizeof(LoopTiming));
    return cycles_per_step(gpu, run_code, {gpu.sm_count, kWarpLanes, whole_sm}, Rounds{2, 2, 4}, 1,
                           some);
  };
  Reading reading = lap(loop);
  if (reading.value == 0) throw skipped("no block could be placed on the chosen SM");
  reading.value -= lap({loop.sm, loop.sm, 0}).value;  // the jump into the run, and back
  reading.value *= 1.0 * kInstructionBytes / (loop.pieces * kPieceBytes);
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
