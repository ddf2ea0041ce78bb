// Barriers back to back, at each scope. In a warp that ptxas knows to be converged, as here, a warp
// barrier is a no-op that only takes its issue slot.
#include <cooperative_groups.h>

#include "harness/cluster.cuh"
#include "harness/cycles.cuh"
#include "harness/plan.hpp"
#include "topics/sync.hpp"

namespace warpgauge {
namespace {

enum class Scope { warp, block, cluster, cluster_relaxed, grid };

constexpr unsigned kBarriers = 16;

template <Scope Among>
__global__ void __launch_bounds__(kMaxBlockThreads)
    meet(unsigned first_block, unsigned blocks, Rounds rounds, LoopTiming* timings) {
  if (blockIdx.x - first_block >= blocks) return;
  const LoopTiming timing = time_warp<kBarriers>(rounds, [&](unsigned) {
    if constexpr (Among == Scope::warp) __syncwarp();
    if constexpr (Among == Scope::block) __syncthreads();
    if constexpr (Among == Scope::cluster) sync_cluster();
    if constexpr (Among == Scope::cluster_relaxed) sync_cluster_relaxed();
    if constexpr (Among == Scope::grid) cooperative_groups::this_grid().sync();
  });
  report_to(timings[blockIdx.x - first_block], timing, 0);
}

cudaLaunchAttribute cooperative() {
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributeCooperative;
  attribute.val.cooperative = 1;
  return attribute;
}

// Of `groups` groups of blocks, all but one leave at once.
template <Scope Among>
Reading time_barriers(const Gpu& gpu, Grid group, Rounds rounds, unsigned groups = 1,
                      unsigned chosen = 0) {
  const LaunchOn on{gpu.stream(), groups * group.blocks, group.threads};
  if constexpr (Among >= Scope::cluster) {
    launch(meet<Among>, on, Among == Scope::grid ? cooperative() : in_clusters_of(group.blocks),
           chosen * group.blocks, group.blocks, rounds, gpu.results<LoopTiming>());
  } else {
    launch(meet<Among>, on, 0, group.blocks, rounds, gpu.results<LoopTiming>());
  }
  return cycles_each(gpu, rounds.timed * kBarriers);
}

// A cluster's fence takes longer from some SMs than from others, so this is a mean over places.
Reading time_clusters(const Gpu& gpu, Grid cluster) {
  constexpr unsigned kMostPlaces = 32;
  const unsigned clusters = std::max(1U, gpu.sm_count / cluster.blocks);
  const unsigned places = std::min(clusters, kMostPlaces);
  Reading mean{};
  for (unsigned place = 0; place < places; ++place) {
    const Reading next =
        time_barriers<Scope::cluster>(gpu, cluster, {1, 1, 1}, clusters, place * clusters / places);
    mean = {mean.value + (next.value / places), mean.sm_mhz + (next.sm_mhz / places),
            mean.seconds + next.seconds};
  }
  return mean;
}

template <Scope Among>
Case barrier_case(Option scope, unsigned blocks, unsigned threads) {
  const auto sample = [=](const Gpu& gpu) {
    return Among == Scope::cluster ? time_clusters(gpu, {blocks, threads})
                                   : time_barriers<Among>(gpu, {blocks, threads}, {2, 1, 8});
  };
  const auto prepare = [=](Gpu& gpu) {
    if (Among == Scope::cluster || Among == Scope::cluster_relaxed) require_clusters(gpu);
    if (Among == Scope::grid && gpu.device.cooperative_launch == false)
      throw lacking("this GPU takes no cooperative launch");
    return Trial{[=, &gpu] { return sample(gpu); }};
  };
  return {{scope, kBlocks(blocks), kThreads(threads)}, prepare, 2 * kDeviceTolerance};
}

}  // namespace

template <>
Plan plan_of<sync::kBarrier>(const Target& target) {
  Plan plan{{barrier_case<Scope::warp>(sync::kScope("warp"), 1, kWarpLanes)}};
  for (unsigned threads = kWarpLanes; threads <= kMaxBlockThreads; threads *= 2)
    plan.cases.push_back(barrier_case<Scope::block>(sync::kScope("block"), 1, threads));
  for (const unsigned blocks : {2U, 4U, 8U}) {
    plan.cases.push_back(barrier_case<Scope::cluster>(sync::kScope("cluster"), blocks, 256));
    plan.cases.push_back(
        barrier_case<Scope::cluster_relaxed>(sync::kScope("cluster_relaxed"), blocks, 256));
  }
  for (const unsigned blocks : {1U, (target.sm_count + 3) / 4, target.sm_count})
    plan.cases.push_back(barrier_case<Scope::grid>(sync::kScope("grid"), blocks, 256));
  return plan;
}

}  // namespace warpgauge
