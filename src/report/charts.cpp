#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "profile/models.hpp"
#include "report/plots.hpp"
#include "report/svg.hpp"
#include "topics/launches.hpp"
#include "topics/link.hpp"
#include "topics/roofline.hpp"
#include "topics/soak.hpp"

namespace warpgauge {
namespace {

using enum Trace::Style;

std::string level_name(const Profile& profile, double cycles) {
  for (const auto& [name, figure] : {std::pair{"L1", &memory::kL1Latency},
                                     {"L2 near", &memory::kL2NearLatency},
                                     {"L2 far", &memory::kL2FarLatency},
                                     {"DRAM", &memory::kDramLatency}}) {
    if (std::abs(profile.value(*figure).value_or(0) - cycles) < 0.05 * cycles) return name;
  }
  return "";
}

void add_latency(const Profile& profile, std::size_t gpu, Chart& chart) {
  chart.traces.push_back({gpu, 0, read_curve(profile, memory::kLatencyCurve), dots});
  const Points curve = chart.traces.back().points;
  if (curve.empty()) return;
  double from = curve.front().first;
  for (const Fields& level : read_rows(profile, memory::kLevels)) {
    const auto cycles = memory::kLevels.latency.in(level);
    if (!cycles) continue;
    const double to = memory::kLevels.capacity.in(level).value_or(curve.back().first);
    chart.traces.push_back({gpu,
                            0,
                            {{from, *cycles}, {to, *cycles}},
                            model,
                            gpu == 0 ? level_name(profile, *cycles) : ""});
    from = to;
  }
}

void add_bandwidth(const Profile& profile, std::size_t gpu, Chart& chart) {
  for (std::size_t kind = 0; const Option op : memory::kStreamOps) {
    Points points = read_curve(profile, memory::sweep_of(memory::kL2Streams, op));
    std::ranges::copy(read_curve(profile, memory::sweep_of(memory::kDramStreams, op)),
                      std::back_inserter(points));
    chart.traces.push_back({gpu, kind++, points});
  }
}

void add_banks(const Profile& profile, std::size_t gpu, Chart& chart) {
  using namespace memory;
  for (const auto& [degree, style] :
       {std::pair{kBankTable.model_degree, model}, {kBankTable.measured_degree, dots}}) {
    chart.traces.push_back(
        {gpu, 0,
         read_curve(profile, {kBankTable, kElementStride, degree}, {kOp("load"), kWidth(4)}),
         style});
  }
}

void add_coalescing(const Profile& profile, std::size_t gpu, Chart& chart) {
  using namespace memory;
  const Fields words{kWidth(4), kOffset(0)};
  for (std::size_t kind = 0; const Table& table : {kL2Coalescing.table, kDramCoalescing.table}) {
    chart.traces.push_back(
        {gpu, kind, read_curve(profile, {table, kStride, Coalescing::kSectorShare}, words), model});
    chart.traces.push_back(
        {gpu, kind++, read_curve(profile, {table, kStride, Coalescing::kShare}, words), dots});
  }
}

void add_links(const Profile& profile, std::size_t gpu, Chart& chart) {
  using namespace link;
  for (std::size_t kind = 0;
       const Way& way : {kPinnedH2d, kPinnedD2h, kPageableH2d, kPageableD2h}) {
    Points points = read_curve(profile, copy_times(way.rate));
    for (auto& [bytes, time] : points) time = bytes / time / 1e3;
    chart.traces.push_back({gpu, kind++, points});
  }
}

void add_launches(const Profile& profile, std::size_t gpu, Chart& chart) {
  using namespace launches;
  for (std::size_t kind = 0; const Option step : {kStep("stream"), kStep("replay")})
    chart.traces.push_back({gpu, kind++, read_curve(profile, graph_times(step))});
}

void add_roofline(const Profile& profile, std::size_t gpu, Chart& chart) {
  constexpr double kLeastIntensity = 0.25;
  constexpr double kMostIntensity = 4096;
  for (std::size_t kind = 0;
       const FigureInfo* type :
       {compute::kFp64.tflop_s, compute::kFp32.tflop_s, &tensor::kFp16.rate, &tensor::kFp8.rate}) {
    const Number peak = profile.value(*type);
    for (const auto& [level, style] :
         {std::pair{&memory::kL2Read, model}, {&memory::kDramRead, measured}}) {
      const Number rate = profile.value(*level);
      if (!peak || !rate) continue;
      const double ridge = 1e3 * *peak / *rate;
      const double first = std::min(kLeastIntensity, ridge);
      chart.traces.push_back(
          {gpu,
           kind,
           {{first, first * *rate / 1e3}, {ridge, *peak}, {std::max(kMostIntensity, ridge), *peak}},
           style});
    }
    ++kind;
  }
}

struct SoakPlot {
  const char* id;
  const char* name;
  const char* unit;
  const Param<>& column;
  const FigureInfo& source;
  const char* meaning;
};

// clang-format off
const auto kSoakPlots = std::to_array<SoakPlot>({
  {"soak-tensor", "tensor rate", "TFLOP/s", soak::kTimeline.tensor_rate, soak::kTensorRate, "A sound GPU settles within seconds, and then loses a percent or two as it warms."},
  {"soak-dram", "DRAM rate", "GB/s", soak::kTimeline.dram_rate, soak::kDram, "A fall here at a steady SM clock points to hot memory."},
  {"soak-clock", "SM clock", "MHz", soak::kTimeline.sm_mhz, soak::kSmClock, "At the power limit it is below the boost clock. Steps down are heat or a power brake."},
  {"soak-power", "power", "W", soak::kTimeline.power, soak::kPower, "Where it falls together with the clock, heat holds the GPU back, and not the power limit."},
  {"soak-temperature", "temperature", "C", soak::kTimeline.temperature, soak::kTemperature, "If it is still rising at the end, soak for longer."},
});
// clang-format on

}  // namespace

std::vector<std::string> gpu_labels(const std::vector<Profile>& profiles) {
  std::vector<std::string> labels;
  for (int detail = 0; std::set(labels.begin(), labels.end()).size() < profiles.size(); ++detail) {
    labels.clear();
    for (const Profile& profile : profiles) {
      std::string label = or_else(profile.gpu().name, "GPU");
      if (label.starts_with("NVIDIA ")) label.erase(0, label.find(' ') + 1);
      if (detail > 0) label = fmt::format("gpu{}", text_of(exact(profile.gpu().index)));
      if (detail > 1) label = fmt::format("{} {}", text_of(member(profile.host, "name")), label);
      if (detail > 2) label += ' ' + text_of(member(profile.run, "start"));
      if (detail > 3) label += fmt::format(" ({})", labels.size() + 1);
      labels.push_back(std::move(label));
    }
  }
  return labels;
}

std::vector<Plot> charts_of(const std::vector<Profile>& profiles) {
  const auto labels = gpu_labels(profiles);
  std::vector<Plot> plots;
  const auto plot = [&](Plot about, Chart chart, const auto& add) {
    for (std::size_t gpu = 0; gpu < profiles.size(); ++gpu) add(profiles[gpu], gpu, chart);
    about.svg = svg_of(std::move(chart), about.title, labels);
    plots.push_back(std::move(about));
  };
  const Axis footprint{"Footprint", "bytes", Scale::bytes};

  plot({"latency", "The latency staircase",
        "Each step is a level of memory. A working set that stays left of a step pays the lower "
        "latency on every dependent load.",
        memory::kL1Latency},
       {footprint, {"Load latency, cycles", "cycles"}, {"dependent load"}, "fitted levels"},
       add_latency);
  plot({"bandwidth", "Bandwidth against size",
        "Data that fits in L2 moves faster than DRAM allows, so tile a kernel that reads its data "
        "more than once.",
        memory::kDramRead},
       {footprint, {"Bandwidth, GB/s", "GB/s"}, {"read", "write", "copy"}}, add_bandwidth);
  plot({"banks", "Shared-memory bank conflicts",
        "A warp's access is repeated once for each word that it needs from one bank. Pad a tile's "
        "rows to an odd number of words.",
        memory::kBanks},
       {{"Stride between lanes, words", "words"},
        {"Conflict degree", "passes"},
        {"4-byte loads"},
        "bank model"},
       add_banks);
  plot({"coalescing", "Sector efficiency",
        "Memory moves whole sectors, so a strided load pays for the bytes that it skips. Keep "
        "neighbouring lanes on neighbouring words.",
        memory::kDramFetch},
       {{"Stride between lanes", "bytes", Scale::bytes},
        {"Share of the contiguous rate", "ratio", Scale::log},
        {"L2", "DRAM"},
        "sector model"},
       add_coalescing);
  plot({"links", "The host link",
        "A small copy is all fixed cost. Batch copies until the curve is flat, and pin the host's "
        "memory.",
        link::kPinnedH2d.rate},
       {{"Size of a copy", "bytes", Scale::bytes},
        {"Rate, GB/s", "GB/s"},
        {"pinned to GPU", "pinned from GPU", "pageable to GPU", "pageable from GPU"}},
       add_links);
  plot({"launches", "Streams against graphs",
        "Kernels shorter than a launch leave the GPU waiting. The gap between the lines is what a "
        "graph saves on each replay.",
        launches::kGraphNode},
       {{"Empty kernels in a chain", "kernels", Scale::log},
        {"Time to completion, µs", "µs", Scale::log},
        {"stream", "graph replay"}},
       add_launches);
  plot({"roofline", "The roofline",
        "Left of its ridge a kernel is bound by DRAM, and only reusing data helps. Right of it, "
        "the arithmetic is the limit.",
        *roofline::kCeilings[1].ridges.back()},
       {{"Arithmetic intensity, FLOP per byte", "FLOP/B", Scale::log},
        {"Attainable rate, TFLOP/s", "TFLOP/s", Scale::log},
        {"FP64", "FP32", "FP16 tensor", "FP8 tensor"},
        "from L2"},
       add_roofline);

  // Most runs have no soak, and need no empty plots of one.
  if (std::ranges::none_of(profiles, [](const Profile& profile) {
        return profile.run.contains(soak::kAskedSeconds);
      }))
    return plots;
  for (const SoakPlot& about : kSoakPlots) {
    const auto add = [&](const Profile& profile, std::size_t gpu, Chart& chart) {
      chart.traces.push_back(
          {gpu, 0, read_curve(profile, {soak::kTimeline, soak::kTimeline.at, about.column}),
           dense});
    };
    plot({about.id, fmt::format("The soak: {}", about.name), about.meaning, about.source},
         {{"Time under load, s", "s"}, {about.unit, about.unit, Scale::zoomed}, {about.name}}, add);
  }
  return plots;
}

}  // namespace warpgauge
