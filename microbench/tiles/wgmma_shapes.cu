// FP16 wgmma of 64 by N by 16, with tiles of 64 along K in the 128-byte swizzle. Every element is
// one, so a sum counts the instructions that made it.
#include "harness/access.cuh"
#include "harness/cycles.cuh"
#include "harness/plan.hpp"
#include "tiles/tile_case.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kWarpgroup = 128;
constexpr unsigned kWgmmaSteps = 16;
constexpr unsigned kTileOfABytes = 64 * 128;
constexpr unsigned kTilesBytes = kTileOfABytes + (256 * 128);
constexpr unsigned kSwizzleBytes = 1024;
constexpr unsigned kOnes = 0x3c003c00;

// The sums are PTX registers of the kernel's own, since inline PTX has no operand for a list.
// clang-format off
#define WARPGAUGE_D8 "d0,d1,d2,d3"
#define WARPGAUGE_D16 WARPGAUGE_D8 ",d4,d5,d6,d7"
#define WARPGAUGE_D32 WARPGAUGE_D16 ",d8,d9,d10,d11,d12,d13,d14,d15"
#define WARPGAUGE_D64 WARPGAUGE_D32 ",d16,d17,d18,d19,d20,d21,d22,d23,d24,d25,d26,d27,d28,d29,d30,d31"
#define WARPGAUGE_D96 WARPGAUGE_D64 ",d32,d33,d34,d35,d36,d37,d38,d39,d40,d41,d42,d43,d44,d45,d46,d47"
#define WARPGAUGE_D128 WARPGAUGE_D96 ",d48,d49,d50,d51,d52,d53,d54,d55,d56,d57,d58,d59,d60,d61,d62,d63"
#define WARPGAUGE_D192 WARPGAUGE_D128 ",d64,d65,d66,d67,d68,d69,d70,d71,d72,d73,d74,d75,d76,d77,d78,d79" \
  ",d80,d81,d82,d83,d84,d85,d86,d87,d88,d89,d90,d91,d92,d93,d94,d95"
#define WARPGAUGE_D256 WARPGAUGE_D192 ",d96,d97,d98,d99,d100,d101,d102,d103,d104,d105,d106,d107,d108,d109,d110,d111" \
  ",d112,d113,d114,d115,d116,d117,d118,d119,d120,d121,d122,d123,d124,d125,d126,d127"
#define WARPGAUGE_SHAPE(n) "wgmma.mma_async.sync.aligned.m64n" #n "k16.f32.f16.f16 {" WARPGAUGE_D##n "}, "
#define WARPGAUGE_ISSUE(n)                                                                         \
  if constexpr (N == n && SharedA)                                                                 \
    asm volatile(WARPGAUGE_SHAPE(n) "%0, %1, %2, 1, 1, 0, 0;" ::"l"(a), "l"(b), "n"(Adds));        \
  if constexpr (N == n && !SharedA)                                                                \
    asm volatile(WARPGAUGE_SHAPE(n) "{%0, %1, %2, %3}, %4, %5, 1, 1, 0;"                           \
                 ::"r"(held.x), "r"(held.y), "r"(held.z), "r"(held.w), "l"(b), "n"(Adds))

template <unsigned N, bool SharedA, unsigned Adds>
__device__ __forceinline__ void issue_wgmma([[maybe_unused]] Words held, [[maybe_unused]] std::uint64_t a, std::uint64_t b) {
  WARPGAUGE_ISSUE(8); WARPGAUGE_ISSUE(16); WARPGAUGE_ISSUE(32); WARPGAUGE_ISSUE(64);
  WARPGAUGE_ISSUE(96); WARPGAUGE_ISSUE(128); WARPGAUGE_ISSUE(192); WARPGAUGE_ISSUE(256);
}
// clang-format on

// In units of 16 bytes: the address, and the step from eight rows to the next; then the swizzle.
__device__ inline std::uint64_t swizzled_descriptor(unsigned address) {
  return (address / 16) | (std::uint64_t{1} << 16U) | (std::uint64_t{kSwizzleBytes / 16} << 32U) |
         (std::uint64_t{1} << 62U);
}

