// Products of FP16 on the tensor cores, through the warp-level interface that every GPU has.
#include <mma.h>

#include "verify/specimen.cuh"

namespace warpgauge::ordinary {
namespace {

namespace wmma = nvcuda::wmma;
constexpr unsigned kFragment = 16;
using FragmentOfA =
    wmma::fragment<wmma::matrix_a, kFragment, kFragment, kFragment, __half, wmma::row_major>;
using FragmentOfB =
    wmma::fragment<wmma::matrix_b, kFragment, kFragment, kFragment, __half, wmma::row_major>;
using Sums = wmma::fragment<wmma::accumulator, kFragment, kFragment, kFragment, float>;

constexpr unsigned kMmaTile = 128;
constexpr unsigned kMmaDepth = 32;
constexpr unsigned kWarpRows = 4, kWarpColumns = 2;  // fragments of one warp

// Copies a tile to shared memory, 16 bytes for each thread at a time.
template <unsigned Rows, unsigned Columns, unsigned Pitch>
__device__ void stage_tile(__half (&tile)[Rows][Pitch], const __half* from, unsigned pitch) {
#pragma unroll
  for (unsigned first = 0; first < Rows * Columns; first += 8 * kThreads) {
    const unsigned row = (first + (8 * threadIdx.x)) / Columns;
    const unsigned column = 8 * threadIdx.x % Columns;
    *reinterpret_cast<uint4*>(&tile[row][column]) =
        *reinterpret_cast<const uint4*>(from + (row * pitch) + column);
  }
}

// A block has 128 by 128 of C, and each of its warps 64 by 32. Rows in shared memory are `Pad`
// longer.
template <unsigned Pad>
__global__ void __launch_bounds__(kThreads, 2)
    multiply_tiles(const __half* __restrict__ a, const __half* __restrict__ b, float* c, unsigned n,
                   unsigned k) {
  __shared__ alignas(32) __half of_a[kMmaTile][kMmaDepth + Pad];
  __shared__ alignas(32) __half of_b[kMmaDepth][kMmaTile + Pad];
  const unsigned top = threadIdx.x / kWarpLanes / 4 * kWarpRows * kFragment;
  const unsigned left = threadIdx.x / kWarpLanes % 4 * kWarpColumns * kFragment;
  Sums sums[kWarpRows][kWarpColumns];
  for (auto& row : sums) {
    for (Sums& each : row) wmma::fill_fragment(each, 0);
  }
#pragma unroll 1
  for (unsigned start = 0; start < k; start += kMmaDepth) {
    stage_tile<kMmaTile, kMmaDepth>(of_a, a + (blockIdx.y * kMmaTile * k) + start, k);
    stage_tile<kMmaDepth, kMmaTile>(of_b, b + (start * n) + (blockIdx.x * kMmaTile), n);
    __syncthreads();
#pragma unroll
    for (unsigned at = 0; at < kMmaDepth; at += kFragment) {
      FragmentOfB columns[kWarpColumns];
      for (unsigned j = 0; j < kWarpColumns; ++j)
        wmma::load_matrix_sync(columns[j], &of_b[at][left + (j * kFragment)], kMmaTile + Pad);
      for (unsigned i = 0; i < kWarpRows; ++i) {
        FragmentOfA row;
        wmma::load_matrix_sync(row, &of_a[top + (i * kFragment)][at], kMmaDepth + Pad);
        for (unsigned j = 0; j < kWarpColumns; ++j)
          wmma::mma_sync(sums[i][j], row, columns[j], sums[i][j]);
      }
    }
    __syncthreads();
  }
  float* corner = c + (((blockIdx.y * kMmaTile) + top) * n) + (blockIdx.x * kMmaTile) + left;
  for (unsigned i = 0; i < kWarpRows; ++i) {
    for (unsigned j = 0; j < kWarpColumns; ++j)
      wmma::store_matrix_sync(corner + (i * kFragment * n) + (j * kFragment), sums[i][j], n,
                              wmma::mem_row_major);
  }
}

// Rows of `pitch` elements, of which `lanes` neighbours take one each.
WarpPattern rows_of(unsigned lanes, unsigned pitch) {
  return {"lane / " + std::to_string(lanes) + " * " + std::to_string(pitch) + " + lane % " +
          std::to_string(lanes)};
}

MemoryAccess fragment_loads(double bytes, unsigned pitch) {
  return {.bytes = bytes,
          .width_bytes = 2,
          .pattern = WarpPattern{
              .index = "lane % 16 * " + std::to_string(pitch) + " + lane / 16 * 8", .matrices = 4}};
}

// A lane has two neighbouring sums in each of two rows.
MemoryAccess fragment_stores(double bytes, unsigned pitch) {
  return {.kind = Kind::write, .bytes = bytes, .width_bytes = 8, .pattern = rows_of(4, pitch / 2)};
}

// The same where a block's stores fill whole rows between them.
MemoryAccess block_stores(double bytes, unsigned pitch, unsigned blocks) {
  MemoryAccess stores = fragment_stores(bytes, pitch);
  stores.block_footprint_bytes = bytes / blocks;
  return stores;
}

template <unsigned Pad>
Specimen tiled_product_of(Arrays& arrays) {
  constexpr unsigned kMmaOrder = 4096;
  constexpr double kMatrix = 1.0 * kMmaOrder * kMmaOrder;
  constexpr double kStaged = 2 * kMatrix * kMmaOrder / kMmaTile;  // bytes of A, and of B
  constexpr double kStages = 1.0 * kMmaOrder / kMmaDepth;
  const __half* a = arrays.halves(1, std::size_t{kMmaOrder} * kMmaOrder);
  const __half* b = arrays.halves(2, std::size_t{kMmaOrder} * kMmaOrder);
  auto* c = arrays.output<float>(std::size_t{kMmaOrder} * kMmaOrder);
  // Blocks that run together share their tiles of A and B within one stage.
  const auto loads = [](unsigned lanes) {
    return MemoryAccess{.bytes = kStaged,
                        .width_bytes = 16,
                        .footprint_bytes = 2 * kMatrix,
                        .reuse_bytes = 1 << 20,
                        .pattern = rows_of(lanes, kMmaOrder / 8)};
  };
  const auto stores = [](unsigned columns) {
    return MemoryAccess{.kind = Kind::write,
                        .bytes = kStaged,
                        .width_bytes = 16,
                        .pattern = rows_of(columns / 8, (columns + Pad) / 8)};
  };
  return specimen_of(
      multiply_tiles<Pad>, {kMmaOrder / kMmaTile, kMmaOrder / kMmaTile}, kThreads,
      {.global = {loads(kMmaDepth / 8), loads(kMmaTile / 8),
                  fragment_stores(4 * kMatrix, kMmaOrder)},
       .shared = {stores(kMmaDepth), stores(kMmaTile), fragment_loads(4 * kStaged, kMmaDepth + Pad),
                  fragment_loads(2 * kStaged, kMmaTile + Pad)},
       .operations = {{"tensor.fp16.mma", 2 * kMatrix * kMmaOrder}},
       .dependent_accesses = kStages,
       .dependent_shared_accesses = 2 * kStages,
       .dependent_operations = 2 * kStages,
       .barriers = 2 * kStages},
      [=, &arrays] { return is_product(arrays.gpu, c, kMmaOrder, kMmaOrder, kMmaOrder); }, a, b, c,
      kMmaOrder, kMmaOrder);
}

constexpr unsigned kLayerWidth = 128;
constexpr unsigned kLayerFragments = kLayerWidth / kFragment;
constexpr unsigned kLayerRows = kThreads / kWarpLanes * kFragment;  // of a block

// A small layer on many rows. A block stages its rows and all weights, and a warp takes 16 rows.
__global__ void __launch_bounds__(kThreads, 2)
    apply_layer(const __half* __restrict__ rows, const __half* __restrict__ weights, float* out) {
  constexpr unsigned kHalf = kLayerWidth / 2;
  __shared__ alignas(32) __half of_rows[kLayerRows][kHalf + 8];
  __shared__ alignas(32) __half of_weights[kHalf][kLayerWidth + 8];
  const unsigned top = threadIdx.x / kWarpLanes * kFragment;
  Sums sums[kLayerFragments];
  for (Sums& each : sums) wmma::fill_fragment(each, 0);
#pragma unroll 1
  for (unsigned start = 0; start < kLayerWidth; start += kHalf) {
    stage_tile<kLayerRows, kHalf>(of_rows, rows + (blockIdx.x * kLayerRows * kLayerWidth) + start,
                                  kLayerWidth);
    stage_tile<kHalf, kLayerWidth>(of_weights, weights + (start * kLayerWidth), kLayerWidth);
    __syncthreads();
    for (unsigned at = 0; at < kHalf; at += kFragment) {
      FragmentOfA row;
      wmma::load_matrix_sync(row, &of_rows[top][at], kHalf + 8);
      for (unsigned j = 0; j < kLayerFragments; ++j) {
        FragmentOfB column;
        wmma::load_matrix_sync(column, &of_weights[at][j * kFragment], kLayerWidth + 8);
        wmma::mma_sync(sums[j], row, column, sums[j]);
      }
    }
    __syncthreads();
  }
  float* corner = out + (((blockIdx.x * kLayerRows) + top) * kLayerWidth);
  for (unsigned j = 0; j < kLayerFragments; ++j)
    wmma::store_matrix_sync(corner + (j * kFragment), sums[j], kLayerWidth, wmma::mem_row_major);
}

Specimen layer_of(Arrays& arrays) {
  constexpr unsigned kBlocks = 3000;
  constexpr std::size_t kCount = std::size_t{kBlocks} * kLayerRows * kLayerWidth;
  constexpr double kBytes = 2.0 * kCount;  // of the rows, and as many of the weights
  const __half* rows = arrays.halves(1, kCount);
  const __half* weights = arrays.halves(2, std::size_t{kLayerWidth} * kLayerWidth);
  auto* out = arrays.output<float>(kCount);
  return specimen_of(
      apply_layer, kBlocks, kThreads,
      {.global = {{Kind::read, kBytes, 16},
                  {.bytes = kBytes,
                   .width_bytes = 16,
                   .footprint_bytes = 2 * kLayerWidth * kLayerWidth},
                  block_stores(2 * kBytes, kLayerWidth, kBlocks)},
       .shared = {{Kind::write, 2 * kBytes, 16},
                  fragment_loads(kBytes, (kLayerWidth / 2) + 8),
                  fragment_loads(8 * kBytes, kLayerWidth + 8)},
       .operations = {{"tensor.fp16.mma", kBytes * kLayerWidth}},
       .dependent_accesses = 2,
       .dependent_shared_accesses = kLayerFragments,
       .dependent_operations = kLayerFragments,
       .barriers = 4},
      [=, &arrays] {
        return is_product(arrays.gpu, out, kCount / kLayerWidth, kLayerWidth, kLayerWidth);
      },
      rows, weights, out);
}

constexpr unsigned kPasses = 200;

// Each warp holds its operands in registers, and adds their product up again and again.
__global__ void multiply_held(const __half* a, const __half* b, float* c) {
  constexpr unsigned kColumns = 4 * kFragment;
  const unsigned top = thread_index() / kWarpLanes * kFragment;
  FragmentOfA row;
  FragmentOfB columns[4];
  Sums sums[4];
  wmma::load_matrix_sync(row, a + (top * kFragment), kFragment);
  for (unsigned j = 0; j < 4; ++j) {
    wmma::load_matrix_sync(columns[j], b + (j * kFragment), kColumns);
    wmma::fill_fragment(sums[j], 0);
  }
#pragma unroll 8
  for (unsigned pass = 0; pass < kPasses; ++pass) {
    for (unsigned j = 0; j < 4; ++j) wmma::mma_sync(sums[j], row, columns[j], sums[j]);
  }
  for (unsigned j = 0; j < 4; ++j) {
    for (float& sum : sums[j].x) sum = rintf(sum * (1.0F / kPasses));
    wmma::store_matrix_sync(c + (top * kColumns) + (j * kFragment), sums[j], kColumns,
                            wmma::mem_row_major);
  }
}

Specimen held_product_of(Arrays& arrays) {
  constexpr unsigned kBlocks = 2000;
  constexpr std::size_t kHeldRows = std::size_t{kBlocks} * kLayerRows;
  constexpr std::size_t kColumns = 4 * kFragment;
  constexpr double kSums = 1.0 * kHeldRows * kColumns;
  const __half* a = arrays.halves(1, kHeldRows * kFragment);
  const __half* b = arrays.halves(2, kFragment * kColumns);
  auto* c = arrays.output<float>(kHeldRows * kColumns);
  return specimen_of(
      multiply_held, kBlocks, kThreads,
      {.global = {{Kind::read, 2.0 * kHeldRows * kFragment},
                  {.bytes = 2 * kSums,
                   .footprint_bytes = 2 * kFragment * kColumns,
                   .pattern = rows_of(4, kColumns / 2)},
                  block_stores(4 * kSums, kColumns, kBlocks)},
       .operations = {{"tensor.fp16.mma", 2 * kSums * kFragment * kPasses},
                      {"fp32", 2 * kSums},
                      {"float_to_int", kSums}},
       .dependent_accesses = 1,
       .dependent_operations = kPasses},
      [=, &arrays] { return is_product(arrays.gpu, c, kHeldRows, kColumns, kFragment); }, a, b, c);
}

}  // namespace

std::vector<Recipe> later_tensor_recipes() {
  return {{"mma_small_layer", layer_of}, {"mma_from_registers", held_product_of}};
}

std::vector<Recipe> tensor_recipes() {
  return {{"mma_conflicting", tiled_product_of<0>}, {"mma_padded", tiled_product_of<8>}};
}

}  // namespace warpgauge::ordinary
