// What follows from how the hardware is built: link rates and occupancy.
#pragma once

#include <warpgauge/workload.hpp>

#include <array>
#include <cstddef>

#include "hardware/device.hpp"

namespace warpgauge {

// One direction of a PCIe link, after line coding and before packet headers. Nothing for a
// generation that is not known.
inline Number pcie_gb_s(Number generation, Number lanes) {
  constexpr double kCoding = 128.0 / 130;
  constexpr std::array kLane{0.25, 0.5, kCoding, 2 * kCoding, 4 * kCoding, 8.0, 16.0};
  const bool is_known = generation >= 1 && generation <= kLane.size();
  return is_known ? lanes * kLane.at(static_cast<std::size_t>(*generation) - 1) : Number();
}

// Throws InputError for a block that cannot be launched, and MeasureError where a limit is absent.
Occupancy occupancy_of(const Device& gpu, const Workload& work);

}  // namespace warpgauge