// Waits after each `Batch` instructions; the other warpgroups fill the gap.
template <unsigned N, bool SharedA, unsigned Batch>
__global__ void __launch_bounds__(3 * kWarpgroup)
    run_wgmma_shape(Rounds rounds, LoopTiming* timings) {
  if constexpr (kCompiledCode.wgmma) {
    const unsigned tiles = (shared_base() + kSwizzleBytes - 1) / kSwizzleBytes * kSwizzleBytes;
    for (unsigned at = threadIdx.x * sizeof(Words); at < kTilesBytes;
         at += blockDim.x * sizeof(Words))
      store_shared<16>(tiles + at, {kOnes, kOnes, kOnes, kOnes});
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    const Words held = load_shared<16>(tiles + (threadIdx.x * sizeof(Words)));
    const std::uint64_t a = swizzled_descriptor(tiles);
    const std::uint64_t b = swizzled_descriptor(tiles + kTileOfABytes);
    const auto fence = [] { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); };
    const auto wait = [] {
      asm volatile("wgmma.commit_group.sync.aligned;\n wgmma.wait_group.sync.aligned 0;" ::
                       : "memory");
    };
    asm volatile(".reg .f32 d<128>;");
    fence();
    issue_wgmma<N, SharedA, 0>(held, a, b);
    wait();
    const LoopTiming timing = time_block<kWgmmaSteps>(rounds, [&](unsigned step) {
      if (step % Batch == 0) fence();
      issue_wgmma<N, SharedA, 1>(held, a + (2 * (step % 4)), b + (2 * (step % 4)));
      if (step % Batch == Batch - 1) wait();
    });
    float sum = 0;
    asm volatile("mov.f32 %0, d0;" : "=f"(sum));
    const unsigned iterations = rounds.warm + (2 * rounds.base) + rounds.timed;
    const auto wanted = static_cast<float>(16 * (1 + (iterations * kWgmmaSteps)));
    report(timing, __syncthreads_count(sum != wanted ? 1 : 0), timings);
  }
}

template <unsigned N, bool SharedA, bool Dependent>
Case wgmma_case() {
  const auto prepare = [](Gpu& gpu) {
    return Trial{[&gpu] {
      constexpr unsigned kWarpgroups = Dependent ? 1 : 3;
      constexpr Rounds kRounds{2, 2, Dependent ? 8 : 32};
      launch(run_wgmma_shape < N, SharedA, Dependent ? 1 : kWgmmaSteps >,
             {gpu.stream(), 1, kWarpgroups * kWarpgroup, kTilesBytes + kSwizzleBytes}, kRounds,
             gpu.results<LoopTiming>());
      const LoopTiming timing = gpu.fetch_results<LoopTiming>().front();
      if (timing.result != 0) throw_wrong_result(gpu, "wgmma");
      return cycles_each(timing, kRounds.timed * kWgmmaSteps * kWarpgroups);
    }};
  };
  return tile_case(
      {tiles::kColumns(N), SharedA ? tiles::kSourceOfA("shared") : tiles::kSourceOfA("registers")},
      Dependent, 2.0 * 64 * N * 16, prepare);
}

template <unsigned... N>
std::vector<Case> wgmma_cases() {
  return {wgmma_case<N, false, true>()..., wgmma_case<N, true, true>()...,
          wgmma_case<N, false, false>()..., wgmma_case<N, true, false>()...};
}

}  // namespace

template <>
Plan plan_of<tiles::kWgmmas>(const Target& target) {
  if (target.architecture != 90) throw lacking("wgmma is of compute capability 9.0 alone");
  if (!target.code.wgmma) throw skipped("the loaded code lacks wgmma; build for sm_90a");
  return {wgmma_cases<8, 16, 32, 64, 96, 128, 192, 256>()};
}

}  // namespace warpgauge
