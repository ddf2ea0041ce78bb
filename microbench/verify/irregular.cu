// Kernels whose addresses come from their data.
#include "verify/specimen.cuh"

namespace warpgauge::ordinary {
namespace {

__global__ void look_up(const float* table, const unsigned* indices, float* out) {
  out[thread_index()] = table[indices[thread_index()]];
}

Specimen gather_of(Arrays& arrays, unsigned entries) {
  constexpr unsigned kCount = 1U << 24U;
  const float* table = arrays.inputs(1, entries);
  const unsigned* indices = arrays.indices(entries, 2, kCount);
  auto* out = arrays.output<float>(kCount);
  const auto is_right = [=, &arrays] {
    return arrays.holds(out, kCount,
                        [=](std::size_t i) { return input(1, random_below(entries, 2, i)); });
  };
  return specimen_of(
      look_up, kCount / kThreads, kThreads,
      {.global = {{Kind::read, 4.0 * kCount},
                  {.bytes = 4.0 * kCount, .random = true, .footprint_bytes = 4.0 * entries},
                  {Kind::write, 4.0 * kCount}},
       .dependent_accesses = 2},
      is_right, table, indices, out);
}

__global__ void mark(const unsigned* indices, float* table) { table[indices[thread_index()]] = 1; }

Specimen scatter_of(Arrays& arrays) {
  constexpr unsigned kCount = 1U << 22U;
  constexpr unsigned kEntries = 1U << 26U;
  const unsigned* indices = arrays.indices(kEntries, 1, kCount);
  auto* table = arrays.zeros<float>(kEntries);
  const auto is_right = [=, &arrays] {
    std::vector<bool> marked(kEntries);
    for (unsigned i = 0; i < kCount; ++i) marked[random_below(kEntries, 1, i)] = true;
    return arrays.holds(table, kEntries, [&](std::size_t i) { return marked[i] ? 1.0F : 0.0F; });
  };
  return specimen_of(mark, kCount / kThreads, kThreads,
                     {.global = {{Kind::read, 4.0 * kCount},
                                 {.kind = Kind::write,
                                  .bytes = 4.0 * kCount,
                                  .random = true,
                                  .footprint_bytes = 4.0 * kEntries}}},
                     is_right, indices, table);
}

constexpr unsigned kNodes = 1U << 27U;
constexpr unsigned kSteps = 4096;

// A generator of full period, so the list is one cycle through all nodes.
WARPGAUGE_HOST_DEVICE constexpr unsigned successor(unsigned node) {
  return ((node * 1'664'525U) + 1'013'904'223U) % kNodes;
}

__global__ void build_list(unsigned* next) { next[thread_index()] = successor(thread_index()); }

// It goes on from where the last launch stopped, and so meets nothing that is cached.
__global__ void walk_list(const unsigned* next, unsigned* place) {
  unsigned node = *place;
  for (unsigned step = 0; step < kSteps; ++step) node = next[node];
  *place = node;
}

Specimen list_walk_of(Arrays& arrays) {
  auto* next = arrays.output<unsigned>(kNodes);
  auto* place = arrays.zeros<unsigned>(1);
  launch(build_list, {arrays.gpu.stream(), kNodes / kThreads, kThreads}, next);
  const auto is_right = [=, &arrays] {
    unsigned node = 0;
    for (unsigned step = 0; step < kSteps; ++step) node = successor(node);
    return arrays.gpu.fetch(place, 1).front() == node;
  };
  return specimen_of(
      walk_list, 1, 1,
      {.global = {{.bytes = 4 * kSteps, .random = true, .footprint_bytes = 4.0 * kNodes}},
       .dependent_accesses = kSteps + 1,
       .cold = true},
      is_right, next, place);
}

constexpr unsigned kBins = kThreads;
constexpr unsigned kValuesEach = 16;

__global__ void count_in_global(const unsigned* values, unsigned* bins) {
  atomicAdd(&bins[values[thread_index()]], 1);
}

__global__ void count_in_shared(const unsigned* __restrict__ values, unsigned* bins) {
  __shared__ unsigned own[kBins];
  own[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll
  for (unsigned i = 0; i < kValuesEach; ++i)
    atomicAdd(&own[values[(((blockIdx.x * kValuesEach) + i) * kThreads) + threadIdx.x]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

Specimen histogram_of(Arrays& arrays, bool in_shared) {
  const unsigned count = in_shared ? 1U << 26U : 1U << 22U;
  const unsigned* values = arrays.indices(kBins, 1, count);
  auto* bins = arrays.zeros<unsigned>(kBins);
  const auto is_right = [=, &arrays] {
    return arrays.gpu.fetch(bins, kBins) == counts_of(kBins, 1, count);
  };
  const double bytes = 4.0 * count;
  MemoryAccess adds{.kind = Kind::atomic, .bytes = bytes, .random = true};
  if (!in_shared) {
    adds.footprint_bytes = 4 * kBins;
    return specimen_of(count_in_global, count / kThreads, kThreads,
                       {.global = {{Kind::read, bytes}, adds}}, is_right, values, bins);
  }
  return specimen_of(count_in_shared, count / kValuesEach / kThreads, kThreads,
                     {.global = {{Kind::read, bytes},
                                 {.kind = Kind::atomic,
                                  .bytes = bytes / kValuesEach,
                                  .footprint_bytes = 4 * kBins}},
                      .shared = {adds, {Kind::update, bytes / kValuesEach}},
                      .dependent_accesses = 1,
                      .dependent_shared_accesses = 1,
                      .barriers = 2},
                     is_right, values, bins);
}

Specimen scattered_adds_of(Arrays& arrays) {
  constexpr unsigned kCount = 1U << 23U;
  constexpr unsigned kCounters = 1U << 16U;
  const unsigned* values = arrays.indices(kCounters, 1, kCount);
  auto* counters = arrays.zeros<unsigned>(kCounters);
  const auto is_right = [=, &arrays] {
    return arrays.gpu.fetch(counters, kCounters) == counts_of(kCounters, 1, kCount);
  };
  return specimen_of(count_in_global, kCount / kThreads, kThreads,
                     {.global = {{Kind::read, 4.0 * kCount},
                                 {.kind = Kind::atomic,
                                  .bytes = 4.0 * kCount,
                                  .random = true,
                                  .footprint_bytes = 4 * kCounters}}},
                     is_right, values, counters);
}

__global__ void count_up(unsigned* table) { table[thread_index()] = thread_index(); }

__global__ void bisect(const unsigned* table, unsigned entries, const unsigned* keys,
                       unsigned* out) {
  const unsigned key = keys[thread_index()];
  unsigned low = 0;
  for (unsigned high = entries; low < high;) {
    const unsigned middle = (low + high) / 2;
    if (table[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  out[thread_index()] = low;
}

Specimen search_of(Arrays& arrays) {
  constexpr unsigned kCount = 1U << 22U;
  constexpr unsigned kDepth = 20;
  constexpr unsigned kEntries = 1U << kDepth;
  auto* table = arrays.output<unsigned>(kEntries);
  launch(count_up, {arrays.gpu.stream(), kEntries / kThreads, kThreads}, table);
  const unsigned* keys = arrays.indices(kEntries, 1, kCount);
  auto* out = arrays.output<unsigned>(kCount);
  const auto is_right = [=, &arrays] {
    return arrays.holds(out, kCount, [](std::size_t i) { return random_below(kEntries, 1, i); });
  };
  return specimen_of(
      bisect, kCount / kThreads, kThreads,
      {.global = {{Kind::read, 4.0 * kCount},
                  {.bytes = 4.0 * kCount * kDepth, .footprint_bytes = 4 * kEntries, .search = true},
                  {Kind::write, 4.0 * kCount}},
       .operations = {{"int32_add", 5.0 * kCount * kDepth}},
       .dependent_accesses = kDepth + 1},
      is_right, table, kEntries, keys, out);
}

}  // namespace

std::vector<Recipe> irregular_recipes() {
  return {{"gather_4mib", [](Arrays& arrays) { return gather_of(arrays, 1U << 20U); }},
          {"gather_512mib", [](Arrays& arrays) { return gather_of(arrays, 1U << 27U); }},
          {"scatter_256mib", scatter_of},
          {"list_walk", list_walk_of},
          {"histogram_global", [](Arrays& arrays) { return histogram_of(arrays, false); }},
          {"histogram_shared", [](Arrays& arrays) { return histogram_of(arrays, true); }},
          {"scattered_adds", scattered_adds_of},
          {"binary_search", search_of}};
}

}  // namespace warpgauge::ordinary
