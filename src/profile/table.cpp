#include "profile/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.hpp"
#include "base/units.hpp"
#include "profile/figures.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

using Metrics = std::vector<const Metric*>;

std::string value_cells(const Profile& profile, const Metric& metric, double value) {
  std::vector<std::string> notes;
  const FigureInfo* info = find_figure(metric.key);
  const Metric* twin =
      info != nullptr && info->in_ns != nullptr ? profile.find(info->in_ns->key) : nullptr;
  if (twin != nullptr && twin->value) notes.push_back(format_quantity(*twin->value, twin->unit));
  if (metric.interval && value != 0) {
    const double percent = 50 * (metric.interval->high - metric.interval->low) / std::abs(value);
    if (percent >= 0.5) notes.push_back(fmt::format("+-{:.1f}%", percent));
  }
  if (!metric.stable) notes.emplace_back("unstable");
  if (metric.unproven) notes.emplace_back("unproven probe");
  if (metric.status == Status::lower_bound) notes.push_back("or more: " + metric.reason);
  return fmt::format("{:<16} {}", format_quantity(value, metric.unit), joined(notes, ", "));
}

// A twin is shown beside its cycles, and has no row of its own.
Metrics rows_of(const Profile& profile, const KeyFilter& wanted) {
  Metrics rows = in_catalogue_order(profile);
  std::erase_if(rows, [&](const Metric* row) {
    if (wanted && !wanted(row->key)) return true;
    if (!row->key.ends_with("_ns")) return false;
    const std::string twin = row->key.substr(0, row->key.size() - 2) + "cycles";
    return profile.find(twin) != nullptr && (!wanted || wanted(twin));
  });
  return rows;
}

// Takes out the topics of which nothing was measured, and names them in one line.
std::string fold_skipped_topics(Metrics& rows) {
  std::set<std::string_view> measured;
  for (const Metric* row : rows) {
    if (row->status != Status::skipped) measured.insert(group_of(row->key));
  }
  std::vector<std::string> folded;
  for (const Metric* row : rows) {
    const std::string_view topic = group_of(row->key);
    if (!measured.contains(topic) && (folded.empty() || folded.back() != topic))
      folded.emplace_back(topic);
  }
  std::erase_if(rows, [&](const Metric* row) { return !measured.contains(group_of(row->key)); });
  return folded.empty()
             ? ""
             : "\nSkipped in this run ('get' says why): " + printable(joined(folded, ", ")) + '\n';
}

}  // namespace

Metrics in_catalogue_order(const Profile& profile) {
  std::multimap<std::ptrdiff_t, const Metric*> places;
  for (const Metric& metric : profile.metrics)
    places.emplace(
        std::ranges::find(catalogue(), metric.key, &FigureInfo::key) - catalogue().begin(),
        &metric);
  return collect(places, [](const auto& place) { return place.second; });
}

std::string heading_of(const Profile& profile, std::size_t like_gpus) {
  const auto say = [](const Json& object, const std::string& key) {
    return printable(text_of(member(object, key), "?"));
  };
  const Device gpu = profile.gpu();
  const std::string whose = like_gpus > 1 ? fmt::format("Medians of {} GPUs", like_gpus)
                                          : "GPU " + text_of(exact(gpu.index), "?");
  std::string text = fmt::format(
      "{}: {} SMs, compute capability {}\n{} of {}, driver {}, {}", printable(gpu.title("?")),
      text_of(exact(gpu.sm_count), "?"), printable(or_else(gpu.compute_capability, "?")), whose,
      say(profile.host, "name"), say(profile.run, "driver_version"), say(profile.run, "start"));
  if (const Json& seconds = member(profile.run, "seconds"); seconds.is_number() && like_gpus == 1)
    text += fmt::format(", {:.1f} s", seconds.get<double>());
  return text + (member(profile.run, "complete") == false ? ", partial\n" : "\n");
}

std::string short_cell(const Metric* metric) {
  if (metric != nullptr && is_trouble(metric->status)) return std::string(name_of(metric->status));
  if (metric == nullptr || !metric->value) return "-";
  return (metric->status == Status::lower_bound ? ">= " : "") +
         format_quantity(*metric->value, metric->unit);
}

std::string render_columns(const std::vector<Profile>& profiles, const KeyFilter& wanted) {
  std::vector<std::vector<std::string>> rows{collect(gpu_labels(profiles), printable)};
  rows[0].insert(rows[0].begin(), "");
  std::set<std::string> listed;
  for (const Profile& each : profiles) {
    for (const Metric* metric : rows_of(each, wanted)) {
      if (!listed.insert(metric->key).second) continue;
      std::vector row{metric->key};
      for (const Profile& profile : profiles) row.push_back(short_cell(profile.find(metric->key)));
      if (wanted || std::ranges::count(row, "-") < std::ssize(profiles))
        rows.push_back(collect(row, printable));
    }
  }
  return aligned_table(rows, [](std::size_t column) { return column > 0; });
}

std::string render_table(const Profile& profile, bool colour, const KeyFilter& wanted) {
  constexpr std::size_t kWidestKey = 44;
  Metrics rows = rows_of(profile, wanted);
  const std::string skipped = wanted ? "" : fold_skipped_topics(rows);
  std::size_t width = 0;
  for (const Metric* row : rows) width = std::clamp(row->key.size(), width, kWidestKey);

  std::string table = heading_of(profile);
  const Metric* previous = nullptr;
  for (const Metric* row : rows) {
    const bool new_topic = previous == nullptr || group_of(previous->key) != group_of(row->key);
    std::string cells;
    if (row->value) {
      cells = value_cells(profile, *row, *row->value);
    } else {
      const bool same_reason = !new_topic && previous->reason == row->reason;
      cells = fmt::format("{:<16} {}", name_of(row->status), same_reason ? "\"" : row->reason);
    }
    std::string line = printable(trim(fmt::format("{:<{}}  {}", row->key, width, cells)));
    if (!row->value) line = in_ink(line, is_trouble(row->status) ? Ink::red : Ink::faint, colour);
    table += fmt::format("{}{}\n", new_topic ? "\n" : "", line);
    previous = row;
  }
  return table + skipped;
}

}  // namespace warpgauge
