// Each level's rate against footprint, and one SM's peak as the whole GPU's.
#include "fit/topics.hpp"
#include "numerics/line.hpp"
#include "topics/memory.hpp"

namespace warpgauge::memory {

void fit_bandwidth(const Evidence& evidence, Findings& findings) {
  for (const Probe* streams : {&kSharedStreams, &kL1Streams, &kL2Streams, &kDramStreams}) {
    for (const Option op : kStreamOps) {
      const CurveTable table = sweep_of(*streams, op);
      const Curve sweep = evidence.curve(*streams, {op}, table.x);
      if (!sweep.empty()) findings.add_curve(table, sweep);
    }
  }
  for (const FigureInfo& figure : Figures{kAllSharedRead, kAllL1Read}) {
    for (const Series* peak : evidence.select(*figure.source.probe, {kOp("read"), kRole("peak")}))
      findings.set_whole_gpu_rate(figure, *peak, 1e-9);
  }
}

}  // namespace warpgauge::memory
