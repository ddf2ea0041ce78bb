#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "report/plots.hpp"
#include "report/svg.hpp"

namespace warpgauge {
namespace {

using Points = std::vector<std::pair<double, double>>;
using enum Trace::Style;

// The rows that have both numbers, and the members of `wanted`.
Points points_of(const Json& rows, const char* x, const char* y,
                 const Json& wanted = Json::object()) {
  Points points;
  for (const Json& row : rows) {
    bool chosen = member(row, x).is_number() && member(row, y).is_number();
    for (const auto& item : wanted.items())
      chosen = chosen && member(row, item.key()) == item.value();
    if (chosen) points.emplace_back(row[x], row[y]);
  }
  std::ranges::sort(points);
  return points;
}

std::string level_name(const Profile& profile, double cycles) {
  for (const auto& [name, key] : {std::pair{"L1", "l1.latency_cycles"},
                                  {"L2 near", "l2.near_latency_cycles"},
                                  {"L2 far", "l2.far_latency_cycles"},
                                  {"DRAM", "dram.latency_cycles"}}) {
    const Metric* metric = profile.find(key);
    if (metric != nullptr && std::abs(metric->value.value_or(0) - cycles) < 0.05 * cycles)
      return name;
  }
  return "";
}

void add_latency(const Profile& profile, std::size_t gpu, Chart& chart) {
  chart.traces.push_back(
      {gpu, 0,
       points_of(member_at(profile.models, {"latency", "points"}), "footprint_bytes", "cycles"),
       dots});
  const Points curve = chart.traces.back().points;
  if (curve.empty()) return;
  double from = curve.front().first;
  for (const Json& level : member_at(profile.models, {"latency", "levels"})) {
    const auto cycles = number_of(member(level, "latency"));
    if (!cycles) continue;
    const double to = number_of(member(level, "capacity_bytes")).value_or(curve.back().first);
    chart.traces.push_back({gpu,
                            0,
                            {{from, *cycles}, {to, *cycles}},
                            model,
                            gpu == 0 ? level_name(profile, *cycles) : ""});
    from = to;
  }
}

void add_bandwidth(const Profile& profile, std::size_t gpu, Chart& chart) {
  for (std::size_t kind = 0; kind < chart.kinds.size(); ++kind) {
    Points points;
    for (const char* level : {"l2", "dram"}) {
      std::ranges::copy(
          points_of(member_at(profile.models, {"bandwidth", level, chart.kinds[kind]}),
                    "footprint_bytes", "gb_s"),
          std::back_inserter(points));
    }
    chart.traces.push_back({gpu, kind, points});
  }
}

void add_banks(const Profile& profile, std::size_t gpu, Chart& chart) {
  const Json& rows = member_at(profile.models, {"banks", "throughput"});
  const Json words{{"op", "load"}, {"width_bytes", 4}};
  chart.traces.push_back({gpu, 0, points_of(rows, "stride", "model_degree", words), model});
  chart.traces.push_back({gpu, 0, points_of(rows, "stride", "measured_degree", words), dots});
}

void add_coalescing(const Profile& profile, std::size_t gpu, Chart& chart) {
  const Json words{{"width_bytes", 4}, {"offset_bytes", 0}};
  for (std::size_t kind = 0; const char* level : {"l2", "dram"}) {
    const Json& rows = member_at(profile.models, {"coalescing", level});
    chart.traces.push_back(
        {gpu, kind, points_of(rows, "stride_bytes", "sector_efficiency", words), model});
    chart.traces.push_back(
        {gpu, kind++, points_of(rows, "stride_bytes", "efficiency", words), dots});
  }
}

void add_links(const Profile& profile, std::size_t gpu, Chart& chart) {
  std::size_t kind = 0;
  for (const char* memory : {"pinned", "pageable"}) {
    for (const char* direction : {"h2d", "d2h"}) {
      Points points = points_of(
          member_at(profile.models, {"host_link", memory, direction, "points"}), "bytes", "us");
      for (auto& [bytes, time] : points) time = bytes / time / 1e3;
      chart.traces.push_back({gpu, kind++, points});
    }
  }
}

void add_launches(const Profile& profile, std::size_t gpu, Chart& chart) {
  for (std::size_t kind = 0; const char* step : {"stream", "replay"}) {
    chart.traces.push_back(
        {gpu, kind++,
         points_of(member_at(profile.models, {"launch", "graph", step, "points"}), "nodes", "us")});
  }
}

void add_roofline(const Profile& profile, std::size_t gpu, Chart& chart) {
  constexpr double kLeastIntensity = 0.25;
  constexpr double kMostIntensity = 4096;
  for (std::size_t kind = 0; const char* type : {"fp64", "fp32", "tensor.fp16", "tensor.fp8"}) {
    const auto peak = number_of(member_at(profile.models, {"roofline", "tera_op_s", type}));
    for (const auto& [level, style] : {std::pair{"l2", model}, {"dram", measured}}) {
      const auto rate = number_of(member_at(profile.models, {"roofline", "gb_s", level}));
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

}  // namespace

std::vector<std::string> gpu_labels(const std::vector<Profile>& profiles) {
  std::vector<std::string> labels;
  for (int detail = 0; std::set(labels.begin(), labels.end()).size() < profiles.size(); ++detail) {
    labels.clear();
    for (const Profile& profile : profiles) {
      std::string label = text_of(member(profile.device, "name"), "GPU");
      if (label.starts_with("NVIDIA ")) label.erase(0, label.find(' ') + 1);
      if (detail > 0) label = fmt::format("gpu{}", text_of(member(profile.device, "index")));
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
  const auto plot = [&](Plot about, Chart chart, void (*add)(const Profile&, std::size_t, Chart&)) {
    for (std::size_t gpu = 0; gpu < profiles.size(); ++gpu) add(profiles[gpu], gpu, chart);
    about.svg = svg_of(std::move(chart), about.title, labels);
    plots.push_back(std::move(about));
  };
  const Axis footprint{"Footprint", "bytes", Scale::bytes};

  plot({"latency",
        "The latency staircase",
        "Each step is a level of memory. A working set that stays left of a step pays the lower "
        "latency on every dependent load.",
        "l1.latency_cycles",
        {}},
       {footprint, {"Load latency, cycles", "cycles"}, {"dependent load"}, "fitted levels"},
       add_latency);
  plot({"bandwidth",
        "Bandwidth against size",
        "Data that fits in L2 moves faster than DRAM allows, so tile a kernel that reads its data "
        "more than once.",
        "dram.read_gb_s",
        {}},
       {footprint, {"Bandwidth, GB/s", "GB/s"}, {"read", "write", "copy"}}, add_bandwidth);
  plot({"banks",
        "Shared-memory bank conflicts",
        "A warp's access is repeated once for each word that it needs from one bank. Pad a tile's "
        "rows to an odd number of words.",
        "shared.banks",
        {}},
       {{"Stride between lanes, words", "words"},
        {"Conflict degree, passes", "passes"},
        {"4-byte loads"},
        "bank model"},
       add_banks);
  plot({"coalescing",
        "Sector efficiency",
        "Memory moves whole sectors, so a strided load pays for the bytes that it skips. Keep "
        "neighbouring lanes on neighbouring words.",
        "dram.fetch_bytes",
        {}},
       {{"Stride between lanes", "bytes", Scale::bytes},
        {"Share of the contiguous rate", "ratio", Scale::log},
        {"L2", "DRAM"},
        "sector model"},
       add_coalescing);
  plot({"links",
        "The host link",
        "A small copy is all fixed cost. Batch copies until the curve is flat, and pin the host's "
        "memory.",
        "host.pinned.h2d_gb_s",
        {}},
       {{"Size of a copy", "bytes", Scale::bytes},
        {"Rate, GB/s", "GB/s"},
        {"pinned to GPU", "pinned from GPU", "pageable to GPU", "pageable from GPU"}},
       add_links);
  plot({"launches",
        "Streams against graphs",
        "Kernels shorter than a launch leave the GPU waiting. The gap between the lines is what a "
        "graph saves on each replay.",
        "launch.graph_node_us",
        {}},
       {{"Empty kernels in a chain", "kernels", Scale::log},
        {"Time to completion, µs", "µs", Scale::log},
        {"stream", "graph replay"}},
       add_launches);
  plot({"roofline",
        "The roofline",
        "Left of its ridge a kernel is bound by DRAM, and only reusing data helps. Right of it, "
        "the arithmetic is the limit.",
        "roofline.fp32.dram_flop_per_byte",
        {}},
       {{"Arithmetic intensity, FLOP a byte", "FLOP/B", Scale::log},
        {"Attainable rate, TFLOP/s", "TFLOP/s", Scale::log},
        {"FP64", "FP32", "FP16 tensor", "FP8 tensor"},
        "from L2"},
       add_roofline);
  return plots;
}

}  // namespace warpgauge
