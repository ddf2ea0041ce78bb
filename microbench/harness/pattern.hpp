// Random-looking data that can be checked anywhere, with no reference copy.
#pragma once

#include <cstdint>
#include <string>

#include "base/hash.hpp"
#include "harness/buffers.hpp"

namespace warpgauge {

// One multiplication, so that neither a CPU nor a write kernel is held back by it.
WARPGAUGE_HOST_DEVICE constexpr std::uint64_t pattern_word(std::uint64_t seed, std::size_t index) {
  const std::uint64_t word = (seed + index) * 0x9e3779b97f4a7c15U;
  return word ^ (word >> 32U);
}

// Never the same twice, so what an earlier case left in memory cannot pass for a copy.
std::uint64_t fresh_seed();

// Both are done by the region's owner (the CPU, or that GPU) and wait until they end. A region is a
// whole number of 8-byte words.
void fill_pattern(const Region& region, std::uint64_t seed);

// Throws CorruptCopy, naming `what`.
void verify_pattern(const Region& region, std::uint64_t seed, const std::string& what);

}  // namespace warpgauge
