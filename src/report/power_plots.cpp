// Energy, and a soak over time.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/html.hpp"
#include "report/plots.hpp"
#include "topics/energy.hpp"
#include "topics/soak.hpp"

namespace warpgauge {
namespace {

struct SoakPlot {
  const char* id;
  const char* name;
  const char* unit;
  const Param<>& column;
  const FigureInfo& figure;
  const char* fact;
  const char* meaning;
};

// clang-format off
const auto kSoakPlots = std::to_array<SoakPlot>({
  {"soak-power", "Power", "W", soak::kTimeline.power, soak::kPower, "It settles at {}.", "Where it falls together with the clock, heat holds the GPU back, and not the power limit."},
  {"soak-clock", "SM clock", "MHz", soak::kTimeline.sm_mhz, soak::kSmClock, "It settles at {}.", "At the power limit it is below the boost clock. Steps down are heat or a power brake."},
  {"soak-temperature", "Temperature", "C", soak::kTimeline.temperature, soak::kTemperature, "It reaches {}.", "If it is still rising at the end, soak for longer."},
  {"soak-tensor", "Tensor rate", "TFLOP/s", soak::kTimeline.tensor_rate, soak::kTensorRate, "It settles at {}.", "A sound GPU settles within seconds, and then loses a percent or two as it warms."},
  {"soak-dram", "DRAM rate", "GB/s", soak::kTimeline.dram_rate, soak::kDram, "It settles at {}.", "A fall here at a steady SM clock points to hot memory."},
});
// clang-format on

std::string load_name(std::string_view load) {
  if (load.starts_with("shared")) return "Shared memory";
  if (load.starts_with("tensor_")) return "Tensor " + uppercase(load.substr(load.find('_') + 1));
  return uppercase(load.substr(0, load.find('_')));
}

void plot_energy(Plotter& plotter, const About& about, std::string_view unit, const char* title) {
  plotter.bars(about, {title}, [&](const Profile& profile, std::size_t gpu, BarChart& chart) {
    for (const energy::Cost& cost : energy::kCosts) {
      if (cost.random.quantity.unit != unit) continue;
      chart.add(load_name(cost.load), gpu, profile.value(cost.random),
                brief_figure(profile, cost.random).value_or(""));
    }
  });
}

}  // namespace

void plot_power(Plotter& plotter) {
  for (const SoakPlot& about : kSoakPlots) {
    plotter.chart(
        {about.id,
         fmt::format("{} during the soak", about.name),
         {{about.fact, {&about.figure}}},
         about.meaning},
        {{"Time under load, s", "s"},
         {fmt::format("{}, {}", about.name, about.unit), about.unit, Scale::zoomed},
         {about.name}},
        [&](const Profile& profile, std::size_t gpu, Chart& chart) {
          chart.traces.push_back(
              {gpu, 0, read_curve(profile, {soak::kTimeline, soak::kTimeline.at, about.column}),
               Trace::Style::dense});
          label_last_trace(chart, Keyed::last);
        });
  }
  const Fact idle{"These come on top of {} at idle.", {&energy::kIdlePower}};
  plot_energy(plotter,
              {"energy-bytes",
               "Energy per byte",
               {idle},
               "Under a power limit, reusing data leaves more power for arithmetic."},
              "pJ/B", "Energy of a read, on random data");
  plot_energy(plotter,
              {"energy-operations",
               "Energy per operation",
               {idle},
               "Under a power limit, a narrower type is the faster one."},
              "pJ/op", "Energy of an operation, on random data");
}

}  // namespace warpgauge
