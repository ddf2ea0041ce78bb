// Kernels over a square grid of floats. A block has 8 rows of 32 threads.
#include "verify/specimen.cuh"

namespace warpgauge::ordinary {
namespace {

constexpr unsigned kSide = 8192;
constexpr std::size_t kCells = std::size_t{kSide} * kSide;
constexpr double kGridBytes = 4.0 * kCells;
constexpr unsigned kTile = 32;
constexpr unsigned kRows = kThreads / kTile;

__global__ void transpose_naive(const float* __restrict__ in, float* __restrict__ out) {
  const unsigned x = (blockIdx.x * kTile) + (threadIdx.x % kTile);
  const unsigned y = (blockIdx.y * kTile) + (threadIdx.x / kTile);
#pragma unroll
  for (unsigned row = 0; row < kTile; row += kRows)
    out[(x * kSide) + y + row] = in[((y + row) * kSide) + x];
}

template <unsigned Pitch>
__global__ void transpose_tiled(const float* __restrict__ in, float* __restrict__ out) {
  __shared__ float tile[kTile][Pitch];
  const unsigned lane = threadIdx.x % kTile;
  const unsigned first = threadIdx.x / kTile;
#pragma unroll
  for (unsigned row = 0; row < kTile; row += kRows) {
    tile[first + row][lane] =
        in[(((blockIdx.y * kTile) + first + row) * kSide) + (blockIdx.x * kTile) + lane];
  }
  __syncthreads();
#pragma unroll
  for (unsigned row = 0; row < kTile; row += kRows) {
    out[(((blockIdx.x * kTile) + first + row) * kSide) + (blockIdx.y * kTile) + lane] =
        tile[lane][first + row];
  }
}

Specimen transpose_of(Arrays& arrays, void (*kernel)(const float*, float*), Workload counted) {
  const float* in = arrays.inputs(1, kCells);
  auto* out = arrays.output<float>(kCells);
  const auto is_right = [=, &arrays] {
    return arrays.holds(out, kCells,
                        [](std::size_t i) { return input(1, (i % kSide * kSide) + (i / kSide)); });
  };
  return specimen_of(kernel, {kSide / kTile, kSide / kTile}, kThreads, std::move(counted), is_right,
                     in, out);
}

Specimen naive_transpose_of(Arrays& arrays) {
  return transpose_of(arrays, transpose_naive,
                      {.global = {{Kind::read, kGridBytes},
                                  {.kind = Kind::write,
                                   .bytes = kGridBytes,
                                   .stride_bytes = 4 * kSide,
                                   .block_footprint_bytes = 4 * kTile * kTile}}});
}

template <unsigned Pitch>
Specimen tiled_transpose_of(Arrays& arrays) {
  return transpose_of(
      arrays, transpose_tiled<Pitch>,
      {.global = {{Kind::read, kGridBytes}, {Kind::write, kGridBytes}},
       .shared = {{Kind::write, kGridBytes}, {.bytes = kGridBytes, .stride_bytes = 4 * Pitch}},
       .dependent_shared_accesses = 1,
       .barriers = 1});
}

// The grid wraps around at its edges.
WARPGAUGE_HOST_DEVICE constexpr unsigned cell(unsigned x, unsigned y) {
  return (y % kSide * kSide) + (x % kSide);
}

WARPGAUGE_HOST_DEVICE inline float laplacian(const float* grid, unsigned x, unsigned y) {
  return grid[cell(x - 1, y)] + grid[cell(x + 1, y)] + grid[cell(x, y - 1)] + grid[cell(x, y + 1)] -
         (4 * grid[cell(x, y)]);
}

__global__ void stencil(const float* in, float* out) {
  const unsigned x = (blockIdx.x * kTile) + (threadIdx.x % kTile);
  const unsigned y = (blockIdx.y * kRows) + (threadIdx.x / kTile);
  out[(y * kSide) + x] = laplacian(in, x, y);
}

Specimen stencil_of(Arrays& arrays) {
  const float* in = arrays.inputs(1, kCells);
  auto* out = arrays.output<float>(kCells);
  const auto is_right = [=, &arrays] {
    const std::vector<float> grid = arrays.gpu.fetch(in, kCells);
    const float* cells = grid.data();
    return arrays.holds(out, kCells,
                        [=](std::size_t i) { return laplacian(cells, i % kSide, i / kSide); });
  };
  // A block reads its tile, a row above and below, and a sector to each side of its rows.
  return specimen_of(
      stencil, {kSide / kTile, kSide / kRows}, kThreads,
      {.global = {{.bytes = 5 * kGridBytes,
                   .footprint_bytes = kGridBytes,
                   .block_footprint_bytes = (4 * kTile * (kRows + 2)) + (2 * 32 * kRows),
                   .reuse_bytes = 2 * 4 * kSide * kRows},
                  {Kind::write, kGridBytes}},
       .operations = {{"fp32", 8.0 * kCells}},
       .dependent_accesses = 1,
       .dependent_operations = 4},
      is_right, in, out);
}

// A warp takes a row.
__global__ void multiply_vector(const float* matrix, const float* vector, float* out) {
  const unsigned row = thread_index() / kWarpLanes;
  const float* cells = matrix + (std::size_t{row} * kSide);
  float sum = 0;
#pragma unroll 8
  for (unsigned i = threadIdx.x % kWarpLanes; i < kSide; i += kWarpLanes)
    sum += cells[i] * vector[i];
  for (unsigned half = kWarpLanes / 2; half > 0; half /= 2) sum += __shfl_xor_sync(~0U, sum, half);
  if (threadIdx.x % kWarpLanes == 0) out[row] = sum;
}

Specimen matrix_vector_of(Arrays& arrays) {
  const float* matrix = arrays.inputs(1, kCells);
  const float* vector = arrays.inputs(2, kSide);
  auto* out = arrays.output<float>(kSide);
  const auto is_right = [=, &arrays] {
    return arrays.holds(out, kSide, [](std::size_t row) {
      float sum = 0;
      for (unsigned i = 0; i < kSide; ++i) sum += input(1, (row * kSide) + i) * input(2, i);
      return sum;
    });
  };
  return specimen_of(multiply_vector, kSide / kRows, kThreads,
                     {.global = {{Kind::read, kGridBytes},
                                 {.bytes = kGridBytes, .footprint_bytes = 4 * kSide},
                                 {Kind::write, 4 * kSide}},
                      .operations = {{"fp32", 2.0 * kCells}, {"shuffle", 5 * kWarpLanes * kSide}},
                      .dependent_accesses = kSide / 8.0 / kWarpLanes,
                      .dependent_operations = double{kSide} / kWarpLanes},
                     is_right, matrix, vector, out);
}

}  // namespace

std::vector<Recipe> grid_recipes() {
  return {{"transpose_naive", naive_transpose_of},
          {"transpose_tiled", tiled_transpose_of<kTile>},
          {"transpose_padded", tiled_transpose_of<kTile + 1>},
          {"stencil", stencil_of},
          {"matrix_vector", matrix_vector_of}};
}

}  // namespace warpgauge::ordinary
