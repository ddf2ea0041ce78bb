// Checks each ordinary kernel's result, then times it as a program that repeats it would see it.
#include <algorithm>
#include <cmath>

#include "harness/registry.hpp"
#include "model/workload_text.hpp"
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

Sampler timer_of(const Gpu& gpu, const Specimen& specimen) {
  if (specimen.workload.wait || specimen.workload.graph)
    return round_trip_timer(gpu, specimen.enqueue, 4);
  // Long enough that the one wait at the end is under a hundredth of it.
  constexpr double kBatchUs = 4000;
  constexpr double kMostLaunches = 256;
  const double once = host_timer(gpu, specimen.enqueue)().value;
  const auto repeats = static_cast<unsigned>(std::min(std::ceil(kBatchUs / once), kMostLaunches));
  const Work batch = [repeats, enqueue = specimen.enqueue](cudaStream_t on) {
    for (unsigned i = 0; i < repeats; ++i) enqueue(on);
  };
  return host_timer(gpu, batch, repeats);
}

Trial prepare(Gpu& gpu, const Recipe& recipe) {
  Arrays arrays(gpu);
  const Specimen specimen = recipe.make(arrays);
  specimen.enqueue(gpu.stream());
  gpu.synchronize();
  if (!specimen.is_right()) throw CorruptCopy(recipe.name + " gave a wrong result");
  return {timer_of(gpu, specimen), {{"workload", text_of(specimen.workload)}}};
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

warpgauge::Plan warpgauge::probes::verify(Gpu& gpu) {
  using namespace ordinary;
  Plan plan;
  for (const auto& recipes :
       {streaming_recipes(), grid_recipes(), irregular_recipes(), arithmetic_recipes()}) {
    for (const Recipe& recipe : recipes) {
      plan.cases.push_back({{{"kernel", recipe.name}},
                            [&gpu, recipe](const Scout&) { return prepare(gpu, recipe); },
                            2 * kDeviceTolerance});
    }
  }
  return plan;
}
