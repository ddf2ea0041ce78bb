#include <algorithm>
#include <future>
#include <random>
#include <vector>

#include "harness/case.hpp"
#include "harness/launch.cuh"
#include "harness/pattern.hpp"

namespace warpgauge {
namespace {

__device__ unsigned long long wrong_words;

__device__ std::size_t first_word() { return (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x; }
__device__ std::size_t word_step() { return std::size_t{gridDim.x} * blockDim.x; }

__global__ void fill_words(std::uint64_t* words, std::size_t count, std::uint64_t seed) {
  for (std::size_t i = first_word(); i < count; i += word_step()) words[i] = pattern_word(seed, i);
}

__global__ void count_wrong_words(const std::uint64_t* words, std::size_t count,
                                  std::uint64_t seed) {
  unsigned long long wrong = 0;
  for (std::size_t i = first_word(); i < count; i += word_step())
    wrong += words[i] != pattern_word(seed, i) ? 1 : 0;
  if (wrong != 0) atomicAdd(&wrong_words, wrong);
}

LaunchOn covering(std::size_t words) {
  constexpr unsigned kBlockThreads = 256;
  return {nullptr, static_cast<unsigned>(std::min<std::size_t>((words / kBlockThreads) + 1, 8192)),
          kBlockThreads};
}

std::uint64_t* words_of(const Region& region) {
  return reinterpret_cast<std::uint64_t*>(region.data);
}
std::size_t word_count(const Region& region) { return region.bytes / sizeof(std::uint64_t); }

// One CPU takes ten times as long over a buffer as the link does.
template <class Part>
std::size_t sum_over_parts(std::size_t words, Part part) {
  const std::size_t parts = std::clamp<std::size_t>(words >> 20U, 1, 8);
  std::vector<std::future<std::size_t>> others;
  for (std::size_t i = 1; i < parts; ++i)
    others.push_back(
        std::async(std::launch::async, part, words * i / parts, words * (i + 1) / parts));
  std::size_t sum = part(0, words / parts);
  for (auto& other : others) sum += other.get();
  return sum;
}

unsigned long long count_wrong(const Region& region, std::uint64_t seed) {
  const std::uint64_t* words = words_of(region);
  const std::size_t count = word_count(region);
  if (region.device == kHost) {
    return sum_over_parts(count, [=](std::size_t first, std::size_t end) {
      std::size_t found = 0;
      for (std::size_t i = first; i < end; ++i) found += words[i] != pattern_word(seed, i) ? 1 : 0;
      return found;
    });
  }
  unsigned long long wrong = 0;
  const DeviceScope scope(region.device);
  check(cudaMemcpyToSymbol(wrong_words, &wrong, sizeof wrong), "verify a copy");
  launch(count_wrong_words, covering(count), words, count, seed);
  check(cudaMemcpyFromSymbol(&wrong, wrong_words, sizeof wrong), "verify a copy");
  return wrong;
}

}  // namespace

std::uint64_t fresh_seed() {
  static std::uint64_t issued = std::random_device{}();
  return mix_bits(++issued);
}

void fill_pattern(const Region& region, std::uint64_t seed) {
  std::uint64_t* words = words_of(region);
  const std::size_t count = word_count(region);
  if (region.device == kHost) {
    sum_over_parts(count, [=](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i) words[i] = pattern_word(seed, i);
      return std::size_t{0};
    });
    return;
  }
  const DeviceScope scope(region.device);
  launch(fill_words, covering(count), words, count, seed);
  check(cudaDeviceSynchronize(), "fill a buffer");
}

void verify_pattern(const Region& region, std::uint64_t seed, const std::string& what) {
  if (const auto wrong = count_wrong(region, seed); wrong != 0) {
    throw CorruptCopy(what + " left " + std::to_string(wrong) + " of " +
                      std::to_string(word_count(region)) + " 8-byte words wrong");
  }
}

}  // namespace warpgauge
