// L2 bandwidth, with L1 bypassed. Each warp goes round lines of its own: requests of several SMs
// for one line are merged on the way, and would inflate the rate. All warps run for a set time and
// count their passes; with a set number of passes, the SMs nearest L2 would end early and sit idle.
#include <numeric>

#include "harness/launch.cuh"
#include "harness/plan.hpp"
#include "memory/bandwidth_plan.cuh"

namespace warpgauge {
namespace {

template <Op Operation, unsigned Unroll>
__global__ void __launch_bounds__(kMaxBlockThreads)
    stream_l2(StreamBuffers buffers, unsigned tiles, std::int64_t cycles,
              unsigned* passes_by_warp) {
  const std::int64_t deadline = clock64() + cycles;
  unsigned digest = 0;
  unsigned passes = 0;
  do {
#pragma unroll 1
    for (unsigned tile = 0; tile < tiles; ++tile)
      digest += move_global_tile<Operation, Unroll>(buffers, (blockIdx.x * tiles) + tile);
    ++passes;
  } while (__all_sync(~0U, clock64() < deadline ? 1 : 0) != 0);
  unsigned* mine = passes_by_warp + (((blockIdx.x * blockDim.x) + threadIdx.x) / kWarpLanes);
  consume(digest, mine);
  __syncwarp();
  *mine = passes;
}

auto kernel_for(Op op, const StreamShape& shape) {
  const auto kernel = pick_kernel(op, shape.unroll, [](auto operation, auto unroll) {
    return &stream_l2<decltype(operation)::value, decltype(unroll)::value>;
  });
  prefer_l1(kernel);  // loads in flight are held in L1 even when they bypass it
  return kernel;
}

Sampler l2_stream(const Gpu& gpu, Op op, const StreamBuffers& buffers, const StreamShape& shape,
                  std::int64_t cycles) {
  const unsigned blocks = shape.blocks_per_sm * gpu.sm_count;
  const auto tiles = static_cast<unsigned>(buffers.bytes / shape.tile_bytes() / blocks);
  const auto lasting = [&](std::int64_t time) -> Work {
    return [=, &gpu, kernel = kernel_for(op, shape)](cudaStream_t on) {
      launch(kernel, {on, blocks, shape.threads}, buffers, tiles, time, gpu.results<unsigned>());
    };
  };
  constexpr std::int64_t kLeadCycles = 200'000;
  const Sampler timer =
      steady_state_timer(gpu, lasting(std::min(cycles, kLeadCycles)), lasting(cycles));
  return [=, &gpu, warps = blocks * shape.threads / kWarpLanes] {
    const Reading reading = timer();
    const auto passes = gpu.fetch_results<unsigned>(warps);
    const double mean_passes = std::accumulate(passes.begin(), passes.end(), 0.0) / warps;
    return rate_of(reading, mean_passes * bytes_moved(op, buffers.bytes));
  };
}

Trial prepare_l2(const Gpu& gpu, Op op, std::size_t footprint, bool peak, const Scout& scout) {
  auto buffers = StreamBuffers::prepare(gpu, op, footprint);
  auto shapes = resident_shapes(gpu, buffers.bytes / gpu.sm_count);
  std::erase_if(shapes, [&](const StreamShape& shape) {
    return shape.blocks_per_sm > resident_blocks(kernel_for(op, shape), shape.threads);
  });
  const auto best = fastest_shape(scout, shapes, [&](const StreamShape& shape) {
    return l2_stream(gpu, op, buffers, shape, peak ? 400'000 : 100'000);
  });
  // New data, or what the search wrote would pass for the winner's work.
  buffers = StreamBuffers::prepare(gpu, op, footprint);
  const std::size_t cycles =
      gpu.between_turns(peak ? 3'000'000 : 600'000, gpu.device.max_sm_mhz / 1e3, 1'000'000);
  return {l2_stream(gpu, op, buffers, best, static_cast<std::int64_t>(cycles)), best.fields(),
          buffers.verifier(gpu, op)};
}

}  // namespace

template <>
Plan plan_of<memory::kL2Streams>(const Target& target) {
  // One access for each thread that the GPU can hold.
  const std::size_t granule = kAccessBytes * target.max_threads_per_sm * target.sm_count;
  const auto footprints =
      geometric_sizes(granule, target.l2_bytes, target.by_effort(1, 2, 4), granule);
  if (footprints.empty()) throw skipped("L2 is too small to give each SM a slice of its own");
  return sweep_then_peak(footprints, prepare_l2);
}

}  // namespace warpgauge
