// Shared-memory and L1 bytes per cycle on each SM, by conflict-free 16-byte accesses. A footprint
// is one SM's, and a tile may wrap around it, so a small one has as much in flight as a large one.
// L1 writes through: its write figure is what each SM can push to L2 while all do.
#include "harness/cycles.cuh"
#include "harness/plan.hpp"
#include "memory/bandwidth_plan.cuh"

namespace warpgauge {
namespace {

// A block's source and destination, by byte offset.
struct SharedSlice {
  unsigned source;
  unsigned destination;
  Words data;

  __device__ SharedSlice(const StreamBuffers& buffers, unsigned bytes, Op op)
      : source(shared_base()),
        destination(source + (op == Op::copy ? bytes : 0)),
        data(pattern_element(buffers.seed, threadIdx.x)) {
    for (unsigned at = threadIdx.x * sizeof(Words); at < bytes; at += blockDim.x * sizeof(Words))
      store_shared<16>(source + at, data);
  }
  [[nodiscard]] __device__ Words load(unsigned at) const { return load_shared<16>(source + at); }
  [[nodiscard]] __device__ Words make(unsigned /*at*/) const { return data; }
  __device__ void store(unsigned at, Words words) const {
    store_shared<16>(destination + at, words);
  }
};

struct L1Slice {
  unsigned first_element;
  const std::byte* source;
  std::byte* destination;
  std::uint64_t seed;

  __device__ L1Slice(const StreamBuffers& buffers, unsigned bytes, Op /*op*/)
      : first_element(blockIdx.x * (bytes / sizeof(Words))),
        source(reinterpret_cast<const std::byte*>(buffers.source + first_element)),
        destination(reinterpret_cast<std::byte*>(buffers.destination + first_element)),
        seed(buffers.seed) {}
  [[nodiscard]] __device__ Words load(unsigned at) const {
    return load_global<16, Cache::l1>(source + at);
  }
  [[nodiscard]] __device__ Words make(unsigned at) const {
    return pattern_element(seed, first_element + (at / sizeof(Words)));
  }
  __device__ void store(unsigned at, Words words) const { store_global(destination + at, words); }
};

// `bytes` is a power of two, and the rounds count tiles.
template <class Slice, Op Operation, unsigned Unroll>
__global__ void __launch_bounds__(kMaxBlockThreads)
    stream_on_sm(StreamBuffers buffers, unsigned bytes, Rounds rounds, LoopTiming* timings) {
  const Slice slice(buffers, bytes, Operation);
  const unsigned row_bytes = blockDim.x * sizeof(Words);
  unsigned offset = threadIdx.x * sizeof(Words);
  unsigned digest = 0;
  const LoopTiming timing = time_block<1>(rounds, [&](unsigned) {
    digest += move_tile<Operation, Unroll>(
        slice, [&](unsigned i) { return (offset + (i * row_bytes)) & (bytes - 1); });
    offset += Unroll * row_bytes;
  });
  report(timing, digest, timings);
}

template <class Slice>
Trial prepare(const Gpu& gpu, Op op, std::size_t footprint, bool /*peak*/, const Scout& scout) {
  constexpr bool kShared = std::is_same_v<Slice, SharedSlice>;
  auto buffers = StreamBuffers::prepare(gpu, op, footprint * gpu.sm_count);
  const auto moving = [&](std::size_t timed_bytes, const StreamShape& shape) -> Sampler {
    const auto kernel = pick_kernel(op, shape.unroll, [](auto operation, auto unroll) {
      return &stream_on_sm<Slice, decltype(operation)::value, decltype(unroll)::value>;
    });
    if (!kShared) prefer_l1(kernel);
    const auto tiles = [&](std::size_t bytes) {
      return static_cast<unsigned>(bytes / shape.tile_bytes());
    };
    const Rounds rounds{tiles(512 * kKiB), tiles(512 * kKiB), tiles(timed_bytes)};
    return [=, &gpu] {
      launch(kernel, {gpu.stream(), gpu.sm_count, shape.threads, kShared ? footprint : 0}, buffers,
             static_cast<unsigned>(buffer_bytes(op, footprint)), rounds, gpu.results<LoopTiming>());
      return per_cycle(gpu, gpu.sm_count, bytes_moved(op, timed_bytes));
    };
  };
  const auto shapes =
      kShared || op == Op::read ? on_sm_shapes() : on_sm_store_shapes(buffer_bytes(op, footprint));
  const auto best = fastest_shape(
      scout, shapes, [&](const StreamShape& shape) { return moving(2 * kMiB, shape); });
  // New data, or what the search wrote would pass for the winner's work.
  buffers = StreamBuffers::prepare(gpu, op, footprint * gpu.sm_count);
  return {moving(32 * kMiB, best), best.fields(), kShared ? nullptr : buffers.verifier(gpu, op)};
}

}  // namespace

template <>
Plan plan_of<memory::kSharedStreams>(const Target& /*target*/) {
  return sweep_then_peak({2 * kKiB, 8 * kKiB, 32 * kKiB}, prepare<SharedSlice>);
}

template <>
Plan plan_of<memory::kL1Streams>(const Target& /*target*/) {
  // Few lines spread unevenly over L2's slices, so a small footprint's stores are fast by chance.
  constexpr double kTie = 0.01;
  return sweep_then_peak({16 * kKiB, 32 * kKiB, 64 * kKiB, 128 * kKiB, 256 * kKiB},
                         prepare<L1Slice>, kTie);
}

}  // namespace warpgauge
