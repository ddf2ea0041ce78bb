// Kernels of a model's layers and of a solver, chosen after the model was settled.
#include <cmath>

#include "verify/specimen.cuh"

namespace warpgauge::ordinary {
namespace {

constexpr unsigned kBlockWarps = kThreads / kWarpLanes;

// Every thread gets the block's sum.
__device__ float block_sum(float value) {
  __shared__ float of_warps[kBlockWarps];
  for (unsigned half = kWarpLanes / 2; half > 0; half /= 2)
    value += __shfl_xor_sync(~0U, value, half);
  if (threadIdx.x % kWarpLanes == 0) of_warps[threadIdx.x / kWarpLanes] = value;
  __syncthreads();
  float sum = 0;
  for (const float part : of_warps) sum += part;
  return sum;
}

Workload with_block_sum(Workload counted, double threads) {
  counted.shared = {{Kind::write, 4 * threads, 4, 0},
                    {Kind::read, 4 * kBlockWarps * threads, 16, 0}};
  counted.operations["shuffle"] += 5 * threads;
  counted.operations["fp32"] += 2 * (5 + kBlockWarps) * threads;
  counted.dependent_shared_accesses += 1;
  counted.dependent_operations += 10 + kBlockWarps;
  counted.barriers += 1;
  return counted;
}

__device__ float dot(float4 a, float4 b) {
  return (a.x * b.x) + (a.y * b.y) + (a.z * b.z) + (a.w * b.w);
}

constexpr unsigned kQuadsEach = 3;
constexpr unsigned kNormColumns = 4 * kQuadsEach * kThreads;

// A block takes a row.
__global__ void normalise(const float4* __restrict__ in, const float4* __restrict__ gains,
                          float4* out) {
  const unsigned first = (blockIdx.x * kQuadsEach * kThreads) + threadIdx.x;
  float4 own[kQuadsEach];
  float squares = 0;
  for (unsigned i = 0; i < kQuadsEach; ++i) {
    own[i] = in[first + (i * kThreads)];
    squares += dot(own[i], own[i]);
  }
  const float scale = rsqrtf(block_sum(squares) * (1.0F / kNormColumns));
  for (unsigned i = 0; i < kQuadsEach; ++i) {
    const float4 gain = gains[threadIdx.x + (i * kThreads)];
    out[first + (i * kThreads)] = {own[i].x * scale * gain.x, own[i].y * scale * gain.y,
                                   own[i].z * scale * gain.z, own[i].w * scale * gain.w};
  }
}

Specimen rms_norm_of(Arrays& arrays) {
  constexpr unsigned kNormRows = 6000;
  constexpr std::size_t kCount = std::size_t{kNormRows} * kNormColumns;
  const auto* in = reinterpret_cast<const float4*>(arrays.inputs(1, kCount));
  const auto* gains = reinterpret_cast<const float4*>(arrays.inputs(2, kNormColumns));
  auto* out = arrays.output<float>(kCount);
  const auto is_right = [=, &arrays] {
    std::vector<double> squares(kNormRows);
    for (std::size_t i = 0; i < kCount; ++i) squares[i / kNormColumns] += input(1, i) * input(1, i);
    return arrays.holds(
        out, kCount,
        [&](std::size_t i) {
          return input(1, i) * input(2, i % kNormColumns) /
                 std::sqrt(squares[i / kNormColumns] / kNormColumns);
        },
        1e-4);
  };
  return specimen_of(
      normalise, kNormRows, kThreads,
      with_block_sum({.global = {{Kind::read, 4.0 * kCount, 16},
                                 {.bytes = 4.0 * kCount,
                                  .width_bytes = 16,
                                  .footprint_bytes = 4 * kNormColumns},
                                 {Kind::write, 4.0 * kCount, 16}},
                      .operations = {{"fp32", 6.0 * kCount}, {"rsqrt", kNormRows * kThreads}},
                      .dependent_accesses = 2,
                      .dependent_operations = 10},
                     kNormRows * kThreads),
      is_right, in, gains, reinterpret_cast<float4*>(out));
}

__global__ void inner_product(const float4* x, const float4* y, int* total) {
  const float sum = block_sum(dot(x[thread_index()], y[thread_index()]));
  if (threadIdx.x == 0) atomicAdd(total, static_cast<int>(sum));
}

Specimen inner_product_of(Arrays& arrays) {
  constexpr unsigned kBlocks = 30'000;
  constexpr std::size_t kCount = std::size_t{4} * kThreads * kBlocks;
  const auto* x = reinterpret_cast<const float4*>(arrays.inputs(1, kCount));
  const auto* y = reinterpret_cast<const float4*>(arrays.inputs(2, kCount));
  auto* total = arrays.zeros<int>(1);
  const auto is_right = [=, &arrays] {
    double sum = 0;
    for (std::size_t i = 0; i < kCount; ++i) sum += input(1, i) * input(2, i);
    return arrays.gpu.fetch(total, 1).front() == sum;
  };
  const MemoryAccess stream{Kind::read, 4.0 * kCount, 16};
  return specimen_of(
      inner_product, kBlocks, kThreads,
      with_block_sum({.global = {stream,
                                 stream,
                                 {.kind = Kind::atomic,
                                  .bytes = 4 * kBlocks,
                                  .footprint_bytes = 4,
                                  .pattern = WarpPattern{.index = "0", .active = "lane == 0"}}},
                      .operations = {{"fp32", 2.0 * kCount}},
                      .dependent_operations = 4},
                     kCount / 4.0),
      is_right, x, y, total);
}

constexpr unsigned kBagRows = 8;

// A warp adds up some rows of 512 bytes.
__global__ void sum_rows(const float4* __restrict__ table, const unsigned* __restrict__ rows,
                         float4* out) {
  float4 sum{};
  for (unsigned i = 0; i < kBagRows; ++i) {
    const unsigned row = rows[(thread_index() / kWarpLanes * kBagRows) + i];
    const float4 part = table[(row * kWarpLanes) + (threadIdx.x % kWarpLanes)];
    sum = {sum.x + part.x, sum.y + part.y, sum.z + part.z, sum.w + part.w};
  }
  out[thread_index()] = sum;
}

Specimen embedding_of(Arrays& arrays) {
  constexpr unsigned kTableRows = 900'000;
  constexpr std::size_t kWidth = 4 * kWarpLanes;
  constexpr std::size_t kBags = 48'000;
  const auto* table = reinterpret_cast<const float4*>(arrays.inputs(1, kTableRows * kWidth));
  const unsigned* rows = arrays.indices(kTableRows, 2, kBags * kBagRows);
  auto* out = arrays.output<float>(kBags * kWidth);
  const auto is_right = [=, &arrays] {
    return arrays.holds(out, kBags * kWidth, [=](std::size_t at) {
      float sum = 0;
      for (unsigned i = 0; i < kBagRows; ++i)
        sum += input(1, (random_below(kTableRows, 2, (at / kWidth * kBagRows) + i) * kWidth) +
                            (at % kWidth));
      return sum;
    });
  };
  return specimen_of(sum_rows, kBags / kBlockWarps, kThreads,
                     {.global = {{Kind::read, 4.0 * kBags * kBagRows * kWarpLanes, 4, 0},
                                 {.bytes = 4.0 * kBags * kBagRows * kWidth,
                                  .width_bytes = 16,
                                  .footprint_bytes = 4.0 * kTableRows * kWidth},
                                 {Kind::write, 4.0 * kBags * kWidth, 16}},
                      .operations = {{"fp32", 2.0 * kBags * kBagRows * kWidth}},
                      .dependent_accesses = 2},
                     is_right, table, rows, reinterpret_cast<float4*>(out));
}

// A gated SiLU, on one half for each thread.
__global__ void gate(const __half* gates, const __half* values, __half* out) {
  const float x = gates[thread_index()];
  out[thread_index()] = __fdividef(x, 1 + __expf(-x)) * static_cast<float>(values[thread_index()]);
}

Specimen activation_of(Arrays& arrays) {
  constexpr unsigned kCount = 2048 * 14'336;
  constexpr unsigned kWideBlock = 512;
  const __half* gates = arrays.halves(1, kCount);
  const __half* values = arrays.halves(2, kCount);
  auto* out = arrays.output<__half>(kCount);
  const auto is_right = [=, &arrays] {
    return arrays.holds(
        out, kCount,
        [](std::size_t i) { return input(1, i) / (1 + std::exp(-input(1, i))) * input(2, i); },
        0.05);
  };
  const MemoryAccess stream{Kind::read, 2.0 * kCount, 2};
  // The reciprocal takes the pipe that exp2 does.
  return specimen_of(gate, kCount / kWideBlock, kWideBlock,
                     {.global = {stream, stream, {Kind::write, 2.0 * kCount, 2}},
                      .operations = {{"fp32", 2 * 7.0 * kCount}, {"exp2", 2.0 * kCount}},
                      .dependent_operations = 8},
                     is_right, gates, values, out);
}

constexpr unsigned kCentres = 96;
constexpr unsigned kDimensions = 8;

WARPGAUGE_HOST_DEVICE inline unsigned nearest_centre(const float* point, const float* centres) {
  float least = 1e30F;
  unsigned best = 0;
  for (unsigned centre = 0; centre < kCentres; ++centre) {
    float distance = 0;
    for (unsigned i = 0; i < kDimensions; ++i) {
      const float apart = point[i] - centres[(centre * kDimensions) + i];
      distance += apart * apart;
    }
    best = distance < least ? centre : best;
    least = fminf(least, distance);
  }
  return best;
}

// Each dimension of the points is an array.
__global__ void assign(const float* points, const float* centres, unsigned* out) {
  __shared__ alignas(16) float own[kCentres * kDimensions];
  for (unsigned i = 0; i < kCentres * kDimensions; i += kThreads)
    own[i + threadIdx.x] = centres[i + threadIdx.x];
  float point[kDimensions];
  for (unsigned i = 0; i < kDimensions; ++i)
    point[i] = points[(i * gridDim.x * kThreads) + thread_index()];
  __syncthreads();
  out[thread_index()] = nearest_centre(point, own);
}

Specimen clustering_of(Arrays& arrays) {
  constexpr std::size_t kPoints = std::size_t{5000} * kThreads;
  constexpr unsigned kCoordinates = kCentres * kDimensions;
  const float* points = arrays.inputs(1, kPoints * kDimensions);
  const float* centres = arrays.inputs(2, kCoordinates);
  auto* out = arrays.output<unsigned>(kPoints);
  const auto is_right = [=, &arrays] {
    const std::vector<float> all = arrays.gpu.fetch(centres, kCoordinates);
    return arrays.holds(out, kPoints, [&](std::size_t at) {
      float point[kDimensions];
      for (unsigned i = 0; i < kDimensions; ++i) point[i] = input(1, (i * kPoints) + at);
      return nearest_centre(point, all.data());
    });
  };
  constexpr double kStaged = 4.0 * kCoordinates * kPoints / kThreads;
  return specimen_of(
      assign, kPoints / kThreads, kThreads,
      {.global = {{Kind::read, 4.0 * kDimensions * kPoints},
                  {.bytes = kStaged, .footprint_bytes = 4 * kCoordinates},
                  {Kind::write, 4.0 * kPoints}},
       .shared = {{Kind::write, kStaged}, {Kind::read, 4.0 * kCoordinates * kPoints, 16, 0}},
       .operations = {{"fp32", 4.0 * kCoordinates * kPoints},
                      {"int32_add", 3.0 * kCentres * kPoints}},
       .dependent_accesses = 1,
       .dependent_operations = kCentres,
       .barriers = 1},
      is_right, points, centres, out);
}

constexpr unsigned kEdge = 256;
constexpr unsigned kPlanes = 400;

// The grid wraps around within a plane, and has a plane more at each end.
WARPGAUGE_HOST_DEVICE inline float diffused(const float* plane, unsigned x, unsigned y) {
  const auto at = [&](unsigned column, unsigned row) {
    return plane + (row % kEdge * kEdge) + (column % kEdge);
  };
  const float* own = at(x, y);
  return *at(x - 1, y) + *at(x + 1, y) + *at(x, y - 1) + *at(x, y + 1) + *(own - (kEdge * kEdge)) +
         *(own + (kEdge * kEdge)) - (6 * *own);
}

// A block takes a row.
__global__ void diffuse(const float* __restrict__ in, float* out) {
  out[(blockIdx.y * kEdge * kEdge) + thread_index()] =
      diffused(in + ((blockIdx.y + 1) * kEdge * kEdge), threadIdx.x, blockIdx.x);
}

Specimen diffusion_of(Arrays& arrays) {
  constexpr std::size_t kPlane = std::size_t{kEdge} * kEdge;
  constexpr double kBytes = 4.0 * kPlane * kPlanes;
  const float* in = arrays.inputs(1, kPlane * (kPlanes + 2));
  auto* out = arrays.output<float>(kPlane * kPlanes);
  const auto is_right = [=, &arrays] {
    const std::vector<float> grid = arrays.gpu.fetch(in, kPlane * (kPlanes + 2));
    return arrays.holds(out, kPlane * kPlanes, [&](std::size_t i) {
      return diffused(&grid[((i / kPlane) + 1) * kPlane], i % kEdge, i / kEdge);
    });
  };
  // Its own row and four others, and two instructions for each index that wraps.
  return specimen_of(diffuse, {kEdge, kPlanes}, kEdge,
                     {.global = {{.bytes = 7 * kBytes,
                                  .footprint_bytes = kBytes,
                                  .block_footprint_bytes = 5 * 4 * kEdge,
                                  .reuse_bytes = 4 * 4 * kPlane},
                                 {Kind::write, kBytes}},
                      .operations = {{"fp32", 2 * 6 * kBytes / 4}, {"int32_add", 8 * kBytes / 4}},
                      .dependent_accesses = 1,
                      .dependent_operations = 6},
                     is_right, in, out);
}

}  // namespace

std::vector<Recipe> layer_recipes() {
  return {{"rms_norm", rms_norm_of},         {"inner_product", inner_product_of},
          {"embedding_bag", embedding_of},   {"gated_activation", activation_of},
          {"nearest_centre", clustering_of}, {"diffusion_3d", diffusion_of}};
}

}  // namespace warpgauge::ordinary
