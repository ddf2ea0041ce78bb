#include "verify/specimen.cuh"

namespace warpgauge::ordinary {
namespace {

template <class T>
__global__ void fill_inputs(T* array, unsigned seed, unsigned count) {
  if (thread_index() < count) array[thread_index()] = input(seed, thread_index());
}

__global__ void fill_indices(unsigned* array, unsigned limit, unsigned seed, unsigned count) {
  if (thread_index() < count) array[thread_index()] = random_below(limit, seed, thread_index());
}

LaunchOn covering(const Gpu& gpu, std::size_t count) {
  return {gpu.stream(), static_cast<unsigned>((count + kThreads - 1) / kThreads), kThreads};
}

}  // namespace

std::byte* Arrays::take(std::size_t bytes) {
  const Region region = gpu.workspace().part(used_, bytes);
  used_ += (bytes + kMiB - 1) / kMiB * kMiB;
  check(cudaMemsetAsync(region.data, 0xff, bytes, gpu.stream()), "fill memory");
  return region.data;
}

float* Arrays::inputs(unsigned seed, std::size_t count) {
  auto* array = output<float>(count);
  launch(fill_inputs<float>, covering(gpu, count), array, seed, count);
  return array;
}

__half* Arrays::halves(unsigned seed, std::size_t count) {
  auto* array = output<__half>(count);
  launch(fill_inputs<__half>, covering(gpu, count), array, seed, count);
  return array;
}

unsigned* Arrays::indices(unsigned limit, unsigned seed, std::size_t count) {
  auto* array = output<unsigned>(count);
  launch(fill_indices, covering(gpu, count), array, limit, seed, count);
  return array;
}

std::vector<unsigned> counts_of(unsigned limit, unsigned seed, std::size_t count) {
  std::vector<unsigned> counts(limit);
  for (std::size_t i = 0; i < count; ++i) ++counts[random_below(limit, seed, i)];
  return counts;
}

bool is_product(const Gpu& gpu, const float* c, std::size_t m, std::size_t n, std::size_t k) {
  const auto times = [](std::size_t rows, const auto& element, const std::vector<double>& vector) {
    std::vector<double> product(rows);
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t i = 0; i < vector.size(); ++i)
        product[row] += element((row * vector.size()) + i) * vector[i];
    }
    return product;
  };
  std::vector<double> v(n);
  for (std::size_t i = 0; i < n; ++i) v[i] = 1 + random_below(1000, 3, i);
  const std::vector<float> found = gpu.fetch(c, m * n);
  return times(
             m, [&](std::size_t i) { return found[i]; }, v) ==
         times(
             m, [](std::size_t i) { return input(1, i); },
             times(k, [](std::size_t i) { return input(2, i); }, v));
}

}  // namespace warpgauge::ordinary
