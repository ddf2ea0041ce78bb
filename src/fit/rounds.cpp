#include "fit/rounds.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "numerics/estimate.hpp"

namespace warpgauge {
namespace {

// Whether to keep a series.
auto keeper_of(const Recording& recording) {
  std::set<std::string> has_clean_round;
  for (const Series& series : recording.series) {
    if (series.round > 0 && !series.beside_copies) has_clean_round.insert(series.probe);
  }
  return [has_clean_round](const Series& series) {
    return !series.beside_copies || !has_clean_round.contains(series.probe);
  };
}

void add_round(const Series& round, Series& pooled) {
  const Estimate estimate = estimate_of(round);
  pooled.samples.push_back(estimate.value);
  pooled.sm_mhz.push_back(estimate.sm_mhz.value_or(0));
  pooled.interrupted += round.interrupted;
}

}  // namespace

Recording pool_rounds(Recording recording) {
  const auto keeps = keeper_of(recording);
  std::map<std::pair<std::string, std::string>, Series> cases;
  std::vector<Series> single;
  for (Series& series : recording.series) {
    if (series.round == 0) {
      single.push_back(std::move(series));
    } else if (keeps(series)) {
      const Series empty{.probe = series.probe,
                         .params = series.params,
                         .unit = series.unit,
                         .beside_copies = series.beside_copies};
      add_round(series,
                cases.try_emplace({series.probe, describe(series.params)}, empty).first->second);
    }
  }
  recording.series = std::move(single);
  for (auto& [name, pooled] : cases) {
    pooled.stable = is_stable(pooled.samples, kHostTolerance);
    recording.series.push_back(std::move(pooled));
  }
  std::set<std::tuple<std::string, std::string, std::string>> said;
  std::erase_if(recording.gaps, [&](const Gap& gap) {
    return gap.round > 0 && !said.emplace(gap.probe, describe(gap.params), gap.reason).second;
  });
  return recording;
}

std::vector<Recording> split_rounds(const Recording& recording) {
  const auto keeps = keeper_of(recording);
  std::map<double, std::vector<Series>> by_round;
  for (const Series& series : recording.series) {
    if (series.round > 0 && keeps(series)) by_round[series.round].push_back(series);
  }
  std::vector<Recording> rounds;
  rounds.reserve(by_round.size());
  for (auto& [round, series] : by_round)
    rounds.push_back({.device = recording.device, .series = std::move(series), .complete = true});
  return rounds;
}

}  // namespace warpgauge
