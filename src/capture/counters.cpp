#include "capture/counters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "base/units.hpp"

namespace warpgauge {
namespace {

struct Registry {
  std::map<std::string, Spelling, std::less<>> spellings;
  std::vector<std::string> short_list;
  std::size_t count = 0;
};

Registry& registry() {
  static Registry all;
  return all;
}

Counter add_spellings(const std::vector<std::string>& spellings) {
  const Counter counter{registry().count++};
  for (std::size_t rank = 0; std::string name : spellings) {
    if (name.ends_with('~')) name.replace(name.size() - 1, 1, ".avg.pct_of_peak_sustained_elapsed");
    if (name.starts_with('+')) registry().short_list.push_back(name.erase(0, 1));
    registry().spellings.emplace(name, Spelling{counter, rank++});
  }
  return counter;
}

// What takes "Gbyte/s", "usecond" or "cycle/nsecond" to the units of CapturedLaunch.
double scale_of(std::string_view unit) {
  const auto parts = split(unit, '/');
  const double seconds = seconds_per_unit(parts.front());
  double scale = seconds > 0 ? seconds * 1e9 : 1;
  if (const std::string base = lowercase(parts.front());
      base.ends_with("byte") || base.ends_with("hz")) {
    for (const auto& [prefix, factor] :
         {std::pair{'k', 1e3}, {'m', 1e6}, {'g', 1e9}, {'t', 1e12}, {'p', 1e15}}) {
      if (base.starts_with(prefix)) scale = factor;
    }
  }
  const double per = parts.size() > 1 ? seconds_per_unit(parts[1]) : 0;
  return per > 0 ? scale / per : scale;
}

std::string name_in(std::string_view label, std::string_view unit) {
  // With --metrics, or with --print-metric-name, the label is the name or ends in it.
  const std::string_view last = label.substr(label.find_last_of(" (:") + 1);
  if (contains(last, "_")) return std::string(last.substr(0, last.find(')')));
  if (label == "Memory Throughput" && unit != "%") return "dram__bytes.sum.per_second";
  if (constexpr std::string_view kStall = "Stall "; label.starts_with(kStall) && unit == "inst") {
    std::string reason = lowercase(label.substr(kStall.size()));
    std::ranges::replace(reason, ' ', '_');
    return fmt::format("smsp__average_warps_issue_stalled_{}_per_issue_active.ratio", reason);
  }
  return std::string(label);
}

}  // namespace

Counter counter::add(std::initializer_list<std::string_view> spellings) {
  return add_spellings({spellings.begin(), spellings.end()});
}

std::vector<counter::Named> counter::add_each(std::string_view names,
                                              std::initializer_list<std::string_view> forms) {
  return collect(split(names, ' '), [&](std::string_view name) {
    return Named{std::string(name), add_spellings(collect(forms, [&](std::string_view form) {
                   return fmt::format(fmt::runtime(form), name);
                 }))};
  });
}

std::optional<Spelling> spelling_of(std::string_view label, std::string_view unit) {
  const auto found = registry().spellings.find(name_in(label, unit));
  if (found == registry().spellings.end()) return std::nullopt;
  Spelling spelling = found->second;
  // Milliseconds would otherwise pass for nanoseconds.
  if (spelling.counter.index == counter::kDuration.index && seconds_per_unit(unit) == 0)
    return std::nullopt;
  spelling.scale = scale_of(unit);
  spelling.is_whole = unit == "ns" || unit == "nsecond" || unit == "byte";
  return spelling;
}

std::string capture_command(std::string_view flags) {
  return fmt::format(
      "ncu {}--clock-control none --page raw --csv --log-file capture.csv --section SpeedOfLight "
      "--section LaunchStats "
      "--section Occupancy --section WarpStateStats --metrics {} PROGRAM",
      flags, joined(registry().short_list, ","));
}

}  // namespace warpgauge
