// Where each SM sits and how fast it is. models.layout.sms has a row for each.
#include <algorithm>
#include <map>

#include "fit/topics.hpp"
#include "numerics/partitions.hpp"
#include "topics/sync.hpp"

namespace warpgauge::layout {
namespace {

using BySm = std::map<double, const Series*>;
using Rows = std::map<double, Json>;

// Empty unless the probe went through all SMs: the one it missed might be the odd one.
BySm by_sm(const Evidence& evidence, const Probe& probe) {
  constexpr std::size_t kMostSms = 1024;
  BySm cases;
  for (const Series* series : evidence.select(probe)) cases[param(*series, kSm)] = series;
  const bool has_all = evidence.finished(probe) && evidence.holes_of(probe).empty();
  return has_all && cases.size() <= kMostSms ? cases : BySm{};
}

struct Spread {
  Estimate least;
  Estimate middle;
  Estimate most;
};

// Adds a column to the rows, and sums it up.
std::optional<Spread> add_column(const BySm& cases, const Param<>& column, Rows& rows,
                                 std::optional<Estimate> (*figure_of)(const Series&)) {
  Curve figures;
  for (const auto& [sm, series] : cases) {
    const auto figure = figure_of(*series);
    if (!figure) return std::nullopt;
    rows[sm][column.name] = rounded(figure->value);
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
  const BySm computing = by_sm(evidence, kSmCompute);
  if (!computing.empty()) findings.set(kSmCount, static_cast<double>(computing.size()));
  if (const auto rates = add_column(computing, kSms.fp32_rate, rows, gflop_s))
    findings.set(kSlowestFp32, quotient(rates->least, rates->middle));
  if (const auto rates =
          add_column(by_sm(evidence, kSmBandwidth), kSms.l2_rate, rows, as_measured)) {
    findings.set(kLoneSmRead, rates->middle);
    findings.set(kSlowestL2Read, quotient(rates->least, rates->middle));
  }
  if (const auto latencies =
          add_column(by_sm(evidence, kSmLatency), kSms.l2_latency, rows, as_measured)) {
    findings.set(kFastestSmLatency, latencies->least);
    findings.set(kSlowestSmLatency, latencies->most);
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

// Each figure is the median SM's median line of that kind.
void fit_near_and_far(const BySm& cases, const std::vector<std::size_t>& partitions,
                      const FigureInfo& near_figure, const FigureInfo& far_figure,
                      Findings& findings) {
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
    const FigureInfo& figure = near ? near_figure : far_figure;
    if (by_row.empty()) {
      findings.withhold(figure, {Status::not_applicable, "L2 is of one piece"});
    } else {
      findings.set(figure, estimate_of(by_row));
    }
  }
}

void fit_partitions(const Evidence& evidence, Rows& rows, Findings& findings) {
  const BySm atomics = by_sm(evidence, kHomes);
  const BySm misses = by_sm(evidence, kMisses);
  const LatencyMatrix matrix = matrix_of(atomics);
  const auto partitions = matrix.empty() ? std::nullopt : find_partitions(matrix);
  if (!partitions) {
    if (!matrix.empty())
      findings.undecided({kPartitions, sync::kNearAtomicLatency, sync::kFarAtomicLatency},
                         "the SMs do not fall into clear groups");
    if (!misses.empty())
      findings.undecided({kDramNearLatency, kDramFarLatency},
                         "it needs the partitions, from " + std::string(kHomes.name));
    return;
  }
  std::vector<std::size_t> sizes(std::ranges::max(*partitions) + 1, 0);
  for (std::size_t row = 0; const auto& entry : atomics) {
    const std::size_t partition = (*partitions)[row++];
    rows[entry.first][kSms.partition.name] = partition;
    ++sizes[partition];
  }
  findings.set(kPartitions, static_cast<double>(sizes.size()));
  findings.models["layout"]["partition_sms"] = sizes;
  fit_near_and_far(atomics, *partitions, sync::kNearAtomicLatency, sync::kFarAtomicLatency,
                   findings);
  fit_near_and_far(misses, *partitions, kDramNearLatency, kDramFarLatency, findings);
}

}  // namespace

void fit(const Evidence& evidence, Findings& findings) {
  Rows rows;
  fit_partitions(evidence, rows, findings);
  fit_each_sm(evidence, rows, findings);
  for (const auto& [sm, columns] : rows)
    place_of(kSms, findings.models).emplace_back(Json{{kSms.sm.name, exact(sm)}}).update(columns);
}

}  // namespace warpgauge::layout
