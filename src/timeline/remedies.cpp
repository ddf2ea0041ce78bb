#include "timeline/remedies.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "topics/launches.hpp"
#include "topics/link.hpp"

namespace warpgauge {
namespace {

// Of the span.
constexpr double kLeastGain = 0.01;

const link::Way& pinned_way(const Work& work) {
  return work.kind == WorkKind::to_device ? link::kPinnedH2d : link::kPinnedD2h;
}

// A graph's launch takes the host a share of a kernel's launch for each node, and a far larger one
// where a profiler traces the nodes. The shares are those of Nsight Systems and PyTorch's profiler
// on Hopper.
GraphCosts graph_costs(const Constants& gpu, double launch_us, bool traces_nodes) {
  const double node_us = gpu(launches::kGraphNode);
  if (traces_nodes)
    return {.host_us = 0.2 * launch_us, .gap_us = 0.2 * node_us, .least_node_us = node_us};
  return {.host_us = 0.035 * launch_us, .gap_us = 0, .least_node_us = node_us};
}

class Pricer {
 public:
  Pricer(const Constants& gpu, const Trace& trace, const Overview& overview)
      : gpu_(gpu),
        trace_(trace),
        costs_(replay_costs(gpu, overview.pace)),
        span_us_(overview.all.span_us()) {}

  void graph() {
    const GraphCosts costs = graph_costs(gpu_, costs_.launch_us, trace_.traces_graph_nodes);
    const Replayed after = replay(trace_, costs_, {.graph = costs});
    if (!gains(after)) return;
    std::string what = fmt::format("Replay {} launches as CUDA graphs", after.changed);
    if (trace_.traces_graph_nodes) {
      const Replayed untraced =
          replay(trace_, costs_, {.graph = graph_costs(gpu_, costs_.launch_us, false)});
      if (untraced.span_us < 0.95 * after.span_us)
        what += fmt::format(" ({} where their nodes are not traced)",
                            format_microseconds(untraced.span_us));
    }
    remedies.push_back({"graph", after.span_us, what + '.'});
    together_.graph = costs;
  }

  void pinned() {
    const auto times = times_of([&](const Work& work) -> Number {
      const bool is_inline = work.kind == WorkKind::to_device && work.bytes <= kInlineCopyBytes;
      if (work.memory != HostMemory::pageable || is_inline) return std::nullopt;
      return gpu_(pinned_way(work).latency) + gpu_.microseconds(work.bytes, pinned_way(work).rate);
    });
    if (const Replayed after = played({.pinned_us = times}, times); gains(after)) {
      remedies.push_back({"pinned", after.span_us,
                          fmt::format("Pin the host memory of {} copies, once, with cudaHostAlloc "
                                      "or pin_memory.",
                                      after.changed)});
      together_.pinned_us = times;
    }
  }

  void batch() {
    const auto times = times_of([&](const Work& work) -> Number {
      const link::Way& way = pinned_way(work);
      if (work.bytes > gpu_(way.half_rate_bytes)) return std::nullopt;
      return gpu_.microseconds(work.bytes, way.rate);
    });
    if (const Replayed after = played({.batched_us = times}, times); gains(after)) {
      remedies.push_back(
          {"batch", after.span_us, "Pack small copies that follow each other into one."});
      together_.batched_us = times;
    }
  }

  // It follows the three above.
  void together() {
    if (remedies.size() < 2) return;
    const std::string names = joined(collect(remedies, &Remedy::name), " and ");
    remedies.push_back({"together", replay(trace_, costs_, together_).span_us,
                        fmt::format("Apply {} at once.", names)});
  }

  void overlap() {
    std::vector<std::array<double, 3>> links(trace_.gpus.size());  // in, out, and both at once
    for (std::size_t i = 0; i < trace_.works.size(); ++i) {
      const Work& work = trace_.works[i];
      if (!work.crosses_host_link()) continue;
      const Total& total = trace_.totals[i];
      const Number pinned_us =
          work.memory == HostMemory::pageable ? total.count * allowed_us(gpu_, work) : Number();
      auto& link = links[trace_.streams[work.stream].gpu];
      link.at(work.kind == WorkKind::to_device ? 0 : 1) += *smaller(total.us, pinned_us);
      link[2] += (total.count * work.bytes / gpu_.find(link::kDuplex) / 1e3).value_or(0);
    }
    double link_us = 0;
    for (const auto& link : links) link_us = std::max(link_us, std::ranges::max(link));
    if (link_us < kLeastGain * span_us_) return;
    const double us = std::max(link_us, replay(trace_, costs_, {.no_host_copies = true}).span_us);
    const auto pinned = std::ranges::find(remedies, "pinned", &Remedy::name);
    if (us > (pinned == remedies.end() ? span_us_ : pinned->span_us) - (kLeastGain * span_us_))
      return;
    remedies.push_back({"overlap", us,
                        "Copy pinned memory on streams of its own, in pieces, while kernels run.",
                        true});
  }

