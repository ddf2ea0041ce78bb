// 32-bit atomic adds, from a word for each lane to one word for all. Addresses and addends differ
// by lane as far as the compiler knows, or it would add up a warp's share first and issue one
// atomic. The counters must hold every add that was credited.
#include <bit>
#include <memory>
#include <numeric>

#include "harness/access.cuh"
#include "harness/cycles.cuh"
#include "harness/plan.hpp"
#include "topics/sync.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kAdds = 16;

__device__ unsigned add_shared(unsigned address, unsigned addend) {
  unsigned old = 0;
  asm volatile("atom.shared.add.u32 %0, [%1], %2;"
               : "=r"(old)
               : "r"(address), "r"(addend)
               : "memory");
  return old;
}

// The word holds its own address, and has zero added to it.
__global__ void chain_shared(unsigned zero, Rounds rounds, LoopTiming* timings) {
  unsigned address = shared_base() + (4 * threadIdx.x);
  store_shared<4>(address, {address, 0, 0, 0});
  const LoopTiming timing =
      time_warp<kAdds>(rounds, [&](unsigned) { address = add_shared(address, zero); });
  report(timing, address, timings);
}

__global__ void __launch_bounds__(kMaxBlockThreads)
    flood_shared(unsigned lanes_per_word, unsigned zero, Rounds rounds, LoopTiming* timings) {
  store_shared<4>(shared_base() + (4 * threadIdx.x), {});
  __syncthreads();
  const unsigned address = shared_base() + (4 * (threadIdx.x / lanes_per_word));
  const unsigned one = 1 + (threadIdx.x & zero);
  const LoopTiming timing = time_block<kAdds>(rounds, [&](unsigned) { add_shared(address, one); });
  report(timing, load_shared<4>(address).x, timings);
}

// Each iteration moves on to the next of `sets` sets of words, a power of two.
__global__ void flood_global(unsigned* counters, unsigned words, unsigned sets, unsigned zero,
                             unsigned iterations) {
  unsigned* first = counters + (((blockIdx.x * blockDim.x) + threadIdx.x) % words);
  const unsigned one = 1 + (threadIdx.x & zero);
  unsigned set = blockIdx.x;
  iterate<kAdds>(iterations, [&](unsigned step) {
    if (step == 0) set = (set + 1) & (sets - 1);
    atomicAdd(first + (set * words), one);
  });
}

Trial prepare_global(const Gpu& gpu, unsigned blocks, unsigned threads, unsigned words) {
  // One word for each thread is few lines, which spread over L2's slices as their address has it.
  // The busiest slice would set the rate.
  const std::size_t set_bytes = words * sizeof(unsigned);
  const std::size_t room = std::min(gpu.l2_bytes / 4, gpu.workspace_bytes) / set_bytes;
  const auto sets = static_cast<unsigned>(
      words < blocks * threads ? 1 : std::bit_floor(std::clamp<std::size_t>(room, 1, 32)));
  auto* counters = reinterpret_cast<unsigned*>(gpu.workspace().first(sets * set_bytes).data);
  gpu.clear(counters, sets * set_bytes);
  // Contended adds are slower by three orders of magnitude.
  const unsigned iterations = sets > 1 ? 512 : std::clamp(words / 256, 1U, 64U);
  const std::uint64_t adds = std::uint64_t{blocks} * threads * iterations * kAdds;
  const auto issued = std::make_shared<std::uint64_t>(0);
  const Work work = [=](cudaStream_t on) {
    launch(flood_global, {on, blocks, threads}, counters, words, sets, 0, iterations);
    *issued += adds;
  };
  const auto verify = [=, &gpu] {
    const auto sums = gpu.fetch(counters, std::size_t{sets} * words);
    if (std::accumulate(sums.begin(), sums.end(), 0U) != static_cast<unsigned>(*issued))
      throw CorruptCopy("global atomics lost an add");
  };
  return {as_rate(steady_state_timer(gpu, work), static_cast<double>(adds)), {}, verify};
}

}  // namespace

template <>
Plan plan_of<sync::kAtomicChain>(const Target& /*target*/) {
  return {{plain_case({sync::kSpace("shared")}, [](const Gpu& gpu) {
    return cycles_per_step(gpu, chain_shared, {1, 1, sizeof(unsigned)}, Rounds{2, 2, 16}, kAdds, 0);
  })}};
}

template <>
Plan plan_of<sync::kSharedAtomics>(const Target& /*target*/) {
  Plan plan;
  for (unsigned lanes = 1; lanes <= kMaxBlockThreads; lanes *= 2) {
    plan.cases.push_back(plain_case({sync::kThreadsPerWord(lanes)}, [=](const Gpu& gpu) {
      constexpr Rounds kRounds{1, 1, 8};
      launch(flood_shared, {gpu.stream(), 1, kMaxBlockThreads, kMaxBlockThreads * sizeof(unsigned)},
             lanes, 0, kRounds, gpu.results<LoopTiming>());
      if (gpu.fetch_results<LoopTiming>().front().result != lanes * kRounds.total() * kAdds)
        throw CorruptCopy("shared atomics lost an add");
      return per_cycle(gpu, 1, kMaxBlockThreads * kRounds.timed * kAdds);
    }));
  }
  return plan;
}

template <>
Plan plan_of<sync::kGlobalAtomics>(const Target& target) {
  constexpr unsigned kBlockThreads = 512;
  const unsigned all = target.sm_count * kBlockThreads;
  Plan plan;
  for (unsigned words = 1;; words = std::min(4 * words, all)) {
    plan.add(
        {sync::kWords(words), kThreads(all)},
        [=](Gpu& gpu) { return prepare_global(gpu, gpu.sm_count, kBlockThreads, words); },
        2 * kDeviceTolerance);
    if (words == all) return plan;
  }
}

}  // namespace warpgauge
