// Where each SM sits and how fast it is. models.layout.sms has a row for each.
#include <algorithm>
#include <map>

#include "fit/partitions.hpp"
#include "fit/topics.hpp"
#include "fit/whole_gpu.hpp"

namespace warpgauge {
namespace {

using BySm = std::map<double, const Series*>;
using Rows = std::map<double, Json>;

// Empty unless the probe went through all SMs: the one it missed might be the odd one.
BySm by_sm(const Evidence& evidence, const char* probe) {
  constexpr std::size_t kMostSms = 1024;
  BySm cases;
  for (const Series* series : evidence.select(probe)) cases[param(*series, "sm")] = series;
  return evidence.finished(probe) && cases.size() <= kMostSms ? cases : BySm{};
}

struct Spread {
  Estimate least;
  Estimate middle;
  Estimate most;
};

// Adds a column to the rows, and sums it up.
std::optional<Spread> add_column(const BySm& cases, const std::string& name, Rows& rows,
                                 std::optional<Estimate> (*figure_of)(const Series&)) {
  Curve figures;
  for (const auto& [sm, series] : cases) {
    const auto figure = figure_of(*series);
    if (!figure) return std::nullopt;
    rows[sm][name] = rounded(figure->value);
    figures.push_back({sm, *figure});
  }
  if (figures.empty()) return std::nullopt;
  const auto [least, most] =
      std::ranges::minmax(figures, {}, [](const Point& point) { return point.y.value; });
  return Spread{least.y, estimate_of(figures), most.y};
}

std::optional<Estimate> as_measured(const Series& series) { return estimate_of(series); }

// By the second, so that an SM with a slow clock shows too.
std::optional<Estimate> gflop_s(const Series& series) {
  const auto rate = per_second(series);
  return rate ? std::optional(scaled(*rate, 2e-9)) : std::nullopt;
}

void fit_each_sm(const Evidence& evidence, Rows& rows, Findings& findings) {
  const BySm computing = by_sm(evidence, "layout.compute");
  if (!computing.empty()) findings.set("sm.count", static_cast<double>(computing.size()));
  if (const auto rates = add_column(computing, "fp32_gflop_s", rows, gflop_s)) {
    findings.set("sm.slowest_fp32_ratio", quotient(rates->least, rates->middle));
  }
  if (const auto rates = add_column(by_sm(evidence, "layout.bandwidth"), "l2_read_bytes_per_cycle",
                                    rows, as_measured)) {
    findings.set("l2.lone_sm_read_bytes_per_cycle", rates->middle);
    findings.set("sm.slowest_l2_read_ratio", quotient(rates->least, rates->middle));
  }
  if (const auto latencies =
          add_column(by_sm(evidence, "layout.latency"), "l2_latency_cycles", rows, as_measured)) {
    findings.set("l2.fastest_sm_latency_cycles", latencies->least);
    findings.set("l2.slowest_sm_latency_cycles", latencies->most);
  }
}

// Empty unless every SM has the same, sensible number of lines.
LatencyMatrix matrix_of(const BySm& cases) {
  LatencyMatrix matrix;
  for (const auto& entry : cases) {
    const auto& lines = matrix.emplace_back(entry.second->samples);
    if (lines.size() != matrix.front().size() || lines.size() < 16 || lines.size() > 256) return {};
  }
  return matrix;
}

// `prefix` begins two keys, near and far. Each is the median SM's median line of that kind.
void fit_near_and_far(const BySm& cases, const std::vector<std::size_t>& partitions,
                      const std::string& prefix, Findings& findings) {
  const LatencyMatrix matrix = matrix_of(cases);
  if (matrix.size() != partitions.size()) return;
  const auto homes = find_homes(matrix, partitions);
  for (const bool near : {true, false}) {
    Curve by_row;
    for (std::size_t row = 0; const auto& [sm, series] : cases) {
      Series chosen;
      for (std::size_t line = 0; line < homes.size(); ++line) {
        if ((homes[line] == partitions[row]) != near) continue;
        chosen.samples.push_back(series->samples[line]);
        if (!series->sm_mhz.empty()) chosen.sm_mhz.push_back(series->sm_mhz[line]);
      }
      if (!chosen.samples.empty()) by_row.push_back({sm, estimate_of(chosen)});
      ++row;
    }
    const std::string key = prefix + (near ? "near" : "far") + "_latency_cycles";
    if (by_row.empty()) {
      findings.withhold(key, {Status::not_applicable, "L2 is of one piece"});
    } else {
      findings.set(key, estimate_of(by_row));
    }
  }
}

void fit_partitions(const Evidence& evidence, Rows& rows, Findings& findings) {
  const BySm atomics = by_sm(evidence, "layout.homes");
  const BySm misses = by_sm(evidence, "layout.dram");
  const LatencyMatrix matrix = matrix_of(atomics);
  const auto partitions = matrix.empty() ? std::nullopt : find_partitions(matrix);
  if (!partitions) {
    for (const char* key : {"l2.partitions", "atomic.global_near_latency_cycles",
                            "atomic.global_far_latency_cycles"}) {
      if (!matrix.empty()) findings.undecided(key, "the SMs do not fall into clear groups");
    }
    for (const char* key : {"dram.near_latency_cycles", "dram.far_latency_cycles"}) {
      if (!misses.empty()) findings.undecided(key, "it needs the partitions, from layout.homes");
    }
    return;
  }
  std::vector<std::size_t> sizes(std::ranges::max(*partitions) + 1, 0);
  for (std::size_t row = 0; const auto& entry : atomics) {
    const std::size_t partition = (*partitions)[row++];
    rows[entry.first]["partition"] = partition;
    ++sizes[partition];
  }
  findings.set("l2.partitions", static_cast<double>(sizes.size()));
  findings.models["layout"]["partition_sms"] = sizes;
  fit_near_and_far(atomics, *partitions, "atomic.global_", findings);
  fit_near_and_far(misses, *partitions, "dram.", findings);
}

}  // namespace

void fit_layout(const Evidence& evidence, Findings& findings) {
  Rows rows;
  fit_partitions(evidence, rows, findings);
  fit_each_sm(evidence, rows, findings);
  for (const auto& [sm, columns] : rows) {
    findings.models["layout"]["sms"].emplace_back(Json{{"sm", exact(sm)}}).update(columns);
  }
}

}  // namespace warpgauge
