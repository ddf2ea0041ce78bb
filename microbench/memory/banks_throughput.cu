// The cycles that shared memory spends on each request when a full block keeps it busy. Unlike
// latency this has no fixed part, so it gives the conflict degree directly. One-byte loads are
// included because aligned 4-byte ones cannot tell 32 banks of 4 bytes from 64 of 2.
#include "harness/access.cuh"
#include "harness/registry.hpp"
#include "memory/banks.cuh"

namespace warpgauge {
namespace {

template <int Width, bool Store>
__global__ void __launch_bounds__(kMaxBlockThreads)
    bank_flood(unsigned stride, Rounds rounds, LoopTiming* timings) {
  const unsigned address = shared_base() + (threadIdx.x % kWarpLanes * stride * Width);
  const Words data{address, stride, threadIdx.x, ~address};
  unsigned digest = 0;
  const LoopTiming timing = time_block<kBankAccessesPerIteration>(rounds, [&](unsigned) {
    if constexpr (Store) {
      store_shared<Width>(address, data);
    } else {
      digest += load_shared<Width>(address).x;
    }
  });
  report(timing, digest, timings);
}

}  // namespace

Plan probes::banks_throughput(Gpu& gpu) {
  return bank_sweep(gpu,
                    {{"load", 1, bank_flood<1, false>},
                     {"load", 4, bank_flood<4, false>},
                     {"load", 8, bank_flood<8, false>},
                     {"load", 16, bank_flood<16, false>},
                     {"store", 4, bank_flood<4, true>},
                     {"store", 8, bank_flood<8, true>},
                     {"store", 16, bank_flood<16, true>}},
                    kMaxBlockThreads / kWarpLanes, {1, 2, 12});
}

}  // namespace warpgauge
