// The host link and launches.
#include "report/plots.hpp"
#include "topics/launches.hpp"
#include "topics/link.hpp"

namespace warpgauge {
namespace {

void add_copies(const Profile& profile, std::size_t gpu, Chart& chart) {
  using namespace link;
  for (std::size_t kind = 0;
       const Way& way : {kPinnedH2d, kPinnedD2h, kPageableH2d, kPageableD2h}) {
    Points points = read_curve(profile, copy_times(way.rate));
    for (auto& [bytes, time] : points) time = bytes / time / 1e3;
    chart.traces.push_back({gpu, kind++, points});
    label_last_trace(chart, Keyed::last);
  }
}

}  // namespace

void plot_links(Plotter& plotter) {
  using namespace launches;
  using namespace link;
  plotter.chart(
      {"links",
       "The host link",
       {{"Pinned copies reach {} to the GPU, and half of that at {}.",
         {&kPinnedH2d.rate, &kPinnedH2d.half_rate_bytes}},
        {"Large pageable ones get {}.", {&kPageableH2d.rate}}},
       "A small copy is all fixed cost. Batch copies until the curve is flat, and pin the "
       "host's memory."},
      {{"Size of a copy", "bytes", Scale::bytes},
       {"Rate, GB/s", "GB/s"},
       {"pinned to GPU", "pinned from GPU", "pageable to GPU", "pageable from GPU"}},
      add_copies);
  plotter.curves(
      {"launches",
       "Streams against graphs",
       {{"A kernel costs {} in a graph, and {} in a stream.", {&kGraphNode, &kInStream}}},
       "The gap between the lines is what a graph saves on each replay."},
      {"Empty kernels in a chain", "kernels", Scale::log},
      {"Time to completion, µs", "µs", Scale::log},
      {{"stream", graph_times(kStep("stream")), {}, Keyed::ends},
       {"graph replay", graph_times(kStep("replay")), {}, Keyed::ends}});
}

}  // namespace warpgauge
