// DRAM bandwidth on random data. The peak is the largest footprint, not the best one: smaller ones
// are flattered by L2. cudaMemcpy runs on the same buffers, for comparison.
#include <bit>
#include <cmath>

#include "harness/launch.cuh"
#include "harness/plan.hpp"
#include "memory/bandwidth_plan.cuh"

namespace warpgauge {
namespace {

// Both halves of a copy are a whole number of the largest tile.
constexpr std::size_t kFootprintStep = kMiB;
constexpr std::size_t kShortestRunBytes = kGiB;

// A block for each tile: the blocks in flight then lie side by side in memory, and no SM is left
// with a tail. Passes repeat along the grid's second axis, so that L2 has turned over between them.
template <Op Operation, unsigned Unroll>
__global__ void __launch_bounds__(kMaxBlockThreads)
    stream_dram(StreamBuffers buffers, unsigned* sink) {
  consume(move_global_tile<Operation, Unroll>(buffers, blockIdx.x), sink);
}

Sampler dram_stream(const Gpu& gpu, Op op, const StreamBuffers& buffers, const StreamShape& shape) {
  const auto kernel = pick_kernel(op, shape.unroll, [](auto operation, auto unroll) {
    return &stream_dram<decltype(operation)::value, decltype(unroll)::value>;
  });
  prefer_l1(kernel);
  const dim3 grid(
      buffers.bytes / shape.tile_bytes(),
      std::max<std::size_t>(1, gpu.dram_pass_bytes(2 * kShortestRunBytes) / 2 / buffers.bytes));
  const auto over = [&](dim3 blocks) -> Work {
    return [=, &gpu](cudaStream_t on) {
      launch(kernel, {on, blocks, shape.threads}, buffers, gpu.results<unsigned>());
    };
  };
  const auto part_of = [&](unsigned count, std::size_t bytes) {
    return static_cast<unsigned>(std::ceil(count * gpu.share_to_turn_l2_over(bytes)));
  };
  const dim3 lead(part_of(grid.x, buffers.bytes), part_of(grid.y, buffers.bytes * grid.y));
  return as_rate(steady_state_timer(gpu, over(lead), over(grid)),
                 bytes_moved(op, buffers.bytes) * grid.y);
}

StreamShape tune(const Gpu& gpu, Op op, std::size_t footprint, const Scout& scout) {
  const auto buffers = StreamBuffers::prepare(gpu, op, footprint);
  const Scout labelled = [&](const Fields& shape, const Sampler& sample) {
    return scout(merged(shape, {kFootprint(footprint)}), sample);
  };
  return fastest_shape(
      labelled, stream_shapes({128, 256, 512, 1024}, 0),
      [&](const StreamShape& shape) { return dram_stream(gpu, op, buffers, shape); });
}

Trial prepare_memcpy(const Gpu& gpu, std::size_t footprint) {
  const auto buffers = StreamBuffers::prepare(gpu, Op::copy, footprint);
  const Work work = [buffers](cudaStream_t on) {
    check(cudaMemcpyAsync(buffers.destination, buffers.source, buffers.bytes,
                          cudaMemcpyDeviceToDevice, on),
          "copy on the device");
  };
  return {as_rate(steady_state_timer(gpu, work), static_cast<double>(footprint)),
          {},
          buffers.verifier(gpu, Op::copy)};
}

}  // namespace

template <>
Plan plan_of<memory::kDramStreams>(const Target& target) {
  const std::size_t largest =
      target.dram_pass_bytes(target.workspace_bytes) / kFootprintStep * kFootprintStep;
  require_beyond_l2(target, largest);
  const std::size_t tuning_footprint =
      std::min(largest, target.by_effort(kGiB, 2 * kGiB, 8 * kGiB));
  const std::array<Shared<StreamShape>, kOps.size()> shapes;
  const StreamSetup setup = [=](const Gpu& gpu, Op op, std::size_t footprint, bool,
                                const Scout& scout) {
    const StreamShape shape = shapes.at(static_cast<std::size_t>(op)).get([&] {
      return tune(gpu, op, tuning_footprint, scout);
    });
    const auto buffers = StreamBuffers::prepare(gpu, op, footprint);
    return Trial{dram_stream(gpu, op, buffers, shape), shape.fields(), buffers.verifier(gpu, op)};
  };

  Plan plan;
  for (const Op op : kOps) plan.cases.push_back(stream_case(setup, op, largest, true));
  plan.add({memory::kOp("memcpy"), kFootprint(largest), memory::kRole("peak")},
           [largest](Gpu& gpu) { return prepare_memcpy(gpu, largest); });
  const double per_doubling = target.by_effort(0.5, 1.0, 3.0);
  for (const Op op : kOps) {
    for (const std::size_t footprint : geometric_sizes(std::bit_ceil(target.l2_bytes + 1),
                                                       largest - 1, per_doubling, kFootprintStep)) {
      plan.cases.push_back(stream_case(setup, op, footprint, false));
    }
  }
  return plan;
}

}  // namespace warpgauge
