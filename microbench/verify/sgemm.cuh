// C = A x B for square matrices in rows, whose side is a multiple of 64. Blocks have 256 threads.
#pragma once

namespace warpgauge::ordinary {

// A block computes 8 rows of 32 elements, one for each thread.
static __global__ void sgemm_naive(const float* a, const float* b, float* c, unsigned n) {
  const unsigned column = (blockIdx.x * 32) + (threadIdx.x % 32);
  const unsigned row = (blockIdx.y * 8) + (threadIdx.x / 32);
  const float* across = a + static_cast<size_t>(row * n);
  const auto depth = static_cast<int>(n);
  float sum = 0;
#pragma unroll 8
  for (int k = 0; k < depth; ++k) sum += across[k] * b[(k * n) + column];
  c[(row * n) + column] = sum;
}

inline constexpr unsigned kGemmTile = 64;
inline constexpr unsigned kGemmDepth = 16;

// A block computes a tile of 64 x 64 from slices in shared memory, and a thread 4 x 4 of it in
// registers. So 8 loaded values feed 16 FMAs, where the naive kernel loads two for each.
static __global__ void sgemm_tiled(const float* a, const float* b, float* c, unsigned n) {
  __shared__ float4 a_slice[kGemmTile][kGemmDepth / 4];
  __shared__ float4 b_slice[kGemmDepth][kGemmTile / 4];
  const unsigned x = threadIdx.x % 16;
  const unsigned y = threadIdx.x / 16;
  const unsigned top = blockIdx.y * kGemmTile;
  const unsigned left = blockIdx.x * kGemmTile;
  const auto four_at = [n](const float* matrix, unsigned row, unsigned column) {
    return *reinterpret_cast<const float4*>(matrix + static_cast<size_t>((row * n) + column));
  };
  const auto add_product = [](float4& sum, float factor, float4 row) {
    sum = {sum.x + (factor * row.x), sum.y + (factor * row.y), sum.z + (factor * row.z),
           sum.w + (factor * row.w)};
  };
  float4 sums[4] = {};
  for (unsigned start = 0; start < n; start += kGemmDepth) {
    a_slice[threadIdx.x / 4][threadIdx.x % 4] =
        four_at(a, top + (threadIdx.x / 4), start + (4 * (threadIdx.x % 4)));
    b_slice[y][x] = four_at(b, start + y, left + (4 * x));
    __syncthreads();
#pragma unroll
    for (unsigned k = 0; k < kGemmDepth; k += 4) {
#pragma unroll
      for (unsigned row = 0; row < 4; ++row) {
        const float4 factors = a_slice[(4 * y) + row][k / 4];
        add_product(sums[row], factors.x, b_slice[k][x]);
        add_product(sums[row], factors.y, b_slice[k + 1][x]);
        add_product(sums[row], factors.z, b_slice[k + 2][x]);
        add_product(sums[row], factors.w, b_slice[k + 3][x]);
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (unsigned row = 0; row < 4; ++row)
    reinterpret_cast<float4*>(c)[((((top + (4 * y) + row) * n) + left) / 4) + x] = sums[row];
}

}  // namespace warpgauge::ordinary
