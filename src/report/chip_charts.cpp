#include "profile/models.hpp"
#include "report/plots.hpp"
#include "report/svg.hpp"
#include "topics/caches.hpp"
#include "topics/paths.hpp"
#include "topics/tiles.hpp"

namespace warpgauge {

std::vector<Plot> chip_charts_of(const std::vector<Profile>& profiles) {
  struct Kind {
    const char* name;
    CurveTable curve;
    Fields rows{};
  };
  const auto labels = gpu_labels(profiles);
  std::vector<Plot> plots;
  const auto plot = [&](Plot about, const Axis& x, const Axis& y, const std::vector<Kind>& kinds) {
    Chart chart{x, y, {}};
    for (const Kind& kind : kinds) {
      for (std::size_t gpu = 0; gpu < profiles.size(); ++gpu)
        chart.traces.push_back(
            {gpu, chart.kinds.size(), read_curve(profiles[gpu], kind.curve, kind.rows)});
      chart.kinds.emplace_back(kind.name);
    }
    about.svg = svg_of(std::move(chart), about.title, labels);
    plots.push_back(std::move(about));
  };
  const Axis latency{"Load latency, cycles", "cycles"};

  plot({"instruction-cache", "The instruction caches",
        "A loop that outgrows a step waits for its own code. Unroll no further than the first.",
        caches::kNearCodeCapacity},
       {"Size of the loop", "bytes", Scale::bytes}, {"Cycles per instruction", "cycles"},
       {{"one warp", caches::kCodeCurve}});
  plot({"constant-cache", "The constant cache",
        "A table in constant memory that is larger than the step is read more slowly than from "
        "shared memory.",
        caches::kConstantCapacity},
       {"Footprint", "bytes", Scale::bytes}, latency, {{"indexed load", caches::kConstantCurve}});
  plot({"ways", "Eviction sets",
        "One line more than a set has ways, and its lines push one another out.", caches::kL2Ways},
       {"Lines of one set", "lines"}, latency,
       {{"L1", caches::kL1WayCurve}, {"L2", caches::kL2WayCurve}});
  plot({"persisting", "Persisting L2",
        "A persisting window outlasts any stream until it is larger than the part of L2 that is "
        "set aside.",
        caches::kPersistingCapacity},
       {"Size of the window", "bytes", Scale::bytes}, {"Share that outlasts a flush", "ratio"},
       {{"persisting", caches::kKeptCurve}});
  plot({"tlb", "Address translation",
        "Each rise is the end of a TLB. Random accesses over a wider span pay for its misses.",
        paths::kTlbReach},
       {"Span of the addresses", "bytes", Scale::bytes},
       {"L2 latency, cycles", "cycles", Scale::zoomed}, {{"dependent load", paths::kSpans}});
  const CurveTable by_n{tiles::kWgmmaTable, tiles::kColumns, Param{tiles::kWgmmaTable.rate}};
  plot({"wgmma", "wgmma by N",
        "A narrow tile cannot hide the reading of A. Keep A in registers, or make N wider.",
        tiles::kLeastSharedN},
       {"N", "columns"}, {"FLOP per cycle on an SM", "FLOP/cycle"},
       {{"A in registers", by_n, {tiles::kSourceOfA("registers")}},
        {"A in shared memory", by_n, {tiles::kSourceOfA("shared")}}});
  plot({"filling", "Bandwidth by SMs",
        "Right of a curve's bend, further SMs add no bandwidth, and are free for other work.",
        tiles::kDramFillingSms},
       {"SMs that read", "SMs"}, {"Bandwidth, GB/s", "GB/s"},
       {{"L2", tiles::kSmCurves, {tiles::kLevel("l2")}},
        {"DRAM", tiles::kSmCurves, {tiles::kLevel("dram")}}});
  return plots;
}

}  // namespace warpgauge
