// Kernels on integers: tables, sorting, scans and pixels, chosen after the model was settled.
#include <algorithm>

#include "verify/specimen.cuh"

namespace warpgauge::ordinary {
namespace {

__global__ void count_by_threes(unsigned long long* table) {
  table[thread_index()] = 3ULL * thread_index();
}

// How many of the table's keys lie below each one.
__global__ void rank_keys(const unsigned long long* __restrict__ table, unsigned entries,
                          const unsigned* keys, unsigned* out) {
  const unsigned long long key = keys[thread_index()];
  unsigned first = 0;
  for (unsigned left = entries; left > 1; left -= left / 2)
    first += table[first + (left / 2)] < key ? left / 2 : 0;
  out[thread_index()] = first + (table[first] < key ? 1 : 0);
}

Specimen ranks_of(Arrays& arrays) {
  constexpr unsigned kCount = 12'000 * kThreads;
  constexpr unsigned kEntries = 1171 * kThreads;
  constexpr unsigned kLoads = 20;
  auto* table = arrays.output<unsigned long long>(kEntries);
  launch(count_by_threes, {arrays.gpu.stream(), kEntries / kThreads, kThreads}, table);
  const unsigned* keys = arrays.indices(3 * kEntries, 1, kCount);
  auto* out = arrays.output<unsigned>(kCount);
  const auto is_right = [=, &arrays] {
    return arrays.holds(out, kCount,
                        [](std::size_t i) { return (random_below(3 * kEntries, 1, i) + 2) / 3; });
  };
  return specimen_of(rank_keys, kCount / kThreads, kThreads,
                     {.global = {{Kind::read, 4.0 * kCount},
                                 {.bytes = 8.0 * kCount * kLoads,
                                  .width_bytes = 8,
                                  .footprint_bytes = 8 * kEntries,
                                  .search = true},
                                 {Kind::write, 4.0 * kCount}},
                      .operations = {{"int32_add", 8.0 * kCount * kLoads}},
                      .dependent_accesses = kLoads + 1},
                     is_right, table, kEntries, keys, out);
}

constexpr unsigned kSlots = 3U << 20U;

WARPGAUGE_HOST_DEVICE constexpr unsigned slot_of(unsigned key, unsigned factor) {
  return static_cast<unsigned>(std::uint64_t{key * factor} * kSlots >> 32U);
}

// Cuckoo hashing looks in two places at once.
__global__ void probe_twice(const unsigned* __restrict__ slots, const unsigned* keys,
                            unsigned* out) {
  const unsigned key = keys[thread_index()];
  out[thread_index()] = slots[slot_of(key, 0x9e3779b1U)] ^ slots[slot_of(key, 0x85ebca6bU)];
}

Specimen hash_of(Arrays& arrays) {
  constexpr unsigned kCount = 25'000 * kThreads;
  const unsigned* slots = arrays.indices(~0U, 1, kSlots);
  const unsigned* keys = arrays.indices(~0U, 2, kCount);
  auto* out = arrays.output<unsigned>(kCount);
  const auto is_right = [=, &arrays] {
    return arrays.holds(out, kCount, [](std::size_t i) {
      const unsigned key = random_below(~0U, 2, i);
      return random_below(~0U, 1, slot_of(key, 0x9e3779b1U)) ^
             random_below(~0U, 1, slot_of(key, 0x85ebca6bU));
    });
  };
  return specimen_of(
      probe_twice, kCount / kThreads, kThreads,
      {.global = {{Kind::read, 4.0 * kCount},
                  {.bytes = 8.0 * kCount, .random = true, .footprint_bytes = 4 * kSlots},
                  {Kind::write, 4.0 * kCount}},
       .operations = {{"int32_mad", 4.0 * kCount}},
       .dependent_accesses = 2},
      is_right, slots, keys, out);
}

// Each edge adds its weight to both of its nodes.
__global__ void add_to_nodes(const uint2* edges, const float* weights, float* nodes) {
  const uint2 edge = edges[thread_index()];
  const float weight = weights[thread_index()];
  atomicAdd(&nodes[edge.x], weight);
  atomicAdd(&nodes[edge.y], weight);
}

Specimen degrees_of(Arrays& arrays) {
  constexpr std::size_t kEdges = std::size_t{20'000} * kThreads;
  constexpr unsigned kGraphNodes = 40'000;
  const auto* edges = reinterpret_cast<const uint2*>(arrays.indices(kGraphNodes, 1, 2 * kEdges));
  const float* weights = arrays.inputs(2, kEdges);
  auto* nodes = arrays.zeros<float>(kGraphNodes);
  const auto is_right = [=, &arrays] {
    std::vector<float> expected(kGraphNodes);
    for (std::size_t i = 0; i < 2 * kEdges; ++i)
      expected[random_below(kGraphNodes, 1, i)] += input(2, i / 2);
    return arrays.gpu.fetch(nodes, kGraphNodes) == expected;
  };
  return specimen_of(add_to_nodes, kEdges / kThreads, kThreads,
                     {.global = {{Kind::read, 8.0 * kEdges, 8},
                                 {Kind::read, 4.0 * kEdges},
                                 {.kind = Kind::atomic,
                                  .bytes = 8.0 * kEdges,
                                  .random = true,
                                  .footprint_bytes = 4 * kGraphNodes}}},
                     is_right, edges, weights, nodes);
}

// A bitonic network on a block's keys. Each stage writes the other half of the buffer.
__global__ void sort_blocks(const unsigned* in, unsigned* out) {
  __shared__ unsigned keys[2][kThreads];
  unsigned own = in[thread_index()];
  unsigned half = 0;
#pragma unroll
  for (unsigned run = 1; 1U << run <= kThreads; ++run) {
#pragma unroll
    for (unsigned bit = run; bit-- > 0; half ^= 1U) {
      keys[half][threadIdx.x] = own;
      __syncthreads();
      const unsigned other = keys[half][threadIdx.x ^ (1U << bit)];
      own =
          ((threadIdx.x >> run ^ threadIdx.x >> bit) & 1U) == 0 ? min(own, other) : max(own, other);
    }
  }
  out[thread_index()] = own;
}

Specimen sort_of(Arrays& arrays) {
  constexpr unsigned kCount = 30'000 * kThreads;
  constexpr double kStages = 36;
  const unsigned* in = arrays.indices(~0U, 1, kCount);
  auto* out = arrays.output<unsigned>(kCount);
  const auto is_right = [=, &arrays] {
    std::vector<unsigned> expected = arrays.gpu.fetch(in, kCount);
    for (auto first = expected.begin(); first != expected.end(); first += kThreads)
      std::sort(first, first + kThreads);
    return arrays.gpu.fetch(out, kCount) == expected;
  };
  // A stage tests two bits, and takes the least or the greatest.
  return specimen_of(sort_blocks, kCount / kThreads, kThreads,
                     {.global = {{Kind::read, 4.0 * kCount}, {Kind::write, 4.0 * kCount}},
                      .shared = {{Kind::update, 4 * kStages * kCount}},
                      .operations = {{"int32_add", 4 * kStages * kCount}},
                      .dependent_shared_accesses = kStages,
                      .dependent_operations = kStages,
                      .barriers = kStages},
                     is_right, in, out);
}

constexpr unsigned kScanRounds = 16;

// A warp's running sum over its own stretch, 32 values at a time.
__global__ void scan_warps(const unsigned* __restrict__ in, unsigned* out) {
  const unsigned lane = threadIdx.x % kWarpLanes;
  const unsigned first = ((thread_index() - lane) * kScanRounds) + lane;
  unsigned carry = 0;
#pragma unroll 1
  for (unsigned at = first; at < first + (kScanRounds * kWarpLanes); at += kWarpLanes) {
    unsigned sum = in[at];
    for (unsigned apart = 1; apart < kWarpLanes; apart *= 2) {
      const unsigned before = __shfl_up_sync(~0U, sum, apart);
      sum += lane >= apart ? before : 0;
    }
    out[at] = sum + carry;
    carry += __shfl_sync(~0U, sum, kWarpLanes - 1);
  }
}

Specimen scan_of(Arrays& arrays) {
  constexpr unsigned kCount = 9000 * kThreads * kScanRounds;
  const unsigned* in = arrays.indices(1000, 1, kCount);
  auto* out = arrays.output<unsigned>(kCount);
  const auto is_right = [=, &arrays] {
    unsigned sum = 0;
    return arrays.holds(out, kCount, [&](std::size_t i) {
      return sum = (i % (std::size_t{kScanRounds} * kWarpLanes) == 0 ? 0 : sum) +
                   random_below(1000, 1, i);
    });
  };
  return specimen_of(scan_warps, kCount / kThreads / kScanRounds, kThreads,
                     {.global = {{Kind::read, 4.0 * kCount}, {Kind::write, 4.0 * kCount}},
                      .operations = {{"shuffle", 6.0 * kCount}, {"int32_add", 15.0 * kCount}},
                      .dependent_accesses = kScanRounds,
                      .dependent_operations = 16 * kScanRounds},
                     is_right, in, out);
}

__global__ void to_grey(const unsigned char* __restrict__ colours, unsigned char* out) {
  const unsigned char* own = colours + (3 * thread_index());
  out[thread_index()] = ((77 * own[0]) + (150 * own[1]) + (29 * own[2])) >> 8;
}

Specimen grey_of(Arrays& arrays) {
  constexpr std::size_t kPixels = std::size_t{7680} * 4320;
  constexpr unsigned kPixelsInBlock = 1024;
  const auto* colours =
      reinterpret_cast<const unsigned char*>(arrays.indices(~0U, 1, 3 * kPixels / 4));
  auto* out = arrays.output<unsigned char>(kPixels);
  const auto is_right = [=, &arrays] {
    const auto all = arrays.gpu.fetch(colours, 3 * kPixels);
    return arrays.holds(out, kPixels, [&](std::size_t i) {
      return ((77 * all[3 * i]) + (150 * all[(3 * i) + 1]) + (29 * all[(3 * i) + 2])) >> 8;
    });
  };
  return specimen_of(to_grey, kPixels / kPixelsInBlock, kPixelsInBlock,
                     {.global = {{.bytes = 3.0 * kPixels,
                                  .width_bytes = 1,
                                  .stride_bytes = 3,
                                  .block_footprint_bytes = 3 * kPixelsInBlock},
                                 {Kind::write, kPixels, 1}},
                      .operations = {{"int32_mad", 4.0 * kPixels}, {"int32_add", kPixels}},
                      .dependent_operations = 5},
                     is_right, colours, out);
}

constexpr unsigned kDraws = 512;

// The sum of a linear congruential generator's upper halves.
WARPGAUGE_HOST_DEVICE constexpr unsigned sum_of_draws(unsigned state) {
  unsigned sum = 0;
  for (unsigned i = 0; i < kDraws; ++i) {
    state = (state * 747'796'405U) + 2'891'336'453U;
    sum += state >> 16U;
  }
  return sum;
}

__global__ void draw(const unsigned* seeds, unsigned* out) {
  out[thread_index()] = sum_of_draws(seeds[thread_index()]);
}

Specimen draws_of(Arrays& arrays) {
  constexpr unsigned kCount = 10'000 * kThreads;
  constexpr unsigned kSeeds = 1000;
  const unsigned* seeds = arrays.indices(kSeeds, 1, kCount);
  auto* out = arrays.output<unsigned>(kCount);
  const auto is_right = [=, &arrays] {
    std::vector<unsigned> sums(kSeeds);
    for (unsigned seed = 0; seed < kSeeds; ++seed) sums[seed] = sum_of_draws(seed);
    return arrays.holds(out, kCount,
                        [&](std::size_t i) { return sums[random_below(kSeeds, 1, i)]; });
  };
  // The shift and the add are one instruction.
  return specimen_of(
      draw, kCount / kThreads, kThreads,
      {.global = {{Kind::read, 4.0 * kCount}, {Kind::write, 4.0 * kCount}},
       .operations = {{"int32_mad", 1.0 * kDraws * kCount}, {"int32_add", 1.0 * kDraws * kCount}},
       .dependent_operations = kDraws},
      is_right, seeds, out);
}

}  // namespace

std::vector<Recipe> key_recipes() {
  return {{"rank_in_table", ranks_of}, {"cuckoo_lookup", hash_of}, {"weighted_degrees", degrees_of},
          {"bitonic_sort", sort_of},   {"warp_scan", scan_of},     {"rgb_to_grey", grey_of},
          {"random_draws", draws_of}};
}

}  // namespace warpgauge::ordinary
