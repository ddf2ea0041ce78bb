#include "model/occupancy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "model/constants.hpp"

namespace warpgauge {
namespace {

// How an SM hands out its resources, which no query tells. The tests hold these against the
// toolkit's calculator for each architecture.
constexpr double kRegisterUnit = 256;  // of a warp
constexpr double kRegisterFiles = 4;   // a warp's registers lie in one
constexpr double kSharedUnit = 128;
constexpr double kSharedUnitBeforeAmpere = 256;

double round_up(double amount, double unit) { return std::ceil(amount / unit) * unit; }

}  // namespace

Occupancy occupancy_of(const Profile& profile, const Workload& work) {
  const Constants gpu(profile);
  const double lanes = gpu.device("warp_size");
  const double warps = std::ceil(work.threads / lanes);
  const double most_warps = gpu.device("max_threads_per_sm") / lanes;

  const double warps_in_file = std::floor(gpu.device("registers_per_sm") / kRegisterFiles /
                                          round_up(work.registers * lanes, kRegisterUnit));

  const double most_shared = gpu.device("max_shared_bytes_per_block");
  const double reserved = gpu.device("shared_bytes_per_sm") - most_shared;
  const bool is_old = text_of(member(profile.device, "compute_capability")).starts_with("7.");
  const double shared =
      round_up(work.shared_bytes + reserved, is_old ? kSharedUnitBeforeAmpere : kSharedUnit);

  // Of equal limits the first is named: it is the one that a leaner kernel would not lift.
  using Limit = std::pair<const char*, double>;
  const auto [limiter, blocks] = std::ranges::min(
      std::to_array<Limit>(
          {{"warps", std::floor(most_warps / warps)},
           {"blocks", gpu.device("max_blocks_per_sm")},
           {"registers", std::floor(warps_in_file * kRegisterFiles / warps)},
           {"shared_memory", shared > 0 ? std::floor(gpu.device("shared_bytes_per_sm") / shared)
                                        : std::numeric_limits<double>::infinity()}}),
      {}, &Limit::second);
  if (work.shared_bytes > most_shared) {
    throw InputError(fmt::format("a block may have {} bytes of shared memory on this GPU, not {}",
                                 most_shared, work.shared_bytes));
  }
  if (blocks < 1) {
    throw InputError(fmt::format("a block of {} threads with {} registers each does not fit an SM",
                                 work.threads, work.registers));
  }
  if (blocks * warps > std::numeric_limits<int>::max())
    throw InputError("the profile's limits are those of no GPU");
  return {static_cast<int>(blocks), static_cast<int>(blocks * warps), blocks * warps / most_warps,
          limiter};
}

}  // namespace warpgauge
