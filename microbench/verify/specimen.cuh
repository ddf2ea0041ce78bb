// The ordinary kernels that `warpgauge verify` times. They share no code with the probes' kernels.
// Each one's workload is counted from its source and stands beside it.
#pragma once

#include <cuda_fp16.h>
#include <warpgauge/workload.hpp>

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "harness/launch.cuh"
#include "harness/timers.hpp"

namespace warpgauge::ordinary {

using Kind = MemoryAccess::Kind;

inline constexpr unsigned kThreads = 256;

// Inputs are small whole numbers, so that every sum is exact in any order.
WARPGAUGE_HOST_DEVICE constexpr unsigned random_below(unsigned limit, unsigned seed,
                                                      std::size_t i) {
  return static_cast<unsigned>(((mix_bits((std::uint64_t{seed} << 40U) + i) >> 32U) * limit) >>
                               32U);
}
WARPGAUGE_HOST_DEVICE constexpr float input(unsigned seed, std::size_t i) {
  return static_cast<float>(random_below(15, seed, i)) - 7;
}

// One kernel's arrays, from the GPU's workspace.
class Arrays {
 public:
  explicit Arrays(Gpu& owner) : gpu(owner) {}

  // Holds NaN or -1 everywhere, so that an element that nothing wrote shows.
  template <class T>
  T* output(std::size_t count) {
    return reinterpret_cast<T*>(take(count * sizeof(T)));
  }
  template <class T>
  T* zeros(std::size_t count) {
    T* array = output<T>(count);
    gpu.clear(array, count * sizeof(T));
    return array;
  }
  __half* halves(unsigned seed, std::size_t count);
  float* inputs(unsigned seed, std::size_t count);
  unsigned* indices(unsigned limit, unsigned seed, std::size_t count);

  template <class T, class Expected>
  [[nodiscard]] bool holds(const T* array, std::size_t count, const Expected& expected,
                           double tolerance = 0) const {
    const std::vector<T> found = gpu.fetch(array, count);
    for (std::size_t i = 0; i < count; ++i) {
      const bool is_near = std::abs(static_cast<double>(found[i]) - expected(i)) <= tolerance;
      if (!is_near) return false;
    }
    return true;
  }

  Gpu& gpu;

 private:
  std::byte* take(std::size_t bytes);

  std::size_t used_ = 0;
};

// How often Arrays::indices has each value.
std::vector<unsigned> counts_of(unsigned limit, unsigned seed, std::size_t count);

// Whether C, of m by n, is the inputs of seed 1 (m by k) times those of seed 2 (k by n), all by
// rows. C x v must be A x (B x v), for a random v with no zero in it.
bool is_product(const Gpu& gpu, const float* c, std::size_t m, std::size_t n, std::size_t k);

struct Specimen {
  Workload workload;
  Work enqueue;                    // all of the workload, once
  std::function<bool()> is_right;  // after the first time
};

struct Recipe {
  std::string name;
  std::function<Specimen(Arrays&)> make;
};

// Adds the launch's shape, and what the compiler gave the kernel, to `counted`.
template <class... Params>
Specimen specimen_of(void (*kernel)(Params...), dim3 blocks, unsigned threads, Workload counted,
                     std::function<bool()> is_right, typename SameAs<Params>::Type... args) {
  const cudaFuncAttributes attributes = attributes_of(kernel);
  counted.blocks = static_cast<double>(blocks.x) * blocks.y;
  counted.threads = threads;
  counted.registers = attributes.numRegs;
  counted.shared_bytes = static_cast<double>(attributes.sharedSizeBytes);
  return {std::move(counted),
          [=](cudaStream_t on) { launch(kernel, {on, blocks, threads}, args...); },
          std::move(is_right)};
}

__device__ inline unsigned thread_index() { return (blockIdx.x * blockDim.x) + threadIdx.x; }

std::vector<Recipe> streaming_recipes();
std::vector<Recipe> grid_recipes();
std::vector<Recipe> irregular_recipes();
std::vector<Recipe> arithmetic_recipes();
std::vector<Recipe> tensor_recipes();

// Chosen after the model was settled. A change to the model that heeds them makes them shaping
// ones.
std::vector<Recipe> layer_recipes();
std::vector<Recipe> key_recipes();
std::vector<Recipe> later_tensor_recipes();

}  // namespace warpgauge::ordinary
