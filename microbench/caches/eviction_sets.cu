// The ways of L1 and L2. Addresses are hashed to sets, so no stride makes lines conflict, and they
// are searched for: of the shortest run of candidates that causes a miss, the last is in the set
// that overflowed. It is kept, and the search goes on among those before it, until the kept lines
// cause a miss by themselves. A sample is then the time with the first so many of them.
#include <algorithm>

#include "caches/timed_load.cuh"
#include "harness/placement.cuh"
#include "harness/plan.hpp"
#include "memory/ring.hpp"
#include "topics/caches.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kMostKept = 40;
constexpr unsigned kSetTrials = 4;

struct Lines {
  const std::byte* base;
  unsigned kept[kMostKept];
  unsigned kept_count;
  unsigned first_candidate;
  unsigned candidates;
};

// L1 has fewer lines than tags. Neighbours spread evenly over its sets and would meet that limit
// first, so its candidates are scattered.
constexpr unsigned kScatterBits = 16;
__host__ __device__ unsigned scattered_line(unsigned candidate) {
  return shuffle(candidate, 1U << kScatterBits, kScatterBits);
}

// The slowest load of a lap, so that it does not matter which line L1 gives up.
__global__ void __launch_bounds__(kMaxBlockThreads)
    lap_l1(Claim claim, Lines lines, unsigned* cycles) {
  if (!wins(claim) || threadIdx.x != 0) return;
  *cycles = ~0U;
#pragma unroll 1
  for (unsigned lap = 0; lap < 4; ++lap) {
    unsigned slowest = 0;
#pragma unroll 1
    for (unsigned i = 0; i < lines.kept_count + lines.candidates; ++i) {
      const unsigned line =
          i < lines.kept_count ? lines.kept[i] : lines.first_candidate + i - lines.kept_count;
      slowest =
          max(slowest, time_load<Cache::l1>(lines.base + (scattered_line(line) * kCacheLineBytes)));
    }
    slowest = lap < 2 ? ~0U : slowest;
    atomicMin(cycles, slowest);
  }
}

// The first kept line's load. The candidates are too many for one thread.
__global__ void __launch_bounds__(kMaxBlockThreads)
    lap_l2(Claim claim, Lines lines, unsigned* cycles) {
  if (!wins(claim)) return;
  const auto address = [&](unsigned line) {
    return lines.base + (std::size_t{line} * kCacheLineBytes);
  };
  unsigned least = ~0U;
  unsigned digest = 0;
#pragma unroll 1
  for (unsigned lap = 0; lap < 3; ++lap) {
#pragma unroll 1
    for (unsigned i = 0; i < lines.kept_count && threadIdx.x == 0; ++i) {
      const unsigned taken = time_load<Cache::l2>(address(lines.kept[i]));
      if (i == 0 && lap > 0) least = min(least, taken);
    }
    __syncthreads();
#pragma unroll 4
    for (unsigned i = threadIdx.x; i < lines.candidates && lap < 2; i += kMaxBlockThreads)
      digest += load_global<4, Cache::l2>(address(lines.first_candidate + i)).x;
    digest = __syncthreads_count(static_cast<int>(digest));  // which also waits for the loads
  }
  if (threadIdx.x == 0) *cycles = least;
}

struct SetSearch {
  void (*kernel)(Claim, Lines, unsigned*);
  Lines lines;    // with all candidates, and for L2 the line to be evicted
  double slower;  // than a hit, which a miss is at least
};

std::vector<Reading> find_eviction_set(const Gpu& gpu, SetSearch search) {
  const unsigned sm = first_sm(gpu);
  prefer_l1(search.kernel);
  Lines& lines = search.lines;
  const auto cycles = [&](unsigned kept, unsigned candidates) -> double {
    Lines some = lines;
    some.kept_count = kept;
    some.candidates = candidates;
    run_on_sm(gpu, sm, search.kernel, some, gpu.results<unsigned>());
    return gpu.fetch_results<unsigned>().front();
  };
  const double limit = search.slower * std::min(cycles(1, 0), cycles(1, 0));
  const auto misses = [&](unsigned candidates) {
    return cycles(lines.kept_count, candidates) > limit;
  };
  while (lines.kept_count < kMostKept && lines.candidates > 0 && !misses(0)) {
    for (unsigned too_few = 0; too_few + 1 < lines.candidates;) {
      const unsigned middle = (too_few + lines.candidates) / 2;
      (misses(middle) ? lines.candidates : too_few) = middle;
    }
    lines.kept[lines.kept_count++] = lines.first_candidate + --lines.candidates;
  }
  // Any other lines fill the list.
  for (unsigned i = lines.kept_count; i < kMostKept; ++i)
    lines.kept[i] = lines.first_candidate - 1 - i;
  const double mhz = measure_sm_mhz(gpu);
  std::vector<Reading> readings;
  for (unsigned kept = 1; kept <= kMostKept; ++kept) readings.push_back({cycles(kept, 0), mhz, 0});
  return readings;
}

Plan plan_sets(const std::function<SetSearch(const Gpu&, unsigned trial)>& search) {
  Plan plan;
  for (unsigned trial = 0; trial < kSetTrials; ++trial) {
    plan.cases.push_back(survey_case(
        {caches::kTrial(trial)}, kMostKept,
        [=](Gpu& gpu, Fields& /*shape*/) { return find_eviction_set(gpu, search(gpu, trial)); }));
  }
  return plan;
}

}  // namespace

template <>
Plan plan_of<caches::kL1Sets>(const Target& /*target*/) {
  return plan_sets([](const Gpu& gpu, unsigned trial) {
    constexpr unsigned kCandidates = 2048;
    const Region memory = gpu.workspace().first(std::size_t{kCacheLineBytes} << kScatterBits);
    return SetSearch{lap_l1, {memory.data, {}, 0, (trial + 1) * 2 * kCandidates, kCandidates}, 2};
  });
}

template <>
Plan plan_of<caches::kL2Sets>(const Target& /*target*/) {
  return plan_sets([](const Gpu& gpu, unsigned trial) {
    constexpr unsigned kFirst = 2 * kMiB / kCacheLineBytes;
    const auto candidates = static_cast<unsigned>(2 * gpu.cached_bytes / kCacheLineBytes);
    const Region memory = gpu.workspace().first(std::size_t{kFirst + candidates} * kCacheLineBytes);
    return SetSearch{lap_l2, {memory.data, {trial * 1037}, 1, kFirst, candidates}, 1.25};
  });
}

}  // namespace warpgauge
