#include "verify/specimen.cuh"

namespace warpgauge::ordinary {
namespace {

__global__ void fill_inputs(float* array, unsigned seed, unsigned count) {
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
  launch(fill_inputs, covering(gpu, count), array, seed, count);
  return array;
}

unsigned* Arrays::indices(unsigned limit, unsigned seed, std::size_t count) {
  auto* array = output<unsigned>(count);
  launch(fill_indices, covering(gpu, count), array, limit, seed, count);
  return array;
}

}  // namespace warpgauge::ordinary
