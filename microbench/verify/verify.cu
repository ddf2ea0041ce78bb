// Checks each ordinary kernel's result, then times it as a program that repeats it would see it.
#include <algorithm>
#include <cmath>
#include <ranges>

#include "harness/plan.hpp"
#include "model/workload_text.hpp"
#include "topics/on_request.hpp"
#include "verify/specimen.cuh"

namespace warpgauge::ordinary {
namespace {

Sampler timer_of(const Gpu& gpu, const Specimen& specimen) {
  if (specimen.workload.wait || specimen.workload.graph)
    return host_timer(gpu, specimen.enqueue, 1, 4);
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
  return {timer_of(gpu, specimen), {verify::kWorkload(text_of(specimen.workload))}};
}

}  // namespace
}  // namespace warpgauge::ordinary

template <>
warpgauge::Plan warpgauge::plan_of<warpgauge::verify::kKernels>(const Target& /*target*/) {
  using namespace ordinary;
  Plan plan;
  const auto add = [&](Option set, std::initializer_list<std::vector<Recipe>> groups) {
    for (const Recipe& recipe : groups | std::views::join) {
      plan.add(
          {verify::kKernel(recipe.name), set}, [recipe](Gpu& gpu) { return prepare(gpu, recipe); },
          2 * kDeviceTolerance);
    }
  };
  add(verify::kSet("shaping"), {streaming_recipes(), grid_recipes(), irregular_recipes(),
                                arithmetic_recipes(), tensor_recipes()});
  add(verify::kSet("held_out"), {layer_recipes(), key_recipes(), later_tensor_recipes()});
  return plan;
}
