#pragma once

#include <cstddef>
#include <cstdint>

#include "base/hash.hpp"

namespace warpgauge {

// A bijection on [0, count) that looks random: a bijection on the next power of two, repeated
// until it lands in range.
WARPGAUGE_HOST_DEVICE constexpr std::uint32_t shuffle(std::uint32_t index, std::uint32_t count,
                                                      unsigned bits) {
  const std::uint32_t mask = (std::uint32_t{1} << bits) - 1;
  do {
    for (int round = 0; round < 3; ++round) {
      index = ((index * 0x9e3779b1U) + 0x7f4a7c15U) & mask;
      index ^= index >> ((bits / 2) + 1);
    }
  } while (index >= count);
  return index;
}

// One cycle of pointers. Memory is cut into slots, which the cycle visits in random order. In each
// it walks a run of evenly spaced nodes, at a random aligned place in the slot. Any node's place
// follows from its number, so a GPU builds and warms the ring in parallel.
class Ring {
 public:
  constexpr Ring(std::size_t slots, std::uint32_t slot_bytes, std::uint32_t run_bytes,
                 std::uint32_t spacing_bytes)
      : slots_(static_cast<std::uint32_t>(slots)),
        slot_bytes_(slot_bytes),
        run_bytes_(run_bytes),
        spacing_bytes_(spacing_bytes) {
    while ((std::size_t{1} << slot_bits_) < slots) ++slot_bits_;
  }

  // One node in each 128-byte line, the largest line of any NVIDIA cache.
  static constexpr std::uint32_t kLineBytes = 128;
  static constexpr Ring of_lines(std::size_t footprint_bytes) {
    return {footprint_bytes / kLineBytes, kLineBytes, kLineBytes, kLineBytes};
  }

  [[nodiscard]] constexpr std::size_t bytes() const { return std::size_t{slots_} * slot_bytes_; }

  [[nodiscard]] WARPGAUGE_HOST_DEVICE constexpr std::uint32_t nodes() const {
    return slots_ * (run_bytes_ / spacing_bytes_);
  }

  // Node numbers wrap around.
  [[nodiscard]] WARPGAUGE_HOST_DEVICE constexpr std::size_t offset_of(std::uint32_t node) const {
    node %= nodes();
    const std::uint32_t per_run = run_bytes_ / spacing_bytes_;
    const std::uint32_t slot = shuffle(node / per_run, slots_, slot_bits_);
    const auto place = static_cast<std::uint32_t>(mix_bits(slot)) % (slot_bytes_ / run_bytes_);
    return (std::size_t{slot} * slot_bytes_) + (std::size_t{place} * run_bytes_) +
           (std::size_t{node % per_run} * spacing_bytes_);
  }

 private:
  std::uint32_t slots_;
  std::uint32_t slot_bytes_;
  std::uint32_t run_bytes_;
  std::uint32_t spacing_bytes_;
  unsigned slot_bits_ = 0;
};

}  // namespace warpgauge