  void waits() {
    if (!trace_.has_calls) return;
    if (const Replayed after = replay(trace_, costs_, {.no_waits = true}); gains(after)) {
      remedies.push_back({"waits", after.span_us,
                          fmt::format("Let the host run ahead, past {} for the GPU, such as "
                                      "cudaStreamSynchronize or .item().",
                                      counted(after.changed, "wait")),
                          true});
    }
  }

  std::vector<Remedy> remedies;

 private:
  [[nodiscard]] bool gains(const Replayed& after) const {
    return after.changed > 0 && after.span_us < (1 - kLeastGain) * span_us_;
  }

  // For each copy over the host link whose size is known.
  template <class TimeOf>
  [[nodiscard]] std::vector<double> times_of(const TimeOf& time_of) const {
    return collect(trace_.works, [&](const Work& work) {
      return work.crosses_host_link() && work.bytes > 0 ? time_of(work).value_or(-1) : -1;
    });
  }

  [[nodiscard]] Replayed played(const Changes& changes, const std::vector<double>& times) const {
    return std::ranges::max(times) < 0 ? Replayed{} : replay(trace_, costs_, changes);
  }

  const Constants& gpu_;
  const Trace& trace_;
  ReplayCosts costs_;
  double span_us_;
  Changes together_;
};

}  // namespace

ReplayCosts replay_costs(const Constants& gpu, const HostPace& pace) {
  return {.launch_us = pace.launch_us ? *pace.launch_us : gpu(launches::kEnqueue),
          .dispatch_us = pace.dispatch_us,
          .longest_dispatch_us = pace.longest_dispatch_us,
          .gap_us = gpu(launches::kDeviceGap),
          .half_trip_us = gpu(launches::kRoundTrip) / 2,
          .sm_count = gpu.device(&Device::sm_count),
          .upload_bytes_per_us = gpu.find(link::kPinnedH2d.rate).value_or(0) * 1e3};
}

Number allowed_us(const Constants& gpu, const Work& work) {
  const auto at = [&](const FigureInfo& rate, double bytes) {
    return bytes > 0 ? bytes / gpu.find(rate) / 1e3 : Number();
  };
  if (work.crosses_host_link())
    return gpu.find(pinned_way(work).latency) + at(pinned_way(work).rate, work.bytes);
  if (work.kind == WorkKind::to_peer)
    return gpu.find(link::kPeerLatency) + at(link::kPeerWrite, work.bytes);
  // Within the GPU, a small one takes a launch and may stay in L2.
  const Number in_dram = work.kind == WorkKind::memset ? at(memory::kDramWrite, work.bytes)
                                                       : at(memory::kDramMemcpy, 2 * work.bytes);
  return gpu.find(launches::kDeviceGap) + in_dram;
}

std::vector<Remedy> remedies_for(const Constants& gpu, const Trace& trace, const Overview& overview,
                                 std::vector<std::string>& warnings) {
  Pricer pricer(gpu, trace, overview);
  for (const auto& [name, price] : {std::pair{"graph", &Pricer::graph},
                                    {"pinned", &Pricer::pinned},
                                    {"batch", &Pricer::batch},
                                    {"together", &Pricer::together},
                                    {"overlap", &Pricer::overlap},
                                    {"waits", &Pricer::waits}}) {
    try {
      (pricer.*price)();
    } catch (const MeasureError& error) {
      warnings.push_back(fmt::format("the remedy '{}' has no price: {}", name, error.what()));
    }
  }
  std::ranges::stable_sort(pricer.remedies, {}, &Remedy::span_us);
  return pricer.remedies;
}

}  // namespace warpgauge
