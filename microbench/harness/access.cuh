// Loads and stores of an exact width and cache policy, which the compiler may not merge or drop.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace warpgauge {

// What an access carries. Narrow ones use the first word.
using Words = uint4;

__device__ inline unsigned fold(Words words) { return words.x ^ words.y ^ words.z ^ words.w; }

// Keeps the loads behind `digest` alive at no cost: the store all but never happens.
__device__ inline void consume(unsigned digest, unsigned* sink) {
  if (digest == 0x9e3779b9U) *sink = digest;
}

// The nearest cache that may serve a load. Relaxed loads at block and at GPU scope assemble to the
// same instructions as .ca and .cg loads, but ptxas hoists those out of a loop, volatile asm or
// not.
enum class Cache {
  l1,
  l2,
};

// PTX takes its modifiers as literal text, so the widths are spelt once here for all spaces.
// clang-format off
#define WARPGAUGE_LOAD(instruction, address)                                                       \
  if constexpr (Width == 1) asm volatile(instruction ".u8 %0, [%1];" : "=r"(words.x) : address);   \
  if constexpr (Width == 2) asm volatile(instruction ".u16 %0, [%1];" : "=r"(words.x) : address);  \
  if constexpr (Width == 4) asm volatile(instruction ".u32 %0, [%1];" : "=r"(words.x) : address);  \
  if constexpr (Width == 8)                                                                        \
    asm volatile(instruction ".v2.u32 {%0, %1}, [%2];" : "=r"(words.x), "=r"(words.y) : address);  \
  if constexpr (Width == 16)                                                                       \
    asm volatile(instruction ".v4.u32 {%0, %1, %2, %3}, [%4];"                                     \
                 : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w) : address)
// clang-format on

template <int Width, Cache Policy>
__device__ Words load_global(const void* address) {
  Words words{};
  if constexpr (Policy == Cache::l1) {
    WARPGAUGE_LOAD("ld.relaxed.cta.global", "l"(address));
  } else {
    WARPGAUGE_LOAD("ld.relaxed.gpu.global", "l"(address));
  }
  return words;
}

template <int Width>
__device__ Words load_shared(unsigned address) {
  Words words{};
  WARPGAUGE_LOAD("ld.volatile.shared", "r"(address));
  return words;
}

#undef WARPGAUGE_LOAD

// One hop of a pointer chase.
enum class Hop {
  cached,  // through L1
  past_l1,
  uncached,   // to wherever the memory lives, if that is another processor
  read_only,  // as a const __restrict__ load
};

template <Hop Kind>
__device__ std::uint64_t follow(std::uint64_t node) {
  if constexpr (Kind == Hop::cached) asm volatile("ld.global.ca.u64 %0, [%0];" : "+l"(node));
  if constexpr (Kind == Hop::past_l1) asm volatile("ld.global.cg.u64 %0, [%0];" : "+l"(node));
  if constexpr (Kind == Hop::uncached)
    asm volatile("ld.volatile.global.u64 %0, [%0];" : "+l"(node));
  if constexpr (Kind == Hop::read_only) asm volatile("ld.global.nc.u64 %0, [%0];" : "+l"(node));
  return node;
}

// clang-format off
#define WARPGAUGE_STORE(instruction, address)                                                       \
  if constexpr (Width == 1) asm volatile(instruction ".u8 [%0], %1;" ::address, "r"(words.x));      \
  if constexpr (Width == 2) asm volatile(instruction ".u16 [%0], %1;" ::address, "r"(words.x));     \
  if constexpr (Width == 4) asm volatile(instruction ".u32 [%0], %1;" ::address, "r"(words.x));     \
  if constexpr (Width == 8)                                                                         \
    asm volatile(instruction ".v2.u32 [%0], {%1, %2};" ::address, "r"(words.x), "r"(words.y));      \
  if constexpr (Width == 16)                                                                        \
    asm volatile(instruction ".v4.u32 [%0], {%1, %2, %3, %4};"                                      \
                 ::address, "r"(words.x), "r"(words.y), "r"(words.z), "r"(words.w))
// clang-format on

template <int Width = 16>
__device__ void store_global(void* address, Words words) {
  WARPGAUGE_STORE("st.global", "l"(address));
}

template <int Width>
__device__ void store_shared(unsigned address, Words words) {
  WARPGAUGE_STORE("st.volatile.shared", "r"(address));
}

#undef WARPGAUGE_STORE

// The address of the launch's dynamic shared memory, for load_shared and store_shared.
__device__ inline unsigned shared_base() {
  extern __shared__ Words dynamic_shared[];
  return static_cast<unsigned>(__cvta_generic_to_shared(dynamic_shared));
}

}  // namespace warpgauge
