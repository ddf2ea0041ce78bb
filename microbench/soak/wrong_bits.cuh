// What a kernel that checks words has found. It stays on the GPU until the host asks.
#pragma once

#include "harness/gpu.hpp"

namespace warpgauge {

struct WrongBits {
  unsigned long long words;
  unsigned long long bits;        // that differed in any of them
  unsigned long long last_place;  // the highest, as the kernel counts places

  __device__ void note(std::uint64_t difference, std::uint64_t place) {
    if (difference == 0) return;
    atomicAdd(&words, 1);
    atomicOr(&bits, difference);
    atomicMax(&last_place, place);
  }

  // Beside a kernel's timings, which are in the probe's slot.
  static WrongBits* cleared_on(const Gpu& gpu) {
    auto* found = gpu.results<WrongBits>(Gpu::Slot::claims);
    gpu.clear(found, sizeof *found);
    return found;
  }
  static WrongBits fetched_from(const Gpu& gpu) {
    return gpu.fetch_results<WrongBits>(1, Gpu::Slot::claims).front();
  }
};

}  // namespace warpgauge
