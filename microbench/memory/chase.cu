#include <memory>

#include "harness/access.cuh"
#include "harness/cycles.cuh"
#include "harness/node.hpp"
#include "harness/placement.cuh"
#include "memory/chase.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kHopsPerIteration = 16;

// More lines than any L1 holds. L1 starts cold at each launch, while L2 keeps its contents.
constexpr std::uint32_t kL1WarmNodes = 16384;

struct Walk {
  std::byte* base;
  Ring ring;
  std::uint32_t start;       // the node where the chase begins
  std::uint32_t warm_nodes;  // how many before it the whole block touches first
  Rounds rounds;
};

__host__ __device__ std::uint64_t address_of(const Walk& walk, std::uint32_t node) {
  return reinterpret_cast<std::uint64_t>(walk.base + walk.ring.offset_of(node));
}

__global__ void link_nodes(std::byte* base, Ring ring) {
  const std::uint32_t node = (blockIdx.x * blockDim.x) + threadIdx.x;
  if (node >= ring.nodes()) return;
  *reinterpret_cast<std::byte**>(base + ring.offset_of(node)) = base + ring.offset_of(node + 1);
}

// The block replays the ring's recent past in order, a thousand nodes at a time, which leaves the
// caches as a lone chaser would have in a thousandth of the time. Then one thread goes on from
// there.
template <Hop Kind>
__global__ void __launch_bounds__(kMaxBlockThreads)
    chase(Claim claim, Walk walk, LoopTiming* timing) {
  if (!wins(claim)) return;
  const std::uint32_t nodes = walk.ring.nodes();
  const std::uint32_t first = walk.start + nodes - (walk.warm_nodes % nodes);
  for (std::uint32_t done = 0; done < walk.warm_nodes; done += blockDim.x) {
    const std::uint32_t step = done + threadIdx.x;
    const bool broken = step < walk.warm_nodes && follow<Kind>(address_of(walk, first + step)) == 0;
    if (__syncthreads_or(broken ? 1 : 0) != 0) return;  // the vote also waits for the loads
  }
  if (threadIdx.x != 0) return;

  std::uint64_t node = address_of(walk, walk.start);
  *timing = time_warp<kHopsPerIteration>(walk.rounds, [&](unsigned) { node = follow<Kind>(node); });
  timing->result = node;
}

// Moves the walk on, so that successive samples form one unbroken chase.
template <Hop Kind>
Reading take_steps(const Gpu& gpu, unsigned sm, Walk& walk) {
  gpu.clear(gpu.results<LoopTiming>(), sizeof(LoopTiming));
  run_on_sm(gpu, sm, chase<Kind>, walk, gpu.results<LoopTiming>());
  const LoopTiming timing = gpu.fetch_results<LoopTiming>().front();
  walk.start = (walk.start + (walk.rounds.total() * kHopsPerIteration)) % walk.ring.nodes();
  if (timing.result != address_of(walk, walk.start))
    throw CorruptCopy("a pointer chase ended at the wrong node");
  return cycles_each(timing, walk.rounds.timed * kHopsPerIteration);
}

}  // namespace

void build_ring(const Gpu& gpu, const Region& memory, const Ring& ring) {
  constexpr unsigned kBlockThreads = 256;
  launch(link_nodes, {gpu.stream(), (ring.nodes() / kBlockThreads) + 1, kBlockThreads},
         memory.first(ring.bytes()).data, ring);
}

Sampler cached_chase(const Gpu& gpu, const Ring& ring, unsigned sm, unsigned hops,
                     int carveout_percent) {
  build_ring(gpu, gpu.workspace(), ring);
  set_carveout(chase<Hop::cached>, carveout_percent);

  // Two laps settle a ring that the caches can hold. For a larger one, it is enough to flush them.
  const auto cached_lines = static_cast<std::uint32_t>(gpu.cached_bytes / Ring::kLineBytes);
  const std::uint32_t settle = std::min(2 * ring.nodes(), 4 * cached_lines);
  // Near L1's capacity the order of single lines matters, so the lone thread first walks a lap.
  const unsigned lap = ring.nodes() <= 2 * hops ? ring.nodes() / kHopsPerIteration : 0;
  const Rounds rounds{lap + 1, 4, hops / kHopsPerIteration};
  const auto walk = std::make_shared<Walk>(Walk{gpu.workspace().data, ring, 0, settle, rounds});
  // Another process's turn leaves L2 cold, so beside one each sample must fill it anew, and
  // quickly.
  const std::uint32_t warm_again = gpu.others.takes_turns()
                                       ? 2 * std::min(ring.nodes(), cached_lines)
                                       : std::min(ring.nodes(), kL1WarmNodes);
  return [&gpu, sm, walk, warm_again] {
    const Reading reading = take_steps<Hop::cached>(gpu, sm, *walk);
    walk->warm_nodes = warm_again;
    return reading;
  };
}

Sampler l2_chase(const Gpu& gpu, const Region& memory, const Ring& ring, unsigned sm,
                 unsigned hops) {
  build_ring(gpu, memory, ring);
  const auto walk = std::make_shared<Walk>(
      Walk{memory.data, ring, 0, ring.nodes(), {1, 1, hops / kHopsPerIteration}});
  return [&gpu, sm, walk] { return take_steps<Hop::past_l1>(gpu, sm, *walk); };
}

void load_remote_chase() { attributes_of(chase<Hop::uncached>); }

Sampler remote_chase(const Gpu& gpu, const Region& memory) {
  // Small enough that address translation is warm, as it is for a flag or a queue.
  const Ring ring = Ring::of_lines(kMiB);
  build_ring(gpu, memory, ring);
  const auto walk = std::make_shared<Walk>(Walk{memory.data, ring, 0, 0, {4, 2, 32}});
  return [&gpu, sm = first_sm(gpu), walk] { return take_steps<Hop::uncached>(gpu, sm, *walk); };
}

}  // namespace warpgauge
