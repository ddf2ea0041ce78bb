// Kernels with much arithmetic for each byte.
#include <cmath>

#include "verify/sgemm.cuh"
#include "verify/specimen.cuh"

namespace warpgauge::ordinary {
namespace {

constexpr unsigned kOrder = 2048;
constexpr std::size_t kElements = std::size_t{kOrder} * kOrder;
constexpr double kMatrixBytes = 4.0 * kElements;
constexpr double kProducts = 1.0 * kElements * kOrder;

Specimen sgemm_of(Arrays& arrays, decltype(&sgemm_naive) kernel, dim3 blocks, Workload counted) {
  const float* a = arrays.inputs(1, kElements);
  const float* b = arrays.inputs(2, kElements);
  auto* c = arrays.output<float>(kElements);
  const auto is_right = [=, &arrays] { return is_product(arrays.gpu, c, kOrder, kOrder, kOrder); };
  counted.global.push_back({Kind::write, kMatrixBytes});
  counted.operations = {{"fp32", 2 * kProducts}};
  counted.dependent_operations = kOrder;
  return specimen_of(kernel, blocks, kThreads, std::move(counted), is_right, a, b, c, kOrder);
}

Specimen naive_sgemm_of(Arrays& arrays) {
  return sgemm_of(arrays, sgemm_naive, {kOrder / 32, kOrder / 8},
                  {.global = {{.bytes = 4 * kProducts,
                               .stride_bytes = 0,
                               .footprint_bytes = kMatrixBytes,
                               .block_footprint_bytes = 4 * 8 * kOrder,
                               .reuse_bytes = kMatrixBytes},
                              {.bytes = 4 * kProducts,
                               .footprint_bytes = kMatrixBytes,
                               .block_footprint_bytes = 4 * 32 * kOrder,
                               .reuse_bytes = kMatrixBytes}},
                   .dependent_accesses = kOrder / 8});
}

Specimen tiled_sgemm_of(Arrays& arrays) {
  constexpr double kSlices = 1.0 * kOrder / kGemmDepth;
  const MemoryAccess slices{.bytes = 4 * kProducts / kGemmTile,
                            .width_bytes = 16,
                            .footprint_bytes = kMatrixBytes,
                            .reuse_bytes = kMatrixBytes};
  // A thread reads 16 bytes of each slice for 16 products. Those of A are its row's neighbours'
  // too.
  return sgemm_of(arrays, sgemm_tiled, {kOrder / kGemmTile, kOrder / kGemmTile},
                  {.global = {slices, slices},
                   .shared = {{Kind::write, 2 * slices.bytes, 16},
                              {Kind::read, kProducts, 16, 0},
                              {Kind::read, kProducts, 16}},
                   .dependent_accesses = kSlices,
                   .dependent_shared_accesses = kSlices,
                   .barriers = 2 * kSlices});
}

constexpr unsigned kIterations = 256;
constexpr unsigned kMaps = 4;

template <unsigned Map>
WARPGAUGE_HOST_DEVICE float iterate_map(float x) {
  constexpr float kOffset = -1.4F - (0.1F * Map);
#ifdef __CUDA_ARCH__
#pragma unroll 64
#endif
  for (unsigned i = 0; i < kIterations; ++i) x = fmaf(x, x, kOffset);
  return x;
}

WARPGAUGE_HOST_DEVICE inline float orbit(unsigned map, float start) {
  const float x = start / 8;
  switch (map) {
    case 0:
      return iterate_map<0>(x);
    case 1:
      return iterate_map<1>(x);
    case 2:
      return iterate_map<2>(x);
    default:
      return iterate_map<3>(x);
  }
}

// Threads whose numbers differ only in their lowest `together_bits` take the same branch.
__global__ void orbits(const float* in, float* out, unsigned together_bits) {
  out[thread_index()] = orbit((threadIdx.x >> together_bits) % kMaps, in[thread_index()]);
}

Specimen branches_of(Arrays& arrays, bool divergent) {
  constexpr unsigned kCount = 1U << 24U;
  const unsigned together_bits = divergent ? 0 : 5;
  const float* in = arrays.inputs(1, kCount);
  auto* out = arrays.output<float>(kCount);
  const auto is_right = [=, &arrays] {
    float ends[kMaps][15];
    for (unsigned map = 0; map < kMaps; ++map) {
      for (int start = -7; start <= 7; ++start)
        ends[map][start + 7] = orbit(map, static_cast<float>(start));
    }
    return arrays.holds(out, kCount, [&](std::size_t i) {
      return ends[(i >> together_bits) % kMaps][static_cast<int>(input(1, i)) + 7];
    });
  };
  return specimen_of(orbits, kCount / kThreads, kThreads,
                     {.global = {{Kind::read, 4.0 * kCount}, {Kind::write, 4.0 * kCount}},
                      .operations = {{"fp32", 2.0 * (kIterations + 1) * kCount}},
                      .paths = divergent ? kMaps : 1.0,
                      .dependent_operations = kIterations},
                     is_right, in, out, together_bits);
}

constexpr unsigned kTerms = 128;

WARPGAUGE_HOST_DEVICE inline double polynomial(double x) {
  double sum = 1;
  for (unsigned i = 0; i < kTerms; ++i) sum = fma(sum, x, 0.5);
  return sum;
}

__global__ void evaluate(const float* in, double* out) {
  out[thread_index()] = polynomial(in[thread_index()] / 8);
}

Specimen polynomial_of(Arrays& arrays) {
  constexpr unsigned kCount = 1U << 24U;
  const float* in = arrays.inputs(1, kCount);
  auto* out = arrays.output<double>(kCount);
  const auto is_right = [=, &arrays] {
    double values[15];
    for (int x = -7; x <= 7; ++x) values[x + 7] = polynomial(x / 8.0);
    return arrays.holds(out, kCount,
                        [&](std::size_t i) { return values[static_cast<int>(input(1, i)) + 7]; });
  };
  return specimen_of(evaluate, kCount / kThreads, kThreads,
                     {.global = {{Kind::read, 4.0 * kCount}, {Kind::write, 8.0 * kCount, 8}},
                      .operations = {{"fp64", 2.0 * kTerms * kCount}},
                      .dependent_operations = kTerms},
                     is_right, in, out);
}

constexpr unsigned kBodies = 65536;

WARPGAUGE_HOST_DEVICE inline float softened_square(float4 here, float4 there) {
  const float x = there.x - here.x;
  const float y = there.y - here.y;
  const float z = there.z - here.z;
  return (x * x) + ((y * y) + ((z * z) + 1));
}

// Each body's potential from all the others, which pass through shared memory. A body's mass is w.
__global__ void potentials(const float4* bodies, float* out) {
  __shared__ float4 others[kThreads];
  const float4 own = bodies[thread_index()];
  float sum = 0;
  for (unsigned start = 0; start < kBodies; start += kThreads) {
    others[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
#pragma unroll 32
    for (const float4& other : others) sum += other.w * rsqrtf(softened_square(own, other));
    __syncthreads();
  }
  out[thread_index()] = sum;
}

Specimen n_body_of(Arrays& arrays) {
  const auto* bodies = reinterpret_cast<const float4*>(arrays.inputs(1, std::size_t{4} * kBodies));
  auto* out = arrays.output<float>(kBodies);
  // All pairs would take the host too long, so it does one body of each block.
  const auto is_right = [=, &gpu = arrays.gpu] {
    const std::vector<float4> all = gpu.fetch(bodies, kBodies);
    const std::vector<float> found = gpu.fetch(out, kBodies);
    bool close = true;
    for (unsigned i = 0; i < kBodies; i += kThreads + 1) {
      double sum = 0;
      for (const float4& other : all)
        sum += other.w / std::sqrt(double{softened_square(all[i], other)});
      close = close && std::abs(found[i] - sum) < 0.05;
    }
    return close;
  };
  constexpr double kPairs = 1.0 * kBodies * kBodies;
  constexpr double kLoaded = 16 * kPairs / kThreads;
  return specimen_of(
      potentials, kBodies / kThreads, kThreads,
      {.global = {{.bytes = kLoaded, .width_bytes = 16, .footprint_bytes = 16 * kBodies},
                  {Kind::write, 4 * kBodies}},
       .shared = {{Kind::write, kLoaded, 16}, {Kind::read, 16 * kPairs, 16, 0}},
       .operations = {{"fp32", 2 * 7 * kPairs}, {"rsqrt", kPairs}},
       .dependent_accesses = kBodies / kThreads,
       .dependent_operations = kBodies,
       .barriers = 2.0 * kBodies / kThreads,
       .dependent_type = "fp32"},
      is_right, bodies, out);
}

}  // namespace

std::vector<Recipe> arithmetic_recipes() {
  return {{"branch_uniform", [](Arrays& arrays) { return branches_of(arrays, false); }},
          {"branch_divergent", [](Arrays& arrays) { return branches_of(arrays, true); }},
          {"polynomial_fp64", polynomial_of},
          {"n_body", n_body_of},
          {"sgemm_naive", naive_sgemm_of},
          {"sgemm_tiled", tiled_sgemm_of}};
}

}  // namespace warpgauge::ordinary
