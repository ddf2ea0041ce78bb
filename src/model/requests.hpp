// What one warp's request costs at each level, for `access` and for a described kernel alike.
#pragma once

#include <warpgauge/workload.hpp>

#include "model/constants.hpp"

namespace warpgauge {

// A request to global memory. For lanes that go at random, each is a mean.
struct GlobalRequest {
  double useful_bytes = 0;  // that it asks for, each once
  double sectors = 0;
  double lines = 0;
  double l1_passes = 0;
  // With later requests side by side, which use the rest of a granule at either end.
  double fetched_bytes = 0;  // in whole fetches from DRAM
  double cached_bytes = 0;   // in whole lines
  bool has_holes = false;    // it leaves a part of some sector alone
  bool is_random = false;
  // DRAM is slower where the fetches lie apart. This is the stride of a load that has them so.
  double dram_stride_bytes = 0;
  double atomic_turns = 0;  // a sector's words go together, and lanes on one word take turns
};

// Places among which lanes go at random, `apart_bytes` from one to the next.
struct Scatter {
  double lanes;
  double width_bytes;
  double places;
  double apart_bytes;
};

// An access that has a pattern.
WarpAccess warp_access_of(const MemoryAccess& access, bool is_global);

// From one request to the next of its kind: its span and its least gap, in whole sectors.
std::uint64_t repeat_bytes(const WarpRequest& request, std::uint64_t sector_bytes);

GlobalRequest global_request(const Constants& gpu, const WarpRequest& request);
GlobalRequest global_request(const Constants& gpu, const Scatter& scatter);

// How many of `balls` the fullest of `bins` gets, on average.
double fullest_bin(double balls, double bins);

// The whole GPU's time for that many passes through the banks of L1 and shared memory.
double l1_us(const Constants& gpu, double passes);

// The whole GPU's time for that many bytes of such requests' sectors.
double l2_read_us(const Constants& gpu, const GlobalRequest& request, double bytes);
double l2_write_us(const Constants& gpu, const GlobalRequest& request, double bytes);

// As many bytes of long reads and writes take as long as `fetched` bytes of such requests.
struct DramBytes {
  double read = 0;
  double written = 0;
};
DramBytes dram_bytes(const Constants& gpu, const GlobalRequest& request, MemoryAccess::Kind kind,
                     double fetched);
double dram_us(const Constants& gpu, double read_bytes, double written_bytes);

}  // namespace warpgauge
