// What lies below the usual hierarchy: the TLBs, the smaller caches, ways and carve-outs.
#include "report/plots.hpp"
#include "topics/caches.hpp"
#include "topics/paths.hpp"

namespace warpgauge {

void plot_caches(Plotter& plotter) {
  using namespace caches;
  using namespace paths;
  const Axis latency{"Load latency, cycles", "cycles"};

  plotter.curves(
      {"tlb",
       "TLB reach",
       {{"The first TLB covers {}, and a miss adds {}.", {&kTlbReach, &kTlbMiss}},
        {"The widest span adds {}.", {&kTranslationPenalty}}},
       "Each rise is the end of a TLB. Random accesses over a wider span pay for its misses."},
      {"Span of the addresses", "bytes", Scale::bytes},
      {"L2 latency, cycles", "cycles", Scale::zoomed},
      {{"dependent load", kSpans, {}, Keyed::ends, {&kTlbReach}}});
  plotter.curves(
      {"carveouts",
       "L1 against the shared-memory carve-out",
       {{"The two share {}, of which L1 keeps at least {}.", {&kUnifiedBytes, &kLeastL1Capacity}}},
       "Shared memory that a kernel asks for is taken from L1."},
      {"Shared memory per SM", "bytes", Scale::linear_bytes},
      {"L1's capacity", "bytes", Scale::linear_bytes}, {{"L1", kCarveoutCurve, {}, Keyed::ends}});
  plotter.curves(
      {"instruction-cache",
       "The instruction caches",
       {{"The near one holds {}.", {&kNearCodeCapacity}},
        {"The far one holds {}.", {&kFarCodeCapacity}}},
       "A loop that outgrows a step waits for its own code. Unroll no further than the first."},
      {"Size of the loop", "bytes", Scale::bytes}, {"Cycles per instruction", "cycles"},
      {{"one warp", kCodeCurve, {}, Keyed::none, {&kNearCodeCapacity, &kFarCodeCapacity}}});
  plotter.curves(
      {"constant-cache",
       "The constant cache",
       {{"It holds {}, and a miss takes {}.", {&kConstantCapacity, &kConstantMiss}}},
       "A table in constant memory that is larger than the step is read more slowly than "
       "from shared memory."},
      {"Footprint", "bytes", Scale::bytes}, latency,
      {{"indexed load", kConstantCurve, {}, Keyed::ends, {&kConstantCapacity}}});
  plotter.curves({"constant-addresses",
                  "Constant loads that diverge",
                  {{"Each further address in a warp adds {}.", {&kAddressPenalty}}},
                  "Constant memory suits values that all lanes read at once."},
                 {"Addresses in a warp", "addresses"}, latency,
                 {{"indexed load", kAddressCurve, {}, Keyed::ends}});
  plotter.curves({"ways",
                  "Associativity",
                  {{"L2 has {} ways.", {&kL2Ways}}, {"L1 has {}.", {&kL1Ways}}},
                  "With one line more than a set has ways, its lines evict one another."},
                 {"Lines of one set", "lines"}, latency,
                 {{"L1", kL1WayCurve, {}, Keyed::ends}, {"L2", kL2WayCurve, {}, Keyed::ends}});
  plotter.curves(
      {"persisting",
       "Persisting L2",
       {{"A window of up to {} persists.", {&kPersistingCapacity}}},
       "It outlasts any stream until it is larger than the part of L2 that is set aside."},
      {"Size of the window", "bytes", Scale::linear_bytes},
      {"Share that outlasts a flush", "ratio"},
      {{"persisting", kKeptCurve, {}, Keyed::none, {&kPersistingCapacity}}});
}

}  // namespace warpgauge
