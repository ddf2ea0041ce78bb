// Distributed shared memory: each block of a cluster reads the next's. A block takes over half of
// an SM's shared memory, so that two cannot land on one SM. Each word holds its own address as the
// reader sees it, which both makes the chase and proves whose memory was read.
#include "harness/access.cuh"
#include "harness/cluster.cuh"
#include "harness/cycles.cuh"
#include "harness/plan.hpp"
#include "tiles/tile_case.hpp"
#include "topics/paths.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kPairLoads = 8;
constexpr unsigned kPartnerBytes = kMaxBlockThreads * sizeof(Words);
constexpr Rounds kPairRounds{2, 2, 32};

// The chase has one thread. Under a full block's bound, CUDA 12.4 puts a move into its chain.
template <bool Dependent>
__global__ void __launch_bounds__(Dependent ? kWarpLanes : kMaxBlockThreads)
    read_partner(unsigned size, Rounds rounds, LoopTiming* timings) {
#if __CUDA_ARCH__ >= 900
  // Generic addresses: a 32-bit one would have to be widened between one load and the next.
  const unsigned own = shared_base() + (threadIdx.x * sizeof(Words));
  const auto in_block = [own](unsigned rank) {
    auto address = reinterpret_cast<std::uint64_t>(__cvta_shared_to_generic(own));
    asm volatile("mapa.u64 %0, %0, %1;" : "+l"(address) : "r"(rank));
    return address;
  };
  const auto words_of = [](std::uint64_t address) {
    return Words{static_cast<unsigned>(address), static_cast<unsigned>(address >> 32U), 0, 0};
  };
  store_shared<16>(own, words_of(in_block(blockIdx.x % size)));
  sync_cluster();

  const std::uint64_t partner = in_block((blockIdx.x + 1) % size);
  std::uint64_t address = partner;
  unsigned wrong = 0;
  const LoopTiming timing = time_block<kPairLoads>(rounds, [&](unsigned) {
    if constexpr (Dependent) {
      asm volatile("ld.volatile.u64 %0, [%0];" : "+l"(address));
    } else {
      Words words;
      asm volatile("ld.volatile.v4.u32 {%0, %1, %2, %3}, [%4];"
                   : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
                   : "l"(partner));
      wrong |= fold(words) ^ fold(words_of(partner));
    }
  });
  const int mistaken = __syncthreads_count(wrong != 0 || address != partner ? 1 : 0);
  sync_cluster();  // a block's memory must outlive its partner's reads
  report(timing, mistaken, timings);
#endif
}

template <bool Dependent>
std::size_t take_most_shared(const Gpu& gpu) {
  const std::size_t bytes = std::max<std::size_t>(kPartnerBytes, gpu.lone_block_shared_bytes());
  allow_shared(read_partner<Dependent>, bytes);
  return bytes;
}

template <bool Dependent>
void run_clusters(const Gpu& gpu, unsigned size, unsigned blocks, unsigned threads) {
  const std::size_t shared_bytes = take_most_shared<Dependent>(gpu);
  launch(read_partner<Dependent>, {gpu.stream(), blocks, threads, shared_bytes},
         in_clusters_of(size), size, kPairRounds, gpu.results<LoopTiming>());
  for (const LoopTiming& timing : gpu.fetch_results<LoopTiming>(blocks)) {
    if (timing.result != 0) throw CorruptCopy("distributed shared memory gave wrong bytes");
  }
}

// One cluster for a latency, and for a rate as many as the GPU holds at once.
template <bool Dependent>
Case cluster_size_case(unsigned size) {
  constexpr unsigned kBlockThreads = Dependent ? 1 : kMaxBlockThreads;
  const auto prepare = [size](Gpu& gpu) {
    const unsigned clusters = resident_clusters(read_partner<Dependent>, size, kBlockThreads,
                                                take_most_shared<Dependent>(gpu));
    if (clusters == 0) throw lacking("this GPU has no cluster of that size");
    const unsigned blocks = Dependent ? size : size * clusters;
    return Trial{[=, &gpu] {
      run_clusters<Dependent>(gpu, size, blocks, kBlockThreads);
      return median_cycles_each(gpu, blocks, kPairRounds.timed * kPairLoads);
    }};
  };
  return tile_case({tiles::kClusterBlocks(size)}, Dependent, kPartnerBytes, prepare);
}

}  // namespace

template <>
Plan plan_of<tiles::kClusterReads>(const Target& target) {
  require_clusters(target);
  Plan plan;
  for (const unsigned size : tiles::kClusterSizes)
    plan.cases.insert(plan.cases.end(),
                      {cluster_size_case<true>(size), cluster_size_case<false>(size)});
  return plan;
}

template <>
Plan plan_of<paths::kClusterLatency>(const Target& target) {
  require_clusters(target);
  return {{plain_case({}, [](const Gpu& gpu) {
    run_clusters<true>(gpu, 2, 2, 1);
    return cycles_each(gpu, kPairRounds.timed * kPairLoads);
  })}};
}

template <>
Plan plan_of<paths::kClusterBandwidth>(const Target& target) {
  require_clusters(target);
  const auto sample = [](const Gpu& gpu) {
    const unsigned blocks = std::max(2U, gpu.sm_count / 2 * 2);
    run_clusters<false>(gpu, 2, blocks, kMaxBlockThreads);
    return per_cycle(gpu, blocks, kPartnerBytes * kPairLoads * kPairRounds.timed);
  };
  return {{plain_case({}, sample, 2 * kDeviceTolerance)}};
}

}  // namespace warpgauge
