// What the probes of shapes share.
#pragma once

#include "harness/loop_timing.hpp"
#include "topics/tiles.hpp"

namespace warpgauge {

// Its samples are an SM's cycles for each operation, which does `work` FLOP or bytes.
inline Case tile_case(const Fields& shape, bool dependent, double work, Prepare prepare) {
  return {merged(shape, {tiles::kDependent(dependent), tiles::kWork(work)}), std::move(prepare),
          2 * kDeviceTolerance};
}

inline Reading median_cycles_each(const Gpu& gpu, unsigned blocks, double operations) {
  Reading reading = per_cycle(gpu, blocks, operations);
  reading.value = 1 / reading.value;
  return reading;
}

}  // namespace warpgauge
