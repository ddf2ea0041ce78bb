// The SMs: arithmetic, tensor cores, and what holds warps up.
#include <algorithm>

#include "base/text.hpp"
#include "report/html.hpp"
#include "report/plots.hpp"
#include "topics/divergence.hpp"
#include "topics/occupancy.hpp"
#include "topics/roofline.hpp"
#include "topics/sync.hpp"
#include "topics/tiles.hpp"

namespace warpgauge {
namespace {

void add_roofline(const Profile& profile, std::size_t gpu, Chart& chart) {
  constexpr double kLeastIntensity = 0.25;
  constexpr double kMostIntensity = 4096;
  for (std::size_t kind = 0;
       const FigureInfo* type :
       {compute::kFp64.tflop_s, compute::kFp32.tflop_s, &tensor::kFp16.rate, &tensor::kFp8.rate}) {
    const Number peak = profile.value(*type);
    for (const auto& [level, style] : {std::pair{&memory::kL2Read, Trace::Style::model},
                                       {&memory::kDramRead, Trace::Style::measured}}) {
      const Number rate = profile.value(*level);
      if (!peak || !rate) continue;
      const double ridge = 1e3 * *peak / *rate;
      const double first = std::min(kLeastIntensity, ridge);
      chart.traces.push_back(
          {gpu,
           kind,
           {{first, first * *rate / 1e3}, {ridge, *peak}, {std::max(kMostIntensity, ridge), *peak}},
           style});
      if (level == &memory::kDramRead) label_last_trace(chart, Keyed::last);
    }
    ++kind;
  }
}

void add_tensor_rates(const Profile& profile, std::size_t gpu, BarChart& chart) {
  const auto add = [&](const std::string& name, const FigureInfo& rate) {
    chart.add(name, gpu, profile.value(rate), brief_figure(profile, rate).value_or(""));
  };
  for (const tensor::Type* type : tensor::kTypes) {
    const std::string name = uppercase(type->type.word);
    add(name, type->rate);
    if (type != &tensor::kBf16) continue;
    add(name + " on zeros", type->zeros_rate);
    add(name + " sustained", type->sustained_rate);
    add(name + " mma.sync", type->mma_rate);
    add(name + " sparse", *type->sparse_rate);
  }
}

void plot_tensor_cores(Plotter& plotter) {
  using namespace tiles;
  plotter.bars({"tensor",
                "Tensor cores by type",
                {{"BF16 reaches {} in a burst.", {&tensor::kBf16.rate}},
                 {"It sustains {}, at {} and {}.",
                  {&tensor::kBf16.sustained_rate, &tensor::kBf16.sustained_clock,
                   &tensor::kBf16.sustained_power}}},
                "Rates are dense and on random data unless named otherwise. A sparse rate counts "
                "the zeros."},
               {"Rate of the whole GPU"}, add_tensor_rates);
  const CurveTable by_n{kWgmmaTable, kColumns, Param{kWgmmaTable.rate}};
  plotter.curves(
      {"wgmma",
       "wgmma by N",
       {{"The full rate needs an N of {} with A in shared memory, and {} with A in registers.",
         {&kLeastSharedN, &kLeastRegisterN}}},
       "A narrow tile cannot hide the reading of A."},
      {"N", "columns"}, {"FLOP per cycle per SM", "FLOP/cycle"},
      {{"A in registers", by_n, {kSourceOfA("registers")}, Keyed::ends},
       {"A in shared memory", by_n, {kSourceOfA("shared")}, Keyed::first}});
}

void plot_contention(Plotter& plotter) {
  using namespace sync;
  plotter.curves({"atomics",
                  "Global atomics",
                  {{"Adds to separate words reach {}, and to one word {}.",
                    {&kGlobalAtomicRate, &kContendedGlobalRate}}},
                  "Reduce within a block first, or spread a counter over several words. At the "
                  "last point each thread has its own words, spread over all of L2's slices."},
                 {"Words that all threads add to", "words", Scale::log},
                 {"Rate, Gop/s", "Gop/s", Scale::log},
                 {{"atomicAdd", kGlobalAtomicTable, {}, Keyed::ends}});
  plotter.curves({"shared-atomics",
                  "Shared-memory atomics",
                  {{"Adds to separate words reach {}, and to one word {}.",
                    {&kSharedAtomicRate, &kContendedSharedRate}}},
                  "Lanes that add to one word take turns."},
                 {"Threads per word", "threads", Scale::log}, {"Adds per cycle per SM", "op/cycle"},
                 {{"atomicAdd", kSharedAtomicTable, {}, Keyed::ends}});
  plotter.curves({"barriers",
                  "Barriers",
                  {{"A barrier of 1024 threads takes {}.", {&kFullBlockBarrier}},
                   {"One of the whole grid takes {}.", {&kGridBarrier}}},
                  "Smaller blocks wait less at each barrier."},
                 {"Threads in the block", "threads"}, {"Time, cycles", "cycles"},
                 {{"__syncthreads", sync::kBarrierTable, {kScope("block")}, Keyed::ends}});
  plotter.curves(
      {"divergence",
       "Divergence",
       {{"A warp whose 32 lanes all part takes {} times as long.", {&divergence::kFullSlowdown}}},
       "A warp runs its paths one after another."},
      {"Paths in a warp", "paths"}, {"Time of a block, cycles", "cycles"},
      {{"equal paths", divergence::kPathCurve, {}, Keyed::ends}});
}

}  // namespace

void plot_sms(Plotter& plotter) {
  using namespace compute;
  plotter.chart(
      {"roofline",
       "The roofline",
       {{"FP32 meets DRAM's slope at {}.", {roofline::kCeilings[1].ridges.back()}}},
       "Left of its ridge a kernel is bound by DRAM, and only reusing data helps. Right of it, "
       "the arithmetic is the limit."},
      {{"Arithmetic intensity, FLOP per byte", "FLOP/B", Scale::log},
       {"Attainable rate, TFLOP/s", "TFLOP/s", Scale::log},
       {"FP64", "FP32", "FP16 tensor", "FP8 tensor"},
       "from L2"},
      add_roofline);
  plot_tensor_cores(plotter);
  plotter.curves(
      {"chains",
       "Independent chains against warps",
       {{"An SM has {} schedulers and {} FP32 lanes, and an FMA takes {}.",
         {&kSchedulers, &kFp32Lanes, &kFp32.latency}}},
       "Independent work in one thread (ILP) hides latency as well as more warps do. The "
       "dips are counts of warps that the schedulers cannot share evenly."},
      {"Warps on the SM", "warps"}, {"FP32 FMAs per cycle", "op/cycle"},
      {{"1 chain", kIssueTable, {kChains(1)}, Keyed::first},
       {"2 chains", kIssueTable, {kChains(2)}},
       {"4 chains", kIssueTable, {kChains(4)}, Keyed::last}});
  plot_contention(plotter);
  plotter.curves({"spills",
                  "Register spills",
                  {{"With the fewest registers the loop takes {} times as long.",
                    {&occupancy::kSpillSlowdown}}},
                  "A limit on registers buys occupancy with traffic to local memory."},
                 {"Registers per thread", "registers", Scale::zoomed},
                 {"Time per warp, cycles", "cycles"},
                 {{"one loop", occupancy::kSpillCurve, {}, Keyed::ends}});
  plotter.curves({"tail",
                  "The tail wave",
                  {{"One block past a full wave costs {} of a wave.", {&occupancy::kTailWaveCost}}},
                  "Size a grid to whole waves, or make its blocks short."},
                 {"Blocks", "blocks"}, {"Time of the kernel, µs", "µs"},
                 {{"one block per SM", occupancy::kTailCurve, {}, Keyed::ends}});
}

}  // namespace warpgauge
