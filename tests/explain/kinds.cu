// Kernels that are each written to have one bottleneck, which begins its name. Only their counters
// matter. `capture` runs this under Nsight Compute.
#include <cstdio>
#include <cstdlib>

namespace {

constexpr unsigned kWords = 1U << 27U;

__device__ unsigned place() { return (blockIdx.x * blockDim.x) + threadIdx.x; }

__global__ void prepare(unsigned* words) {
  words[place()] = ((place() * 1'664'525U) + 1'013'904'223U) % kWords;
}

template <class Real>
__device__ unsigned churn(unsigned seed, unsigned rounds, Real offset) {
  Real x = static_cast<Real>(seed % 7) / 8;
#pragma unroll 32
  for (unsigned i = 0; i < rounds; ++i) x = (x * x) + offset;
  return static_cast<unsigned>(x * 100);
}

template <class Real>
__global__ void compute_fma(const unsigned* in, unsigned* out) {
  out[place()] = churn<Real>(in[place()], 2048, -1.5);
}

__global__ void compute_special(const unsigned* in, unsigned* out) {
  auto x = static_cast<float>(in[place()]);
  for (unsigned i = 0; i < 512; ++i) x = __sinf(x);
  out[place()] = __float_as_uint(x);
}

__global__ void memory_copy(const unsigned* in, unsigned* out) {
  reinterpret_cast<uint4*>(out)[place()] = reinterpret_cast<const uint4*>(in)[place()];
}

__global__ void memory_plain_copy(const unsigned* in, unsigned* out) { out[place()] = in[place()]; }

__global__ void memory_strided(const unsigned* in, unsigned* out) {
  out[place()] = in[place() * 32 % kWords];
}

__global__ void memory_gather(const unsigned* in, unsigned* out) { out[place()] = in[in[place()]]; }

__global__ void memory_scattered_stores(const unsigned* in, unsigned* out) {
  out[(place() % 4096 * 4096) + (place() / 4096)] = in[place()];
}

__global__ void memory_bank_conflicts(const unsigned* in, unsigned* out) {
  __shared__ volatile unsigned tile[32][32];
  for (unsigned i = threadIdx.x; i < 1024; i += blockDim.x) tile[i / 32][i % 32] = in[i];
  __syncthreads();
  unsigned sum = 0;
  for (unsigned i = 0; i < 64; ++i) sum += tile[threadIdx.x % 32][i % 32];
  out[place()] = sum;
}

__device__ void walk(const unsigned* in, unsigned* out) {
  unsigned node = place() * 4099 % kWords;
  for (unsigned i = 0; i < 512; ++i) node = in[node];
  out[place()] = node;
}
__global__ void latency_one_thread(const unsigned* in, unsigned* out) { walk(in, out); }
__global__ void latency_few_warps(const unsigned* in, unsigned* out) { walk(in, out); }

__global__ void latency_thin_copy(const unsigned* in, unsigned* out) {
#pragma unroll 1
  for (unsigned i = place(); i < kWords / 16; i += gridDim.x * blockDim.x) out[i] = in[i];
}

__global__ void latency_dependent_math(const unsigned* in, unsigned* out) {
  out[place()] = churn(in[place()], 32768, -1.5F);
}

__global__ void synchronization_barriers(const unsigned* in, unsigned* out) {
  __shared__ unsigned slots[1024];
  unsigned value = in[place()];
  for (unsigned i = 0; i < 256; ++i) {
    slots[threadIdx.x] = value;
    __syncthreads();
    value += slots[(threadIdx.x + 33) % blockDim.x];
    __syncthreads();
  }
  out[place()] = value;
}

__global__ void synchronization_one_worker(const unsigned* in, unsigned* out) {
  __shared__ unsigned result;
  unsigned value = in[place()];
  for (unsigned i = 0; i < 16; ++i) {
    if (threadIdx.x < 32) result = churn(value, 256, -1.5F);
    __syncthreads();
    value += result;
    __syncthreads();
  }
  out[place()] = value;
}

__global__ void synchronization_one_counter(const unsigned* in, unsigned* out) {
  atomicAdd(reinterpret_cast<float*>(out), static_cast<float>(in[place()]));
}

__global__ void synchronization_few_bins(const unsigned* in, unsigned* out) {
  atomicAdd(&out[in[place()] / 4096 % 64], 1);
}

__global__ void synchronization_shared_counter(const unsigned* in, unsigned* out) {
  __shared__ unsigned counters[2];
  if (threadIdx.x < 2) counters[threadIdx.x] = 0;
  __syncthreads();
  const unsigned value = in[place()];
  for (unsigned i = 0; i < 64; ++i) atomicAdd(&counters[(value >> (i % 16)) & 1U], value);
  __syncthreads();
  out[place()] = counters[0] + counters[1];
}

__global__ void divergence_switch(const unsigned* in, unsigned* out) {
  const unsigned seed = in[place()];
  switch (threadIdx.x % 4) {
    case 0:
      out[place()] = churn(seed, 512, -1.4F);
      break;
    case 1:
      out[place()] = churn(seed, 544, -1.5F);
      break;
    case 2:
      out[place()] = churn(seed, 576, -1.6F);
      break;
    default:
      out[place()] = churn(seed, 608, -1.7F);
  }
}

__global__ void divergence_uneven_loops(const unsigned* in, unsigned* out) {
  out[place()] = churn(in[place()], threadIdx.x % 32 == 0 ? 2048 : 32, -1.5F);
}

__global__ void launch_tiny(const unsigned* in, unsigned* out) { out[place()] = in[place()] + 1; }

__global__ void launch_empty_blocks(const unsigned* in, unsigned* out) {
  if (place() == 0) *out = *in;
}

void must(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

int main() {
  unsigned* in = nullptr;
  unsigned* out = nullptr;
  must(cudaMalloc(&in, kWords * sizeof(unsigned)));
  must(cudaMalloc(&out, kWords * sizeof(unsigned)));
  void* arguments[] = {static_cast<void*>(&in), static_cast<void*>(&out)};
  must(cudaLaunchKernel(reinterpret_cast<const void*>(prepare), kWords / 256, 256, arguments));
  const auto run = [&](void (*kernel)(const unsigned*, unsigned*), unsigned blocks,
                       unsigned threads) {
    must(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), blocks, threads, arguments));
  };
  std::puts("the program says: \"ID\", 1,024 kernels, perhaps");
  run(compute_fma<float>, 8192, 256);
  run(compute_fma<double>, 4096, 256);
  run(compute_special, 4096, 256);
  run(memory_copy, 65536, 256);
  run(memory_plain_copy, 262144, 256);
  run(memory_strided, 16384, 256);
  run(memory_gather, 32768, 256);
  run(memory_scattered_stores, 65536, 256);
  run(memory_bank_conflicts, 4096, 256);
  run(latency_one_thread, 1, 1);
  run(latency_few_warps, 32, 32);
  run(latency_thin_copy, 132, 64);
  run(latency_dependent_math, 132, 32);
  run(synchronization_barriers, 1056, 1024);
  run(synchronization_one_worker, 1056, 1024);
  run(synchronization_one_counter, 2048, 256);
  run(synchronization_few_bins, 8192, 256);
  run(synchronization_shared_counter, 4096, 256);
  run(divergence_switch, 8192, 256);
  run(divergence_uneven_loops, 8192, 256);
  for (int i = 0; i < 3; ++i) run(launch_tiny, 4, 256);
  run(launch_empty_blocks, 262144, 32);
  must(cudaDeviceSynchronize());
  std::puts("done");
}
