#include <fmt/format.h>

#include <algorithm>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "timeline/timeline.hpp"

namespace warpgauge {
namespace {

std::string count_text(double count) { return fmt::format("{:.0f}", count); }

std::string headline(const Timeline& timeline, const TimeUse& use) {
  const std::string bottleneck = timeline.bottleneck();
  const auto share = [&](double us) { return percent_text(Number(us) / use.span_us()); };
  const bool several = timeline.gpus.size() > 1;
  std::string verdict = "The kernels are the bottleneck: they run for " + share(use.kernel_us);
  if (bottleneck == "copies")
    verdict = "Copies are the bottleneck: they run, with no kernel beside them, for " +
              share(use.exposed_copy_us());
  if (bottleneck == "host")
    verdict = fmt::format("The host is the bottleneck: {} idle for {}",
                          several ? "all GPUs are" : "the GPU is", share(use.idle_us()));
  const double hidden_us = use.copy_us - use.exposed_copy_us();
  const TextRows rows{
      {"", "kernels", time_text(use.kernel_us), share(use.kernel_us), ""},
      {"", "copies", time_text(use.exposed_copy_us()), share(use.exposed_copy_us()),
       hidden_us > 0.01 * use.copy_us ? fmt::format("and {} behind kernels", time_text(hidden_us))
                                      : ""},
      {"", "idle", time_text(use.idle_us()), share(use.idle_us()), ""}};
  return fmt::format(
      "{} of a span of {}.\n{}\n", verdict, time_text(use.span_us()),
      aligned_table(rows, [](std::size_t column) { return column == 2 || column == 3; }));
}

std::string summary_headline(const Timeline& timeline) {
  std::vector<std::string> parts;
  if (timeline.kernel_us) parts.push_back("kernels take " + time_text(timeline.kernel_us));
  if (timeline.copy_us) parts.push_back("copies take " + time_text(timeline.copy_us));
  std::string text = fmt::format("In this summary, {}.\n", joined(parts, ", and "));
  double launches = 0;
  for (const KernelTime& kernel : timeline.kernels)
    launches += static_cast<double>(kernel.launches);
  if (launches * timeline.launch_us > timeline.kernel_us) {
    text +=
        fmt::format("Their {:.0f} launches would cost this host {}, unless a graph makes them.\n",
                    launches, time_text(launches * timeline.launch_us));
  }
  return text +
         "It shows no idle time, so it gives no bottleneck and no prices. 'nsys export -t sqlite' "
         "and 'nvprof --csv --print-gpu-trace' do.\n\n";
}

std::string cause_text(const Timeline& timeline, const Idleness& idleness, IdleCause cause) {
  const auto against = [](const char* words, const char* cost, Number us) {
    return us ? fmt::format("{}; {} {} here", words, cost, time_text(us)) : words;
  };
  switch (cause) {
    case IdleCause::launches:
      return against(timeline.has_calls ? "the next launch is not there yet" : "short gaps",
                     "a launch costs", timeline.launch_us);
    case IdleCause::queued:
      return against("between queued activities", "a queued empty kernel takes", timeline.gap_us);
    case IdleCause::copy_calls:
      return "the host is in a copy's call, as when it stages pageable memory";
    case IdleCause::waits:
      return against("the host has waited for the GPU", "a round trip costs",
                     timeline.round_trip_us);
    case IdleCause::pauses:
      break;
  }
  std::vector<std::string> parts{"pauses of the host, the longest " +
                                 time_text(idleness.longest_pause_us)};
  for (const auto& [name, us] : largest_first(idleness.calls_in_pauses)) {
    if (parts.size() <= 3 && us >= 0.05 * idleness.causes.at(cause).us)
      parts.push_back(fmt::format("{} in {}", time_text(us), shown_name(name)));
  }
  return joined(parts, "; ");
}

std::string idle_table(const Timeline& timeline, const Idleness& idleness) {
  std::vector<std::pair<IdleCause, Total>> causes(idleness.causes.begin(), idleness.causes.end());
  std::ranges::stable_sort(causes, std::greater{},
                           [](const auto& cause) { return cause.second.us; });
  TextRows rows{{"time", "gaps", "mean", "cause"}};
  for (const auto& [cause, total] : causes) {
    rows.push_back({time_text(total.us), count_text(total.count), time_text(total.us / total.count),
                    cause_text(timeline, idleness, cause)});
  }
  return titled_table("Idle time", std::move(rows), 3, causes.size());
}

std::string copy_table(const std::vector<CopyReport>& all) {
  const auto rate = [](Number bytes, Number us) {
    const Number gb_s = bytes / us / 1e3;
    return gb_s ? fmt::format("{:.{}f}", *gb_s, gb_s < 1 ? 3 : 1) : "-";
  };
  TextRows rows{{"time", "count", "mean size", "GB/s", "could be", "copy"}};
  for (const auto& [what, total, bytes, allowed] : all) {
    rows.push_back({time_text(total.us), count_text(total.count),
                    bytes ? format_bytes(*bytes / total.count) : "-", rate(bytes, total.us),
                    rate(bytes, allowed), what});
  }
  return titled_table("Copies, against the measured rate at their sizes with pinned memory",
                      std::move(rows), 5, all.size());
}

// One alone would repeat the headline.
std::string use_table(const std::vector<NamedUse>& uses, bool of_streams, std::size_t top) {
  if (uses.size() < 2) return "";
  TextRows rows{{"kernels", "copies", "idle", "GPU", of_streams ? "stream" : "name"}};
  for (const auto& [gpu, name, stream, use] : uses) {
    rows.push_back({time_text(use.kernel_us), time_text(use.copy_us), time_text(use.idle_us()),
                    std::to_string(gpu), of_streams ? std::to_string(stream) : shown_name(name)});
  }
  return titled_table(of_streams ? "Streams, each from its first activity to its last" : "GPUs",
                      std::move(rows), of_streams ? 5 : 4, top);
}

std::string range_table(const std::vector<RangeUse>& ranges, std::size_t top) {
  TextRows rows{{"kernels", "copies", "idle", "on the host", "count", "range"}};
  for (const RangeUse& range : ranges) {
    rows.push_back({time_text(range.kernel_us), time_text(range.copy_us), time_text(range.idle_us),
                    time_text(range.on_host.us), count_text(range.on_host.count),
                    shown_name(range.name)});
  }
  return titled_table("Ranges, by what was issued within them", std::move(rows), 5, top);
}

std::string operator_table(const std::vector<OperatorReport>& operators, std::size_t top) {
  TextRows rows{{"time", "calls", "floor", "of floor", "achieved", "operator"}};
  for (const OperatorReport& report : operators) {
    const OperatorNeeds& needs = report.needs;
    const double call_us = report.use.calls.us / report.use.calls.count;
    const double bytes = needs.read_bytes + needs.written_bytes;
    // No GPU multiplies so slowly that a product with fewer FLOP per byte is held by that.
    constexpr double kLeastIntensity = 20;
    const std::string achieved = needs.flop > kLeastIntensity * bytes
                                     ? format_quantity(needs.flop / call_us / 1e6, "TFLOP/s")
                                     : format_quantity(bytes / call_us / 1e3, "GB/s");
    rows.push_back({time_text(report.use.calls.us), count_text(report.use.calls.count),
                    time_text(report.floor_us), percent_text(report.floor_us / report.use.calls.us),
                    achieved, shown_name(needs.name + ' ' + needs.shapes, 90)});
  }
  return titled_table("Operators, against their floors", std::move(rows), 5, top);
}

std::string remedy_table(const Timeline& timeline, double span_us) {
  TextRows rows{{"span", "gain", "remedy", ""}};
  for (const Remedy& remedy : timeline.remedies) {
    rows.push_back(
        {time_text(remedy.span_us),
         (remedy.is_bound ? "up to " : "") + percent_text(1 - (remedy.span_us / span_us)),
         remedy.name, remedy.what});
  }
  return titled_table("Remedies, each with the span that it would leave", std::move(rows), 2,
                      timeline.remedies.size()) +
         "A profiler slows the host, so without one the GPU is idle for less, and remedies for "
         "that "
         "gain less.\n" +
         (timeline.has_calls ? ""
                             : "This file lacks the host's calls, so any wait or staging is taken "
                               "for dispatch.\n");
}

}  // namespace

std::string render_timeline(const Timeline& timeline, const std::string& on, std::size_t top) {
  const auto& overview = timeline.overview;
  std::string text = overview ? headline(timeline, overview->all) : summary_headline(timeline);
  text += kernel_table(timeline.kernels, {}, top) + copy_table(timeline.copies);
  if (overview) text += idle_table(timeline, overview->idleness);
  text += use_table(timeline.gpus, false, top) + use_table(timeline.streams, true, top) +
          range_table(timeline.ranges, top) + operator_table(timeline.operators, top) +
          projection_text(timeline.kernels, on, top);
  if (timeline.projected_span_us) {
    text += fmt::format("With this host, the span on {} would be {}.\n\n", printable(on),
                        time_text(timeline.projected_span_us));
  }
  if (overview) text += remedy_table(timeline, overview->all.span_us());
  if (const std::string command = timeline.closer_look(); !command.empty())
    return text +
           fmt::format(
               "For a closer look at the longest kernels, explain what this captures:\n  {}\n",
               command);
  if (timeline.kernels.empty()) return text;
  return text +
         "No kernel stands out for ncu: each takes under 5% of the kernels' time, is near its "
         "floor, is as short as a launch, or is a collective.\n";
}

std::string render_spans(const Timeline& before, const Timeline& after) {
  if (!before.overview || !after.overview) return "";
  TextRows rows{{"span", "kernels", "copies", "idle", "bottleneck", ""}};
  const auto add = [&](const char* when, const Timeline& timeline, const TimeUse& use) {
    rows.push_back({time_text(use.span_us()), time_text(use.kernel_us),
                    time_text(use.exposed_copy_us()), time_text(use.idle_us()),
                    timeline.bottleneck(), when});
  };
  add("before", before, before.overview->all);
  add("after", after, after.overview->all);
  return titled_table("Before and after", std::move(rows), 4, 2);
}

}  // namespace warpgauge
