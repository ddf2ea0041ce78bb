// Copies from global to shared memory that bypass the registers: cp.async, and TMA's bulk copy.
// Latency is one 16-byte copy that hits L2, with its wait. The rate is from DRAM through a ring of
// stages, and what each block's last stage holds is verified.
#include "harness/cycles.cuh"
#include "harness/plan.hpp"
#include "memory/stream.cuh"
#include "paths/async_copiers.cuh"

namespace warpgauge {
namespace {

constexpr unsigned kBlockThreads = 128;
constexpr unsigned kLatencyLines = 64;
constexpr unsigned kCopies = 16;  // even, so that each keeps its phase of the barrier

template <class Copier>
__global__ void copy_and_wait(const Words* source, Rounds rounds, LoopTiming* timings) {
  if constexpr (kCompiledCode.architecture >= Copier::kArchitecture) {
    Copier::begin();
    // Unrolled, so that no address is computed between a wait and the next copy.
    unsigned first_line = 0;
    const LoopTiming timing = time_warp<kCopies>(rounds, [&](unsigned step) {
      if (step == 0) first_line = (first_line + kCopies) % kLatencyLines;
      Copier::start_word(source + (first_line * kWarpLanes) + (step * kWarpLanes));
      Copier::wait_for_word(step);
    });
    report(timing, 0, timings);
  }
}

template <class Copier>
__global__ void __launch_bounds__(kBlockThreads)
    stream_in(StreamBuffers buffers, unsigned tiles_each, unsigned* mismatches) {
  if constexpr (kCompiledCode.architecture >= Copier::kArchitecture) {
    const auto first_word = [](unsigned tile) {
      return ((tile * gridDim.x) + blockIdx.x) * kStageWords;
    };
    Copier::begin();
    for (unsigned tile = 0; tile < tiles_each; ++tile) {
      if (tile >= kStages) Copier::template wait<kStages - 1>(tile % kStages, (tile / kStages) - 1);
      Copier::start(tile % kStages, buffers.source + first_word(tile));
    }
    for (unsigned tile = tiles_each - kStages; tile < tiles_each; ++tile)
      Copier::template wait<0>(tile % kStages, tile / kStages);
    __syncthreads();
    const unsigned last = tiles_each - 1;
    for (unsigned i = threadIdx.x; i < kStageWords; i += blockDim.x) {
      const Words held =
          load_shared<16>(shared_base() + (last % kStages * kStageBytes) + (i * sizeof(Words)));
      if (fold(held) != fold(pattern_element(buffers.seed, first_word(last) + i)))
        atomicAdd(mismatches, 1);
    }
  }
}

template <class Copier>
Case latency_case() {
  const auto prepare = [](Gpu& gpu) {
    require_code(gpu, Copier::kArchitecture, Copier::kPath.word);
    return Trial{[&gpu] {
      return cycles_per_step(gpu, copy_and_wait<Copier>, {1, 1, kCopierBytes}, Rounds{4, 4, 16},
                             kCopies, reinterpret_cast<const Words*>(gpu.workspace().data));
    }};
  };
  return {{Copier::kPath}, prepare, 2 * kDeviceTolerance};
}

struct Residency {
  unsigned blocks_per_sm;
  [[nodiscard]] Fields fields() const { return {kBlocksPerSm(blocks_per_sm)}; }
};

template <class Copier>
Trial prepare_rate(const Gpu& gpu, const Scout& scout) {
  require_code(gpu, Copier::kArchitecture, Copier::kPath.word);
  const std::size_t footprint =
      gpu.dram_pass_bytes(std::min(2 * kGiB, gpu.workspace_bytes)) / kMiB * kMiB;
  require_beyond_l2(gpu, footprint);
  const auto buffers = StreamBuffers::prepare(gpu, Op::read, footprint);
  gpu.clear(gpu.results<unsigned>(), sizeof(unsigned));
  const auto sampler_of = [&](Residency residency) {
    const unsigned blocks = gpu.sm_count * residency.blocks_per_sm;
    const auto tiles_each = static_cast<unsigned>(footprint / kStageBytes / blocks);
    if (tiles_each < kStages) throw skipped("too little memory to fill the stages");
    const Work work = [=, &gpu](cudaStream_t on) {
      launch(stream_in<Copier>, {on, blocks, kBlockThreads, kCopierBytes}, buffers, tiles_each,
             gpu.results<unsigned>());
    };
    return as_rate(steady_state_timer(gpu, work), 1.0 * kStageBytes * blocks * tiles_each);
  };
  // A block that is not resident would run after the others, with the SM half idle.
  const unsigned most =
      std::min(4U, resident_blocks(stream_in<Copier>, kBlockThreads, kCopierBytes));
  std::vector<Residency> residencies;
  for (unsigned blocks = 1; blocks <= most; ++blocks) residencies.push_back({blocks});
  const Residency best = fastest_shape(scout, residencies, sampler_of);
  return {
      sampler_of(best), best.fields(), [&gpu] {
        if (gpu.fetch_results<unsigned>().front() == 0) return;
        throw CorruptCopy(std::string(Copier::kPath.word) + " left wrong bytes in shared memory");
      }};
}

}  // namespace

template <>
Plan plan_of<paths::kAsyncLatency>(const Target& /*target*/) {
  return {{latency_case<CpAsync>(), latency_case<Tma>()}};
}

template <>
Plan plan_of<paths::kAsyncBandwidth>(const Target& /*target*/) {
  return {{Case{{CpAsync::kPath}, prepare_rate<CpAsync>}, Case{{Tma::kPath}, prepare_rate<Tma>}}};
}

}  // namespace warpgauge
