// The tables of shapes, the groups of SMs that clusters join, and the SMs that fill a level.
#include "topics/tiles.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "fit/topics.hpp"
#include "numerics/staircase.hpp"
#include "samples/codec.hpp"

namespace warpgauge::tiles {
namespace {

// A shape's two cases make one row.
void add_shapes(const ShapeTable& table, const Evidence& evidence, Findings& findings) {
  std::map<std::string, std::size_t> places;
  for (const Series* series : evidence.select(table.probe)) {
    Fields shape = series->params;
    shape.erase(kDependent.name);
    shape.erase(kWork.name);
    Json& rows = place_of(table, findings.models);
    const auto [place, is_new] = places.emplace(describe(shape), rows.size());
    Json& row = is_new ? rows.emplace_back(json_of(shape)) : rows[place->second];
    const double cycles = median(series->samples);
    const bool is_dependent = kDependent.in(series->params) == true;
    row[is_dependent ? "latency_cycles" : "cycles"] = rounded(cycles);
    if (!is_dependent && table.rate != nullptr)
      row[table.rate] = rounded(param(*series, kWork) / cycles);
  }
}

void fit_least_n(const Evidence& evidence, Findings& findings) {
  const auto rate = [](const Series* series) {
    return param(*series, kWork) / median(series->samples);
  };
  const auto all = evidence.select(kWgmmas, {kDependent(false)});
  if (all.empty() || !evidence.finished(kWgmmas)) return;
  const double best = rate(std::ranges::max(all, {}, rate));
  for (const auto& [figure, source] : {std::pair{&kLeastRegisterN, kSourceOfA("registers")},
                                       {&kLeastSharedN, kSourceOfA("shared")}}) {
    Number least;
    for (const Series* series : evidence.select(kWgmmas, {kDependent(false), source})) {
      if (rate(series) >= 0.95 * best) least = smaller(least, kColumns.in(series->params));
    }
    least ? findings.set(*figure, *least)
          : findings.undecided(*figure, "no N comes within 5% of the best rate");
  }
}

void fit_groups(const Evidence& evidence, Findings& findings) {
  for (const Series* census : evidence.select(kClusterCensus)) {
    std::map<double, double> members;
    for (const double group : census->samples) ++members[group];
    std::vector<double> groups;
    for (const auto& [group, sms] : members) {
      if (sms > 1) groups.push_back(sms);
    }
    std::ranges::sort(groups, std::greater());
    const double blocks = param(*census, kClusterBlocks);
    const auto unreached = static_cast<double>(members.size() - groups.size());
    // Each cluster that the driver says fits must have a place, or some were missed.
    double places = 0;
    for (const double sms : groups) places += std::floor(sms / blocks);
    const bool is_whole = !groups.empty() && places == param(*census, kResident);
    place_of(kGroupTable, findings.models)
        .push_back({{kClusterBlocks.name, exact(blocks)},
                    {kResident.name, exact(param(*census, kResident))},
                    {"groups", is_whole ? Json(collect(groups, exact)) : Json()},
                    {"unreached_sms", is_whole ? exact(unreached) : Json()}});
    if (blocks != 8) continue;
    findings.undecided({kGroups, kLargestGroup, kUnreachedSms},
                       "the groups seen do not hold as many clusters as the driver says fit");
    if (!is_whole) continue;
    findings.set(kGroups, static_cast<double>(groups.size()));
    findings.set(kLargestGroup, groups.front());
    findings.set(kUnreachedSms, unreached);
  }
}

void fit_filling(const FigureInfo& figure, Option level, const Evidence& evidence,
                 Findings& findings) {
  const Curve curve = evidence.sweep(kSmSweep, {level}, kSms);
  if (curve.size() < 3 || !evidence.finished(kSmSweep))
    return findings.withhold(figure, evidence.absence(kSmSweep, {level}));
  findings.undecided(figure, "the rate does not rise with the SMs");
  findings.set(figure, crossing(curve, 0.9 * curve.back().y.value));
}

}  // namespace

void fit(const Evidence& evidence, Findings& findings) {
  for (const ShapeTable* table : kShapeTables) add_shapes(*table, evidence, findings);
  fit_least_n(evidence, findings);
  fit_groups(evidence, findings);
  findings.add_cases(kSmCurves);
  fit_filling(kL2FillingSms, kLevel("l2"), evidence, findings);
  fit_filling(kDramFillingSms, kLevel("dram"), evidence, findings);
}

}  // namespace warpgauge::tiles
