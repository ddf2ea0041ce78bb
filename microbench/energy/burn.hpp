// One block on each of some SMs, whose warps each do one kind of work for a set time.
#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "harness/gpu.hpp"

namespace warpgauge {

enum class Role : std::uint8_t { none, fp32, fp64, shared, l1, l2, dram };

// Of each four warps of a block, which are one on each scheduler.
using Roles = std::array<Role, 8>;

// Fewer for L2, where it would not hold the lines of all.
Roles all_warps(const Target& gpu, Role role);

class Burn {
 public:
  // Throws Unmeasurable where there is too little memory for DRAM's part.
  Burn(const Gpu& gpu, const Roles& roles, unsigned sms);

  // What the warps read and multiply, for the caller to fill. It leaves the workspace's start free.
  static Region memory(const Gpu& gpu);

  void enqueue(cudaStream_t stream, std::int64_t cycles);

  // Each role's bytes or operations since the last call, once the GPU's stream has ended.
  [[nodiscard]] std::map<Role, double> take_work() const;

 private:
  const Gpu& gpu_;
  Roles roles_;
  unsigned sms_;
  unsigned dram_tiles_ = 1;  // of each warp, a power of two
  unsigned next_tile_ = 0;
};

}  // namespace warpgauge
