// Loads through the constant cache, the read-only path and the texture unit, all of which hit.
// Addresses change with every load, since ptxas hoists a load of memory that cannot change.
#include <memory>

#include "harness/access.cuh"
#include "harness/cycles.cuh"
#include "harness/pattern.hpp"
#include "harness/plan.hpp"
#include "memory/chase.hpp"
#include "topics/paths.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kLoads = 32;
constexpr Rounds kPathRounds{8, 2, 32};

// Fits the smallest constant cache. Each word holds the byte offset of the one a row further.
constexpr unsigned kConstantWords = 256;
__constant__ unsigned constant_ring[kConstantWords];

// The index ring of the texture, and each SM's window for the rates.
constexpr unsigned kWindowBytes = 16 * kKiB;
constexpr unsigned kWindowTexels = kWindowBytes / sizeof(Words);

class Texture {
 public:
  template <class Texel>
  Texture(Texel* data, std::size_t bytes) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {data, cudaCreateChannelDesc<Texel>(), bytes};
    const cudaTextureDesc sampling{};
    check(cudaCreateTextureObject(&handle_, &resource, &sampling, nullptr), "create a texture");
  }
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture() { cudaDestroyTextureObject(handle_); }

  [[nodiscard]] cudaTextureObject_t get() const { return handle_; }

 private:
  cudaTextureObject_t handle_ = 0;
};

__global__ void __launch_bounds__(kMaxBlockThreads)
    chase_constant(unsigned addresses, Rounds rounds, LoopTiming* timings) {
  unsigned offset = sizeof(unsigned) * (threadIdx.x % addresses);
  const LoopTiming timing = time_block<kLoads>(rounds, [&](unsigned) {
    offset =
        *reinterpret_cast<const unsigned*>(reinterpret_cast<const char*>(constant_ring) + offset);
  });
  report(timing, offset, timings);
}

__global__ void chase_read_only(std::uint64_t node, Rounds rounds, LoopTiming* timings) {
  const LoopTiming timing =
      time_warp<kLoads>(rounds, [&](unsigned) { node = follow<Hop::read_only>(node); });
  report(timing, node, timings);
}

__global__ void chase_texture(cudaTextureObject_t texture, Rounds rounds, LoopTiming* timings) {
  int index = static_cast<int>(threadIdx.x);
  const LoopTiming timing =
      time_warp<kLoads>(rounds, [&](unsigned) { index = tex1Dfetch<int>(texture, index); });
  report(timing, index, timings);
}

constexpr unsigned kLoadsInFlight = 8;

// A row of the window is a warp's load. The step arrives at run time.
template <bool ByTexture>
__global__ void __launch_bounds__(kMaxBlockThreads)
    read_window(const Words* data, cudaTextureObject_t texture, unsigned step, Rounds rounds,
                LoopTiming* timings) {
  unsigned first = threadIdx.x % kWarpLanes;
  unsigned digest = 0;
  const LoopTiming timing = time_block<kLoadsInFlight>(rounds, [&](unsigned i) {
    if (i == 0) first = (first + step) % kWindowTexels;
    const unsigned texel = first + (i * kWarpLanes);
    digest ^=
        fold(ByTexture ? tex1Dfetch<Words>(texture, static_cast<int>(texel)) : __ldg(data + texel));
  });
  report(timing, digest, timings);
}

void link_constants(const Gpu& gpu) {
  std::vector<unsigned> ring(kConstantWords);
  for (unsigned i = 0; i < kConstantWords; ++i)
    ring[i] = (i + kWarpLanes) % kConstantWords * sizeof(unsigned);
  void* address = nullptr;
  check(cudaGetSymbolAddress(&address, constant_ring), "find constant memory");
  gpu.upload(address, ring);
}

Case constant_case(unsigned addresses) {
  return {{paths::kPath("constant"), paths::kAddresses(addresses)}, [=](Gpu& gpu) {
            link_constants(gpu);
            return Trial{[=, &gpu] {
              return cycles_per_step(gpu, chase_constant, {1, kWarpLanes}, kPathRounds, kLoads,
                                     addresses);
            }};
          }};
}

Trial prepare_read_only(const Gpu& gpu) {
  build_ring(gpu, gpu.workspace(), Ring::of_lines(kWindowBytes));
  return {[&gpu] {
    return cycles_per_step(gpu, chase_read_only, {}, kPathRounds, kLoads,
                           reinterpret_cast<std::uint64_t>(gpu.workspace().data));
  }};
}

Trial prepare_texture(const Gpu& gpu) {
  std::vector<int> ring(kWindowBytes / sizeof(int));
  for (std::size_t i = 0; i < ring.size(); ++i)
    ring[i] = static_cast<int>((i + (37 * kWarpLanes)) % ring.size());
  gpu.upload(gpu.workspace().data, ring);
  return {[&gpu, texture = std::make_shared<Texture>(reinterpret_cast<int*>(gpu.workspace().data),
                                                     kWindowBytes)] {
    return cycles_per_step(gpu, chase_texture, {}, kPathRounds, kLoads, texture->get());
  }};
}

template <bool ByTexture>
Trial prepare_window(const Gpu& gpu) {
  const Region window = gpu.workspace().first(2 * kWindowBytes);
  fill_pattern(window, fresh_seed());
  auto* data = reinterpret_cast<Words*>(window.data);
  prefer_l1(read_window<ByTexture>);
  return {[&gpu, data, texture = std::make_shared<Texture>(data, window.bytes)] {
    return work_per_cycle(gpu, read_window<ByTexture>, {gpu.sm_count, kMaxBlockThreads},
                          kPathRounds, sizeof(Words) * kMaxBlockThreads * kLoadsInFlight, data,
                          texture->get(), kLoadsInFlight * kWarpLanes);
  }};
}

}  // namespace

template <>
Plan plan_of<paths::kCachedLatency>(const Target& /*target*/) {
  Plan plan{{Case{{paths::kPath("read_only")}, prepare_read_only},
             Case{{paths::kPath("texture")}, prepare_texture}}};
  for (unsigned addresses = 1; addresses <= kWarpLanes; addresses *= 2)
    plan.cases.push_back(constant_case(addresses));
  return plan;
}

template <>
Plan plan_of<paths::kCachedBandwidth>(const Target& /*target*/) {
  return {{Case{{paths::kPath("read_only")}, prepare_window<false>},
           Case{{paths::kPath("texture")}, prepare_window<true>}}};
}

}  // namespace warpgauge
