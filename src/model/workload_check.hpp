// Refuses what describes no work, as a negative count or a width of three bytes.
#pragma once

#include <warpgauge/workload.hpp>

#include "base/refuse.hpp"

namespace warpgauge {

inline constexpr std::size_t kMostKernelsInStep = 10'000;

void check_workload(const Workload& work);

// Its own members, and that it may have so many kernels.
void check_step(const Step& step, std::size_t kernels);

// What `work` gives. Its InputError comes back naming the item of a list, as "kernel 2".
auto in_item(const char* noun, std::size_t place, const auto& work) {
  try {
    return work();
  } catch (const InputError& error) {
    refuse("{} {}: {}", noun, place + 1, error.what());
  }
}

}  // namespace warpgauge
