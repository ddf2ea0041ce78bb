// DRAM's read rate against the warps resident on an SM and the bytes that each thread has in
// flight. The grid is persistent, so that the number of warps is exactly the one asked for.
#include <memory>

#include "harness/launch.cuh"
#include "harness/plan.hpp"
#include "memory/stream.cuh"
#include "topics/occupancy.hpp"

namespace warpgauge {
namespace {

// The next tile's place depends on this tile's data, so that no more than one is in flight.
template <unsigned Unroll>
__global__ void __launch_bounds__(kMaxBlockThreads)
    read_tiles(StreamBuffers buffers, unsigned tiles_each, unsigned zero, unsigned* sink) {
  unsigned tile = blockIdx.x;
#pragma unroll 1
  for (unsigned done = 0; done < tiles_each; ++done)
    tile += gridDim.x + (move_global_tile<Op::read, Unroll>(buffers, tile) & zero);
  consume(tile, sink);
}

Trial prepare(const Gpu& gpu, std::size_t footprint, const StreamShape& shape) {
  const auto kernel = pick_kernel(Op::read, shape.unroll, [](auto, auto unroll) {
    return &read_tiles<decltype(unroll)::value>;
  });
  prefer_l1(kernel);
  if (resident_blocks(kernel, shape.threads) < shape.blocks_per_sm)
    throw lacking("an SM cannot hold that many warps of this kernel");
  const auto buffers = StreamBuffers::prepare(gpu, Op::read, footprint);
  const unsigned blocks = gpu.sm_count * shape.blocks_per_sm;
  const std::size_t round_bytes = blocks * shape.tile_bytes();
  // Between another process's turns, each launch reads only the next part.
  constexpr double kLongestRequestNs = 1000;
  const Number gb_s =
      smaller(static_cast<double>(round_bytes) / kLongestRequestNs, gpu.device.pin_rate_gb_s());
  const std::size_t part_bytes = gpu.between_turns(footprint, gb_s, 64 * round_bytes);
  const auto tiles_each = static_cast<unsigned>(part_bytes / round_bytes);
  const auto reading = [&, launches = std::make_shared<std::size_t>(0)](unsigned tiles) -> Work {
    return [=, &gpu](cudaStream_t on) {
      StreamBuffers part = buffers;
      part.source += (*launches)++ % (footprint / part_bytes) * (part_bytes / kAccessBytes);
      launch(kernel, {on, blocks, shape.threads}, part, tiles, 0, gpu.results<unsigned>());
    };
  };
  const auto lead = static_cast<unsigned>(tiles_each * gpu.share_to_turn_l2_over(part_bytes));
  return {as_rate(steady_state_timer(gpu, reading(lead), reading(tiles_each)),
                  static_cast<double>(round_bytes * tiles_each))};
}

}  // namespace

template <>
Plan plan_of<occupancy::kInFlight>(const Target& target) {
  require_beyond_l2(target, target.workspace_bytes);
  Plan plan;
  for (const unsigned unroll : {1U, 2U, 4U}) {
    for (const unsigned warps : {1U, 2U, 4U, 8U, 12U, 16U, 24U, 32U, 48U, 64U}) {
      if (warps * kWarpLanes > target.max_threads_per_sm) continue;
      const unsigned blocks = warps > 32 ? 2 : 1;
      const StreamShape shape{warps / blocks * kWarpLanes, unroll, blocks};
      // Few warps are slow, and need less to outlast the launch. A small L2 must not shorten that.
      const std::size_t wanted =
          (warps * unroll < 8 ? 4 : 16) * std::max(target.cached_bytes, 32 * kMiB);
      const std::size_t footprint = std::min(wanted, target.workspace_bytes) / kMiB * kMiB;
      plan.add({kWarps(warps), occupancy::kBytesPerThread(unroll * sizeof(Words)),
                occupancy::kBytesInFlight(blocks * shape.tile_bytes()), kFootprint(footprint)},
               [=](Gpu& gpu) { return prepare(gpu, footprint, shape); });
    }
  }
  return plan;
}

}  // namespace warpgauge
