#include <algorithm>

#include "base/text.hpp"
#include "harness/launch.cuh"
#include "harness/node.hpp"
#include "harness/pattern.hpp"
#include "harness/require.hpp"
#include "harness/sweep.hpp"
#include "link/transfer.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kCopyThreads = 512;
constexpr unsigned kCopyUnroll = 4;

// A copy of an odd number of 8-byte words ends with a narrow one.
__global__ void copy_words(const uint4* source, uint4* destination, std::size_t bytes) {
  const std::size_t count = bytes / sizeof(uint4);
  const std::size_t step = std::size_t{gridDim.x} * blockDim.x;
  const std::size_t thread = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  for (std::size_t first = thread; first < count; first += kCopyUnroll * step) {
    uint4 held[kCopyUnroll];
#pragma unroll
    for (unsigned i = 0; i < kCopyUnroll; ++i) {
      if (first + (i * step) < count) held[i] = source[first + (i * step)];
    }
#pragma unroll
    for (unsigned i = 0; i < kCopyUnroll; ++i) {
      if (first + (i * step) < count) destination[first + (i * step)] = held[i];
    }
  }
  if (thread == 0 && bytes % sizeof(uint4) != 0) {
    *reinterpret_cast<uint2*>(destination + count) =
        *reinterpret_cast<const uint2*>(source + count);
  }
}

void enqueue_copy(const Gpu& gpu, const Region& source, const Region& destination, Mover mover,
                  cudaStream_t on) {
  if (mover != Mover::kernel) {
    check(cudaMemcpyAsync(destination.data, source.data, source.bytes, cudaMemcpyDefault, on),
          "copy");
    return;
  }
  // At most one block per SM, which leaves room for the other direction's kernel.
  const std::size_t blocks =
      std::min<std::size_t>(gpu.sm_count, (source.bytes / sizeof(uint4) / kCopyThreads) + 1);
  launch(copy_words, {on, static_cast<unsigned>(blocks), kCopyThreads},
         reinterpret_cast<const uint4*>(source.data), reinterpret_cast<uint4*>(destination.data),
         source.bytes);
}

// Lines that the CPU has just written or read stay in its caches, and slow the next few copies by
// up to a fifth. So the GPU writes the source of a copy that is long enough to give a rate.
void fill_source(const Gpu& gpu, const Region& far, const Region& scratch, Mover mover,
                 std::uint64_t seed) {
  if (far.device != kHost || mover == Mover::staged || far.bytes < 64 * kMiB)
    return fill_pattern(far, seed);
  fill_pattern(scratch, seed);
  enqueue_copy(gpu, scratch, far, Mover::engine, gpu.stream());
  gpu.clear(scratch.data, scratch.bytes);
  gpu.synchronize();
}

Trial prepare_copies(Gpu& gpu, const Link& link, Flow flow, Mover mover, std::size_t bytes) {
  // Small copies go in batches, beside which the timer's own cost is small.
  const auto count = static_cast<unsigned>(std::clamp<std::size_t>(8 * kMiB / bytes, 1, 32));
  const Region far = link.far_end(gpu);
  const bool is_encrypted = far.device == kHost && gpu.device.encrypts_copies();
  if (is_encrypted && flow == Flow::duplex) require_queued_copies(gpu.device);
  const std::size_t outbound_at = flow == Flow::duplex ? bytes : 0;
  std::vector<Transfer> transfers;
  if (flow != Flow::outbound) {
    transfers.push_back(prepare_transfer(gpu, far.first(bytes), gpu.workspace().first(bytes), mover,
                                         count, "a copy from " + link.name));
  }
  if (flow != Flow::inbound) {
    transfers.push_back(prepare_transfer(gpu, gpu.workspace().part(outbound_at, bytes),
                                         far.part(outbound_at, bytes), mover, count,
                                         "a copy to " + link.name));
  }
  const auto lanes = collect(transfers, &Transfer::work);
  // No gate holds a copy that blocks the host.
  return {mover == Mover::staged || is_encrypted ? host_timer(gpu, lanes.front(), count)
                                                 : gated_timer(gpu, lanes, count),
          {},
          [transfers] {
            for (const Transfer& transfer : transfers) transfer.verify();
          },
          mover == Mover::kernel};
}

// A kernel's copy must fit between another process's turns.
std::size_t largest_copy(const Target& target, Mover mover) {
  const std::size_t bytes = target.link_buffer_bytes();
  return mover == Mover::kernel ? target.link_copy_bytes(bytes) : bytes;
}

}  // namespace

void load_copy_kernel() { attributes_of(copy_words); }

Work copies(const Gpu& gpu, const Region& source, const Region& destination, Mover mover,
            unsigned count) {
  return [=, &gpu](cudaStream_t on) {
    for (unsigned i = 0; i < count; ++i) enqueue_copy(gpu, source, destination, mover, on);
  };
}

Transfer prepare_transfer(const Gpu& gpu, const Region& source, const Region& destination,
                          Mover mover, unsigned count, const std::string& name) {
  const std::uint64_t seed = fresh_seed();
  fill_source(gpu, source, destination, mover, seed);
  return {copies(gpu, source, destination, mover, count),
          [=, what = name + " on GPU " + std::to_string(gpu.index)] {
            verify_pattern(destination, seed, what);
          }};
}

Case copy_case(const Link& link, Flow flow, Mover mover, std::size_t bytes) {
  const Option one_way = flow == Flow::inbound ? link.inbound : link.outbound;
  return {{flow == Flow::duplex ? link::kDirection("duplex") : one_way,
           mover == Mover::kernel ? link::kBy("kernel") : link::kBy("engine"), link::kBytes(bytes)},
          [=](Gpu& gpu) { return prepare_copies(gpu, link, flow, mover, bytes); },
          kHostTolerance};
}

std::vector<Case> copy_sweep(const Target& target, const Link& link, Mover mover,
                             double sizes_per_doubling) {
  constexpr std::size_t kWord = 8;
  const std::size_t largest = largest_copy(target, mover);
  auto sizes = geometric_sizes(kWord, largest / 4, sizes_per_doubling, kWord);
  sizes.push_back(largest);
  std::ranges::reverse(sizes);
  std::vector<Case> cases;
  for (const std::size_t bytes : sizes) {
    for (const Flow flow : {Flow::inbound, Flow::outbound})
      cases.push_back(copy_case(link, flow, mover, bytes));
  }
  return cases;
}

std::vector<Case> engine_and_kernel_copies(const Target& target, const Link& link,
                                           double sizes_per_doubling) {
  std::vector<Case> cases;
  for (const Mover mover : {Mover::engine, Mover::kernel}) {
    const auto sweep = copy_sweep(target, link, mover, sizes_per_doubling);
    cases.insert(cases.end(), sweep.begin(), sweep.end());
    cases.push_back(copy_case(link, Flow::duplex, mover, largest_copy(target, mover) / 2));
  }
  return cases;
}

}  // namespace warpgauge
