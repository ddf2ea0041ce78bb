// A whole program explained: where its time went, and what would shorten it.
#pragma once

#include "explain/kernel_times.hpp"
#include "timeline/operator_floors.hpp"
#include "timeline/remedies.hpp"

namespace warpgauge {

// All copies of one direction and kind of host memory.
struct CopyReport {
  std::string what;
  Total total{};
  Number bytes = 0;
  Number allowed_us = 0;
};

struct NamedUse {
  std::int64_t gpu;
  std::string name;  // a GPU's
  std::int64_t stream;
  TimeUse use;
};

struct Timeline {
  std::optional<Overview> overview;  // absent for a summary, which has only sums
  Number kernel_us;
  Number copy_us;
  std::vector<KernelTime> kernels;  // the most time first, like all here
  std::vector<CopyReport> copies;
  std::vector<NamedUse> gpus;
  std::vector<NamedUse> streams;
  std::vector<RangeUse> ranges;
  std::vector<OperatorReport> operators;
  std::vector<Remedy> remedies;
  std::vector<std::string> settled;  // kernels whose operators are near their floors
  Number projected_span_us;

  // The profile's, to hold the gaps against.
  Number launch_us, gap_us, round_trip_us;
  bool has_calls = false;
  bool same_gpu = true;
  std::vector<std::string> warnings;

  // "kernels", "copies" or "host"; empty for a summary.
  [[nodiscard]] std::string bottleneck() const;
  // The command that captures the kernels that are worth it, or empty.
  [[nodiscard]] std::string closer_look() const;
};

// `projector` may be null.
Timeline explain_trace(const Constants& gpu, Trace trace, const Projector* projector);

// `on` is the name of the GPU onto which it was projected, or empty.
Json json_of(const Timeline& timeline, const std::string& on = "");
std::string render_timeline(const Timeline& timeline, const std::string& on, std::size_t top);
std::string render_spans(const Timeline& before, const Timeline& after);

}  // namespace warpgauge
