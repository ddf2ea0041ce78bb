#include "timeline/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "topics/launches.hpp"
#include "trace/trace_builder.hpp"

namespace warpgauge {
namespace {

// Empty, or a name that is not the profile's. A table of text may have cut it short.
std::string other_gpu_in(const Trace& trace, const std::string& own) {
  for (const TracedGpu& gpu : trace.gpus) {
    const std::size_t cut = std::min(gpu.name.find("…"), gpu.name.find("..."));
    const bool is_own =
        cut == std::string::npos ? gpu.name == own : own.starts_with(gpu.name.substr(0, cut));
    if (!gpu.name.empty() && !is_own) return gpu.name;
  }
  return "";
}

std::vector<KernelTime> kernels_of(const Trace& trace, const std::vector<Projection>& projections) {
  std::map<Index, KernelTime> by_name;
  for (std::size_t i = 0; i < trace.works.size(); ++i) {
    if (trace.works[i].kind != WorkKind::kernel) continue;
    KernelTime& kernel = by_name[trace.works[i].name];
    kernel.launches += static_cast<std::size_t>(std::min(trace.totals[i].count, 1e15));
    kernel.time_us = kernel.time_us.value_or(0) + trace.totals[i].us;
    if (projections.empty()) continue;
    if (!kernel.projection) kernel.projection.emplace();
    kernel.projection->add(projections[i]);
  }
  std::vector<KernelTime> kernels;
  for (auto& [name, kernel] : by_name) {
    kernel.name = trace.names[name];
    kernels.push_back(std::move(kernel));
  }
  std::ranges::sort(kernels, {}, [](const KernelTime& kernel) {
    return std::pair<double, const std::string&>(-kernel.time_us.value_or(0), kernel.name);
  });
  return kernels;
}

std::vector<CopyReport> copies_of(const Constants* gpu, const Trace& trace) {
  std::map<std::string, CopyReport> by_kind;
  for (std::size_t i = 0; i < trace.works.size(); ++i) {
    const Work& work = trace.works[i];
    if (work.computes()) continue;
    const std::string what =
        fmt::format("{}{}",
                    word_for(work.kind, {"", "", "host to device", "device to host",
                                         "device to device", "to a peer", "memset"}),
                    word_for(work.memory, {"", ", pageable", ", pinned", ", managed"}));
    CopyReport& copies = by_kind.try_emplace(what, CopyReport{what}).first->second;
    const Total& total = trace.totals[i];
    copies.total += total;
    copies.bytes = copies.bytes + (work.bytes > 0 ? total.count * work.bytes : Number());
    // The profile's copies were timed with their launches, and these without.
    const Number allowed = gpu == nullptr ? Number() : total.count * allowed_us(*gpu, work);
    copies.allowed_us = copies.allowed_us + (allowed > total.us ? total.us : allowed);
  }
  auto all = collect(by_kind, [](const auto& named) { return named.second; });
  std::ranges::stable_sort(all, std::greater{},
                           [](const CopyReport& copies) { return copies.total.us; });
  return all;
}

void sum_up(const Trace& trace, Timeline& timeline) {
  Total graphs;
  std::array<double, 2> sums{};
  for (std::size_t i = 0; i < trace.works.size(); ++i) {
    sums.at(trace.works[i].computes() ? 0 : 1) += trace.totals[i].us;
    if (trace.works[i].kind == WorkKind::graph) graphs += trace.totals[i];
  }
  if (trace.lists_kernels) timeline.kernel_us = sums[0];
  if (trace.lists_copies) timeline.copy_us = sums[1];
  if (graphs.count > 0) {
    timeline.warnings.push_back(
        fmt::format("{:.0f} launches of graphs took {}, which counts as kernels' time. Their "
                    "kernels are listed "
                    "only with 'nsys profile --cuda-graph-trace=node'",
                    graphs.count, time_text(graphs.us)));
  }
}

void name_uses(const Trace& trace, const Overview& overview, Timeline& timeline) {
  for (std::size_t i = 0; i < trace.gpus.size(); ++i) {
    if (overview.gpus[i].span_us() < 0) continue;
    // It is idle while only the others work, too.
    TimeUse use = overview.gpus[i];
    use.first = overview.all.first;
    use.last = overview.all.last;
    timeline.gpus.push_back({trace.gpus[i].id, trace.gpus[i].name, 0, use});
  }
  for (std::size_t i = 0; i < trace.streams.size(); ++i) {
    if (overview.streams[i].span_us() >= 0)
      timeline.streams.push_back(
          {trace.gpus[trace.streams[i].gpu].id, "", trace.streams[i].id, overview.streams[i]});
  }
  std::ranges::sort(timeline.gpus, {}, &NamedUse::gpu);
  std::ranges::stable_sort(timeline.streams, std::greater{},
                           [](const NamedUse& stream) { return stream.use.busy_us; });
}

std::vector<std::string> settled_kernels(const Trace& trace, const Timeline& timeline) {
  constexpr double kNearFloor = 0.75;
  std::map<std::string, double> floors;
  for (const OperatorReport& report : timeline.operators) {
    for (const auto& [work, total] : report.use.works)
      floors[trace.names[trace.works[work].name]] +=
          (report.floor_us * total.us / report.use.calls.us).value_or(0);
  }
  std::vector<std::string> settled;
  for (const KernelTime& kernel : timeline.kernels) {
    if (floors[kernel.name] >= kNearFloor * kernel.time_us) settled.push_back(kernel.name);
  }
  return settled;
}

// Pageable copies are as fast as the host, which is taken to stay.
std::vector<double> scales_of(const Constants& gpu, const Constants& target, const Trace& trace,
                              const std::vector<Projection>& projections) {
  std::vector<double> scales;
  for (std::size_t i = 0; i < trace.works.size(); ++i) {
    const Work& work = trace.works[i];
    Number scale = Number(projections[i].us) / trace.totals[i].us;
    if (!work.computes()) {
      const bool follows_host = work.crosses_host_link() && work.memory != HostMemory::pinned;
      scale = follows_host ? Number() : allowed_us(target, work) / allowed_us(gpu, work);
    }
    scales.push_back(scale.value_or(1));
  }
  return scales;
}

}  // namespace

std::string Timeline::bottleneck() const {
  if (!overview) return "";
  const TimeUse& use = overview->all;
  if (use.kernel_us >= std::max(use.exposed_copy_us(), use.idle_us())) return "kernels";
  return use.exposed_copy_us() >= use.idle_us() ? "copies" : "host";
}

std::string Timeline::closer_look() const {
  constexpr std::size_t kMostKernels = 5;
  constexpr double kLeastShare = 0.05;
  // Counters say little of a kernel that is as short as its launch.
  const double shortest_us = 2 * launch_us.value_or(0);
  double total_us = 0;
  for (const KernelTime& kernel : kernels) total_us += *kernel.time_us;
  std::vector<std::string> names;
  for (const KernelTime& kernel : kernels) {
    if (names.size() == kMostKernels || kernel.time_us < kLeastShare * total_us) break;
    const std::string name = function_name(kernel.name);
    // A collective cannot be replayed alone.
    if (kernel.time_us / kernel.launches >= shortest_us && !name.empty() &&
        !name.starts_with("nccl") &&
        std::ranges::count(settled, kernel.name) + std::ranges::count(names, name) == 0)
      names.push_back(name);
  }
  if (names.empty()) return "";
  return capture_command(fmt::format("--kernel-id '::regex:^({}):1' ", joined(names, "|")));
}

Timeline explain_trace(const Constants& gpu, Trace trace, const Projector* projector) {
  Timeline timeline{};
  timeline.warnings = trace.warnings;
  timeline.has_calls = trace.has_calls;
  timeline.launch_us = gpu.find(launches::kInStream);
  timeline.gap_us = gpu.find(launches::kDeviceGap);
  timeline.round_trip_us = gpu.find(launches::kRoundTrip);
  if (const std::string other = other_gpu_in(trace, gpu.device().name); !other.empty()) {
    timeline.same_gpu = false;
    timeline.warnings.push_back(
        fmt::format("the trace is of another GPU than the profile: it is {}, not {}. Operators and "
                    "copies have no floors, and "
                    "the remedies have the prices of the profile's machine",
                    shown_name(other), gpu.device().name));
  }
  const Constants* own = timeline.same_gpu ? &gpu : nullptr;
  sum_up(trace, timeline);
  timeline.copies = copies_of(own, trace);
  if (!trace.activities.empty()) {
    const Overview& overview = timeline.overview.emplace(overview_of(trace));
    timeline.kernel_us = overview.all.kernel_us;
    timeline.copy_us = overview.all.copy_us;
    name_uses(trace, overview, timeline);
    sort_by(trace.activities,
            [](const Activity& activity) { return std::pair{activity.issued, activity.start}; });
    timeline.ranges = uses_of_ranges(trace);
    timeline.operators = operator_reports(own, trace);
    order_for_replay(trace);
    try {
      timeline.remedies = remedies_for(gpu, trace, overview, timeline.warnings);
    } catch (const MeasureError& error) {
      timeline.warnings.push_back(std::string("no remedy has a price: ") + error.what());
    }
  }
  std::vector<Projection> projections;
  if (projector != nullptr && own != nullptr) {
    if (std::ranges::all_of(trace.gpus, [](const TracedGpu& each) { return each.name.empty(); }))
      timeline.warnings.push_back(
          "the file does not name its GPU, which is taken to be the profile's " +
          gpu.device().name);
    projections = project_works(gpu, *projector, trace, timeline.operators);
    if (timeline.overview) {
      timeline.projected_span_us =
          replay(trace, replay_costs(gpu, timeline.overview->pace),
                 {.scales = scales_of(gpu, projector->target(), trace, projections)})
              .span_us;
    }
  }
  timeline.kernels = kernels_of(trace, projections);
  timeline.settled = settled_kernels(trace, timeline);
  return timeline;
}

}  // namespace warpgauge
