// The first launch of a kernel, with the wait for it. CUDA loads a kernel when it is first used, so
// each sample needs one that has never run. The first warm-up also takes the loading of
// the module.
#include <array>
#include <cstdlib>
#include <map>
#include <utility>

#include "harness/launch.cuh"
#include "harness/plan.hpp"
#include "topics/launches.hpp"

namespace warpgauge {
namespace {

template <std::size_t Number>
__global__ void never_run() {}

template <std::size_t... Numbers>
auto make_pool(std::index_sequence<Numbers...> /*numbers*/) {
  return std::array{&never_run<Numbers>...};
}

// Each GPU loads kernels for itself, so each has the whole pool.
void launch_next(int device, cudaStream_t on) {
  static const auto pool = make_pool(std::make_index_sequence<40>{});
  static std::map<int, std::size_t> used_by_device;
  std::size_t& used = used_by_device[device];
  if (used == pool.size()) throw skipped("every spare kernel of this process has been launched");
  launch(pool[used++], {on});
}

}  // namespace

template <>
Plan plan_of<launches::kCold>(const Target& /*target*/) {
  const auto prepare = [](Gpu& gpu) {
    const char* loading = std::getenv("CUDA_MODULE_LOADING");
    return Trial{host_timer(gpu, [&gpu](cudaStream_t on) { launch_next(gpu.index, on); }),
                 {launches::kModuleLoading(loading != nullptr ? loading : "default")}};
  };
  return {{Case{.params = {}, .prepare = prepare, .tolerance = kHostTolerance, .scarce = true}}};
}

}  // namespace warpgauge
