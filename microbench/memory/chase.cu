#include <algorithm>
#include <memory>
#include <set>

#include "harness/cycles.cuh"
#include "harness/launch.cuh"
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
  unsigned sm;
};

struct WalkResult {
  LoopTiming timing;
  unsigned claims;  // blocks that found themselves on the wanted SM
};

__device__ unsigned this_sm() {
  unsigned sm = 0;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
  return sm;
}

template <bool Cached>
__device__ std::uint64_t follow(std::uint64_t node) {
  if constexpr (Cached) {
    asm volatile("ld.global.ca.u64 %0, [%0];" : "+l"(node));
  } else {
    asm volatile("ld.volatile.global.u64 %0, [%0];" : "+l"(node));
  }
  return node;
}

__host__ __device__ std::uint64_t address_of(const Walk& walk, std::uint32_t node) {
  return reinterpret_cast<std::uint64_t>(walk.base + walk.ring.offset_of(node));
}

__global__ void link_nodes(std::byte* base, Ring ring) {
  const std::uint32_t node = (blockIdx.x * blockDim.x) + threadIdx.x;
  if (node >= ring.nodes()) return;
  *reinterpret_cast<std::byte**>(base + ring.offset_of(node)) = base + ring.offset_of(node + 1);
}

// Each block lingers, so that the next must go to another SM.
__global__ void note_sms(unsigned* sms) {
  if (threadIdx.x == 0) {
    sms[blockIdx.x] = this_sm();
    span_since(clocks_at_step());
  }
  __syncthreads();
}

// A launch cannot name an SM, so every SM gets a block and all but one leave. That block replays
// the ring's recent past in order, a thousand nodes at a time, which leaves the caches as a lone
// chaser would have in a thousandth of the time. Then one thread goes on from there.
template <bool Cached>
__global__ void __launch_bounds__(kMaxBlockThreads) chase(Walk walk, WalkResult* result) {
  const bool claimed =
      threadIdx.x == 0 && this_sm() == walk.sm && atomicAdd(&result->claims, 1) == 0;
  if (__syncthreads_or(claimed ? 1 : 0) == 0) return;

  const std::uint32_t nodes = walk.ring.nodes();
  const std::uint32_t first = walk.start + nodes - (walk.warm_nodes % nodes);
  for (std::uint32_t done = 0; done < walk.warm_nodes; done += blockDim.x) {
    const std::uint32_t step = done + threadIdx.x;
    const bool broken =
        step < walk.warm_nodes && follow<Cached>(address_of(walk, first + step)) == 0;
    if (__syncthreads_or(broken ? 1 : 0) != 0) return;  // the vote also waits for the loads
  }
  if (threadIdx.x != 0) return;

  std::uint64_t node = address_of(walk, walk.start);
  result->timing = time_rounds(walk.rounds, [&](unsigned count) {
#pragma unroll 1
    for (unsigned i = 0; i < count; ++i) {
#pragma unroll
      for (unsigned hop = 0; hop < kHopsPerIteration; ++hop) node = follow<Cached>(node);
    }
  });
  result->timing.result = node;
}

void build_ring(const Gpu& gpu, std::byte* base, const Ring& ring) {
  constexpr unsigned kThreads = 256;
  launch(link_nodes, {gpu.stream(), (ring.nodes() / kThreads) + 1, kThreads}, base, ring);
}

unsigned blocks_to_fill(const Gpu& gpu) {
  return gpu.sm_count * (gpu.max_threads_per_sm / kMaxBlockThreads);
}

// Moves the walk on, so that successive samples form one unbroken chase.
Reading take_steps(const Gpu& gpu, void (*kernel)(Walk, WalkResult*), Walk& walk) {
  constexpr int kAttempts = 8;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    auto* on_device = gpu.results<WalkResult>();
    check(cudaMemsetAsync(on_device, 0, sizeof *on_device, gpu.stream()), "clear results");
    launch(kernel, {gpu.stream(), blocks_to_fill(gpu) << attempt, kMaxBlockThreads}, walk,
           on_device);
    const WalkResult result = gpu.fetch_results<WalkResult>().front();
    if (result.claims == 0) continue;
    walk.start = (walk.start + (walk.rounds.total() * kHopsPerIteration)) % walk.ring.nodes();
    if (result.timing.result != address_of(walk, walk.start)) {
      throw CorruptCopy("a pointer chase ended at the wrong node");
    }
    return cycles_each(result.timing, walk.rounds.timed * kHopsPerIteration);
  }
  throw MeasureError("no block could be placed on SM " + std::to_string(walk.sm));
}

}  // namespace

std::vector<unsigned> list_sms(const Gpu& gpu) {
  const unsigned blocks = blocks_to_fill(gpu);
  launch(note_sms, {gpu.stream(), blocks, kMaxBlockThreads}, gpu.results<unsigned>());
  const auto seen = gpu.fetch_results<unsigned>(blocks);
  const std::set<unsigned> sms(seen.begin(), seen.end());
  return {sms.begin(), sms.end()};
}

Sampler cached_chase(const Gpu& gpu, const Ring& ring, unsigned sm, unsigned hops) {
  std::byte* base = gpu.workspace().first(ring.bytes()).data;
  build_ring(gpu, base, ring);
  prefer_l1(chase<true>);

  // Two laps settle a ring that L2 can hold. For a larger one, it is enough to flush L2.
  const auto l2_lines = static_cast<std::uint32_t>(gpu.l2_bytes / Ring::kLineBytes);
  const std::uint32_t settle = std::min(2 * ring.nodes(), 4 * l2_lines);
  // Near L1's capacity the order of single lines matters, so the lone thread first walks a lap.
  const unsigned lap = ring.nodes() <= 2 * hops ? ring.nodes() / kHopsPerIteration : 0;
  const Rounds rounds{lap + 1, 4, hops / kHopsPerIteration};
  const auto walk = std::make_shared<Walk>(Walk{base, ring, 0, settle, rounds, sm});
  return [&gpu, walk] {
    const Reading reading = take_steps(gpu, chase<true>, *walk);
    walk->warm_nodes = std::min(walk->ring.nodes(), kL1WarmNodes);
    return reading;
  };
}

Sampler remote_chase(const Gpu& gpu, const Region& memory) {
  // Small enough that address translation is warm, as it is for a flag or a queue.
  const Ring ring = Ring::of_lines(kMiB);
  std::byte* base = memory.first(ring.bytes()).data;
  build_ring(gpu, base, ring);
  const auto walk =
      std::make_shared<Walk>(Walk{base, ring, 0, 0, {4, 2, 32}, list_sms(gpu).front()});
  return [&gpu, walk] { return take_steps(gpu, chase<false>, *walk); };
}

}  // namespace warpgauge
