// DRAM latency under load. One SM chases pointers and does nothing else, while the others read.
// They share one launch, since two kernels need not overlap.
#include <memory>

#include "base/statistics.hpp"
#include "harness/cycles.cuh"
#include "harness/plan.hpp"
#include "memory/chase.hpp"
#include "memory/stream.cuh"
#include "topics/occupancy.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kUnroll = 4;
constexpr unsigned kHops = 16;
constexpr Rounds kRounds{4, 1, 16};

struct Progress {
  LoopTiming chase;
  unsigned finished;
  unsigned long long tiles_read;  // these two are sums over the reading warps
  unsigned long long nanoseconds;
};

// The readers stop when the chase ends, or after a bounded time. Each counts its tiles and
// its time, which is a little longer than the chase's.
__global__ void __launch_bounds__(kMaxBlockThreads)
    chase_under_load(std::uint64_t node, StreamBuffers buffers, unsigned tiles, Rounds rounds,
                     Progress* progress) {
  constexpr unsigned kMostTiles = 1U << 15U;
  volatile unsigned& finished = progress->finished;
  if (blockIdx.x == 0) {
    if (threadIdx.x != 0) return;
    progress->chase = time_warp<kHops>(rounds, [&](unsigned) { node = follow<Hop::cached>(node); });
    progress->chase.result = node;
    finished = 1;
    return;
  }
  const std::int64_t start = wall_nanoseconds();
  unsigned digest = 0;
  unsigned done = 0;
  // Looking at the flag at every tile would make its line the bottleneck.
  for (; done < kMostTiles && (done % 8 != 0 || finished == 0); ++done) {
    digest += move_global_tile<Op::read, kUnroll>(buffers,
                                                  ((done * (gridDim.x - 1)) + blockIdx.x) % tiles);
  }
  if (threadIdx.x % kWarpLanes == 0) {
    atomicAdd(&progress->tiles_read, done);
    atomicAdd(&progress->nanoseconds, wall_nanoseconds() - start);
  }
  consume(digest, &progress->finished);
}

Trial prepare(const Gpu& gpu, std::size_t footprint, unsigned warps) {
  const auto buffers = StreamBuffers::prepare(gpu, Op::read, footprint);
  const Region chased = gpu.workspace().part(footprint, footprint);
  const Ring ring = Ring::of_lines(footprint);
  build_ring(gpu, chased, ring);
  flush_l2(gpu, gpu.workspace());
  const StreamShape shape{std::max(warps, 1U) * kWarpLanes, kUnroll, 1};
  const auto node = std::make_shared<std::uint64_t>(reinterpret_cast<std::uint64_t>(chased.data));
  const auto run = [=, &gpu] {
    gpu.clear(gpu.results<Progress>(), sizeof(Progress));
    launch(chase_under_load, {gpu.stream(), warps == 0 ? 1 : gpu.sm_count, shape.threads}, *node,
           buffers, footprint / shape.tile_bytes(), kRounds, gpu.results<Progress>());
    const Progress progress = gpu.fetch_results<Progress>().front();
    *node = progress.chase.result;
    return progress;
  };
  const auto load_gb_s = [&] {
    const Progress load = run();
    const double bytes =
        static_cast<double>(load.tiles_read) * kWarpLanes * kUnroll * sizeof(Words);
    const double mean_ns =
        static_cast<double>(load.nanoseconds) / std::max(1U, warps * (gpu.sm_count - 1));
    return mean_ns > 0 ? std::round(bytes / mean_ns) : 0;
  };
  run();
  return {[run] { return cycles_each(run().chase, kRounds.timed * kHops); },
          {occupancy::kLoad(median({load_gb_s(), load_gb_s(), load_gb_s()}))}};
}

}  // namespace

template <>
Plan plan_of<occupancy::kLoadedChase>(const Target& target) {
  const std::size_t footprint =
      std::min(8 * target.cached_bytes, target.workspace_bytes / 2) / kMiB * kMiB;
  require_beyond_l2(target, footprint);
  Plan plan;
  for (const unsigned warps : {0U, 1U, 2U, 4U, 6U, 8U, 10U, 12U, 16U, 20U, 24U, 32U}) {
    plan.add(
        {kWarps(warps), kFootprint(footprint)},
        [=](Gpu& gpu) { return prepare(gpu, footprint, warps); }, kHostTolerance);
  }
  return plan;
}

}  // namespace warpgauge
