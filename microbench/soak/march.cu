#include <algorithm>
#include <sstream>

#include "harness/launch.cuh"
#include "harness/pattern.hpp"
#include "harness/require.hpp"
#include "soak/march.hpp"
#include "soak/wrong_bits.cuh"

namespace warpgauge {
namespace {

constexpr unsigned kMarchThreads = 256;
constexpr unsigned kPairsPerThread = 4;
constexpr std::size_t kBlockBytes = sizeof(ulonglong2) * kPairsPerThread * kMarchThreads;

__device__ std::uint64_t word_at(const WordPattern& pattern, std::uint64_t address) {
  return (pattern_word(pattern.seed, address / 8) & pattern.random) ^ pattern.flipped;
}

__device__ std::size_t pair_index(unsigned turn) {
  return (((std::size_t{blockIdx.x} * kPairsPerThread) + turn) * kMarchThreads) + threadIdx.x;
}

// Two kernels, since one that checks and rewrites each word moves only half as much on Hopper.
__global__ void check_marched(const ulonglong2* pairs, WordPattern held, WrongBits* wrong) {
  ulonglong2 found[kPairsPerThread];
#pragma unroll
  for (unsigned turn = 0; turn < kPairsPerThread; ++turn)
    found[turn] = __ldcg(pairs + pair_index(turn));
#pragma unroll
  for (unsigned turn = 0; turn < kPairsPerThread; ++turn) {
    const auto address = reinterpret_cast<std::uint64_t>(pairs + pair_index(turn));
    wrong->note(found[turn].x ^ word_at(held, address), address);
    wrong->note(found[turn].y ^ word_at(held, address + 8), address + 8);
  }
}

__global__ void write_marched(ulonglong2* pairs, WordPattern next) {
#pragma unroll
  for (unsigned turn = 0; turn < kPairsPerThread; ++turn) {
    ulonglong2* pair = pairs + pair_index(turn);
    const auto address = reinterpret_cast<std::uint64_t>(pair);
    *pair = {word_at(next, address), word_at(next, address + 8)};
  }
}

template <class Kernel, class... Args>
void launch_over(const Gpu& gpu, const Region& piece, Kernel kernel, Args... args) {
  launch(kernel, {gpu.stream(), static_cast<unsigned>(piece.bytes / kBlockBytes), kMarchThreads},
         reinterpret_cast<ulonglong2*>(piece.data), args...);
}

// All but what the driver needs to load a kernel.
std::vector<Buffer> take_free_memory(const Gpu& gpu) {
  constexpr std::size_t kLeftFree = 128 * kMiB;
  constexpr unsigned kMostBuffers = 32;
  std::vector<Buffer> taken;
  if (gpu.shares_memory() || gpu.others.is_present() || gpu.memory_limit != 0) return taken;
  for (std::size_t free = Gpu::free_memory(); free > 2 * kLeftFree && taken.size() < kMostBuffers;
       free = Gpu::free_memory())
    taken.push_back(Buffer::on_device(gpu.index, free - kLeftFree));
  return taken;
}

// Of one length, so that none is too short to time.
void cut_into_pieces(const Region& region, std::size_t most_bytes, std::vector<Region>& pieces) {
  const std::size_t blocks = region.bytes / kBlockBytes;
  const std::size_t count = (region.bytes / most_bytes) + 1;
  for (std::size_t i = 0; i < count && blocks > 0; ++i) {
    const std::size_t first = blocks * i / count;
    pieces.push_back(
        region.part(first * kBlockBytes, ((blocks * (i + 1) / count) - first) * kBlockBytes));
  }
}

}  // namespace

WordPattern fresh_random_pattern() { return {.random = ~std::uint64_t{0}, .seed = fresh_seed()}; }

March::March(const Gpu& gpu, std::size_t offset, WordPattern first)
    : gpu_(gpu), spare_(take_free_memory(gpu)), held_(first), next_(first) {
  const std::size_t own_bytes = gpu.workspace_bytes - std::min(offset, gpu.workspace_bytes);
  const auto piece_bytes = static_cast<std::size_t>(
      std::clamp(1e6 * gpu.device.pin_rate_gb_s().value_or(0), 1.0 * 128 * kMiB, 1.0 * 8 * kGiB));
  cut_into_pieces(gpu.workspace().part(offset, own_bytes), piece_bytes, pieces_);
  for (const Buffer& buffer : spare_) cut_into_pieces(buffer.region(), piece_bytes, pieces_);
  require_beyond_l2(gpu, bytes());
  for (const Region& piece : pieces_) launch_over(gpu, piece, write_marched, first);
}

std::size_t March::bytes() const {
  std::size_t sum = 0;
  for (const Region& piece : pieces_) sum += piece.bytes;
  return sum;
}

Reading March::step(WordPattern next, const std::string& when) {
  if (is_between_passes()) held_ = std::exchange(next_, next);
  const Region& piece = pieces_[place_];
  place_ = (place_ + 1) % pieces_.size();
  WrongBits* found = WrongBits::cleared_on(gpu_);
  check(cudaEventRecord(start_.get(), gpu_.stream()), "record an event");
  launch_over(gpu_, piece, check_marched, held_, found);
  launch_over(gpu_, piece, write_marched, next_);
  check(cudaEventRecord(end_.get(), gpu_.stream()), "record an event");
  if (const WrongBits wrong = WrongBits::fetched_from(gpu_); wrong.words > 0) {
    std::ostringstream text;
    text << "memory gave " << wrong.words << " wrong 8-byte word(s) " << when << std::hex
         << ", in bits 0x" << wrong.bits << ", the last at address 0x" << wrong.last_place;
    throw CorruptCopy(text.str());
  }
  const double seconds = seconds_between(start_, end_);
  return {2e-9 * static_cast<double>(piece.bytes) / seconds, 0, seconds};
}

}  // namespace warpgauge
