// Tensor products on every SM, of which every sum is checked.
#pragma once

#include <functional>
#include <string>

#include "harness/case.hpp"
#include "harness/gpu.hpp"

namespace warpgauge {

// Each step takes words for when it ran, and throws CorruptCopy.
struct Products {
  using Step = std::function<Reading(const std::string& when)>;

  Step random;  // about 6 ms, which must give the same bits on every SM and every time
  Step exact;   // a moment on small integers, which must give the host's result
  Fields instruction;
  std::size_t bytes;  // that they take from the start of the workspace
};

Products prepare_products(const Gpu& gpu);

}  // namespace warpgauge
