// The main hierarchy: its latencies and rates, and what a pattern or a load costs in it.
#include <algorithm>
#include <cmath>

#include "base/units.hpp"
#include "report/plots.hpp"
#include "topics/memory.hpp"
#include "topics/occupancy.hpp"
#include "topics/tiles.hpp"

namespace warpgauge {
namespace {

// A level that has a figure carries that, as the caption does.
std::string level_label(const Profile& profile, double cycles) {
  for (const auto& [name, figure] : {std::pair{"L1: ", &memory::kL1Latency},
                                     {"L2: ", &memory::kL2NearLatency},
                                     {"far L2: ", &memory::kL2FarLatency},
                                     {"DRAM: ", &memory::kDramLatency}}) {
    const double own = profile.value(*figure).value_or(0);
    if (std::abs(own - cycles) < 0.05 * cycles) return name + three_digits(own);
  }
  return three_digits(cycles);
}

void add_latency(const Profile& profile, std::size_t gpu, Chart& chart) {
  const Points curve = read_curve(profile, memory::kLatencyCurve);
  if (curve.empty()) return;
  chart.traces.push_back({gpu, 0, curve, Trace::Style::dots});
  double from = curve.front().first;
  for (const Fields& level : read_rows(profile, memory::kLevels)) {
    const Number cycles = memory::kLevels.latency.in(level);
    if (!cycles) continue;
    const double to = memory::kLevels.capacity.in(level).value_or(curve.back().first);
    chart.traces.push_back({gpu, 0, {{from, *cycles}, {to, *cycles}}, Trace::Style::model});
    chart.labels.push_back(
        {gpu, 0, {std::sqrt(from * to), *cycles}, level_label(profile, *cycles)});
    from = to;
  }
}

void add_bandwidth(const Profile& profile, std::size_t gpu, Chart& chart) {
  for (std::size_t kind = 0; const Option op : memory::kStreamOps) {
    Points points = read_curve(profile, memory::sweep_of(memory::kL2Streams, op));
    std::ranges::copy(read_curve(profile, memory::sweep_of(memory::kDramStreams, op)),
                      std::back_inserter(points));
    chart.traces.push_back({gpu, kind++, points});
    label_last_trace(chart, Keyed::peak);
    if (kind == 1) label_last_trace(chart, Keyed::last);
  }
}

void add_banks(const Profile& profile, std::size_t gpu, Chart& chart) {
  using namespace memory;
  for (const auto& [degree, style] : {std::pair{kBankTable.model_degree, Trace::Style::model},
                                      {kBankTable.measured_degree, Trace::Style::dots}}) {
    chart.traces.push_back(
        {gpu, 0,
         read_curve(profile, {kBankTable, kElementStride, degree}, {kOp("load"), kWidth(4)}),
         style});
  }
  label_last_trace(chart, Keyed::peak);
}

void add_coalescing(const Profile& profile, std::size_t gpu, Chart& chart) {
  using namespace memory;
  const Fields words{kWidth(4), kOffset(0)};
  for (std::size_t kind = 0; const Table& table : {kL2Coalescing.table, kDramCoalescing.table}) {
    chart.traces.push_back({gpu, kind,
                            read_curve(profile, {table, kStride, Coalescing::kSectorShare}, words),
                            Trace::Style::model});
    chart.traces.push_back({gpu, kind++,
                            read_curve(profile, {table, kStride, Coalescing::kShare}, words),
                            Trace::Style::dots});
    label_last_trace(chart, Keyed::last);
  }
}

}  // namespace

void plot_memory(Plotter& plotter) {
  using namespace memory;
  const Axis footprint{"Footprint", "bytes", Scale::bytes};
  const Axis bandwidth{"Bandwidth, GB/s", "GB/s"};
  const Axis latency{"Load latency, cycles", "cycles"};

  plotter.chart(
      {"latency",
       "Latency against footprint",
       {{"L1 holds {} and answers in {}.", {&kL1Capacity, &kL1Latency}},
        {"L2 holds {}, and its nearest part answers in {}.", {&kL2Capacity, &kL2NearLatency}},
        {"DRAM takes {}, or {}.", {&kDramLatency, kDramLatency.in_ns}}},
       "A working set that stays left of a step pays the lower latency on every dependent load."},
      {footprint, latency, {"dependent load"}, "fitted levels"}, add_latency);
  plotter.chart({"bandwidth",
                 "Bandwidth against footprint",
                 {{"DRAM reads at {} and writes at {}.", {&kDramRead, &kDramWrite}},
                  {"L2 reads at {} and writes at {}.", {&kL2Read, &kL2Write}}},
                 "Tile a kernel that reads its data more than once, so that the data stays in L2."},
                {footprint, bandwidth, {"read", "write", "copy"}}, add_bandwidth);
  plotter.curves({"loaded-latency",
                  "DRAM latency under load",
                  {{"At 90% of the peak rate a miss takes {}, against {} when idle.",
                    {&occupancy::kLoadedLatency, &kDramLatency}}},
                  "Near the peak rate, requests queue. Plan a busy kernel's prefetch distance by "
                  "the loaded figure."},
                 {"Rate at which the other SMs read, GB/s", "GB/s"}, latency,
                 {{"dependent load", occupancy::kLoadedCurve, {}, Keyed::ends}});
  plotter.curves(
      {"little",
       "Bandwidth against bytes in flight",
       {{"DRAM fills with {} in flight on each SM; Little's law alone gives {}.",
         {&occupancy::kFillBytes, &occupancy::kLittleBytes}}},
       "More warps and wider loads both add bytes in flight."},
      {"Bytes in flight per SM", "bytes", Scale::bytes}, bandwidth,
      {{"DRAM reads", occupancy::kLittleCurve, {}, Keyed::last, {&occupancy::kFillBytes}}});
  plotter.chart(
      {"banks",
       "Shared-memory bank conflicts",
       {{"There are {} banks of {}.", {&kBanks, &kBankWidth}},
        {"Each further way adds {} of latency.", {&kConflictPenalty}}},
       "A warp's access is repeated once for each word that it needs from one bank. Pad a "
       "tile's rows to an odd number of words."},
      {{"Stride between lanes, words", "words"},
       {"Conflict degree", "passes"},
       {"4-byte loads"},
       "bank model"},
      add_banks);
  plotter.chart(
      {"coalescing",
       "Coalescing",
       {{"DRAM is fetched {} at a time.", {&kDramFetch}}, {"L2's sector is {}.", {&kL2Sector}}},
       "A strided load pays for the bytes that it skips. Keep neighbouring lanes on "
       "neighbouring words."},
      {{"Stride between lanes", "bytes", Scale::bytes},
       {"Share of the contiguous rate", "ratio", Scale::log},
       {"L2", "DRAM"},
       "sector model"},
      add_coalescing);
  plotter.curves(
      {"filling",
       "Bandwidth against SMs",
       {{"It takes {} to fill DRAM.", {&tiles::kDramFillingSms}},
        {"L2 takes {}.", {&tiles::kL2FillingSms}}},
       "Right of a curve's bend, further SMs add no bandwidth, and are free for other work."},
      {"SMs that read", "SMs"}, bandwidth,
      {{"L2", tiles::kSmCurves, {tiles::kLevel("l2")}, Keyed::last},
       {"DRAM", tiles::kSmCurves, {tiles::kLevel("dram")}, Keyed::last}});
}

}  // namespace warpgauge
