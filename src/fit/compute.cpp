// The FMAs' peaks, and the SM's lanes and schedulers.
#include "topics/compute.hpp"

#include <algorithm>
#include <cmath>

#include "fit/topics.hpp"

namespace warpgauge::compute {
namespace {

struct Cell {
  double chains;
  double warps;
  double rate;
};

// The SM's time is its busiest scheduler's: that issues its warps' instructions one after another,
// but a chain's no faster than their latency.
struct IssueModel {
  double schedulers;
  double lanes;
  double latency;

  [[nodiscard]] double residual(const Cell& cell) const {
    constexpr double kWarp = 32;
    const double issuing =
        std::ceil(cell.warps / schedulers) * cell.chains * kWarp * schedulers / lanes;
    return 1 - (kWarp * cell.warps * cell.chains / std::max(latency, issuing) / cell.rate);
  }

  [[nodiscard]] double loss(const std::vector<Cell>& cells) const {
    double total = 0;
    for (const Cell& cell : cells) total += std::min(std::abs(residual(cell)), 0.2);
    return total / static_cast<double>(cells.size());
  }
};

std::optional<IssueModel> best_issue_model(const std::vector<Cell>& cells) {
  std::vector<double> latencies;
  for (const Cell& cell : cells) {
    if (cell.chains == 1 && cell.warps <= 3) latencies.push_back(32 * cell.warps / cell.rate);
  }
  if (latencies.empty() || cells.size() < 30) return std::nullopt;
  std::vector<std::pair<double, IssueModel>> models;
  for (int schedulers = 1; schedulers <= 8; ++schedulers) {
    for (int lanes_each = 4; lanes_each <= 64; lanes_each *= 2) {
      const IssueModel model{1.0 * schedulers, 1.0 * schedulers * lanes_each, median(latencies)};
      models.emplace_back(model.loss(cells), model);
    }
  }
  std::ranges::stable_sort(models, {}, [](const auto& entry) { return entry.first; });
  const bool clear = models[0].first < 0.06 && models[1].first > models[0].first + 0.01;
  return clear ? std::optional(models[0].second) : std::nullopt;
}

void fit_surface(const Evidence& evidence, Findings& findings) {
  std::vector<Cell> cells;
  for (const Series* series : evidence.select(kSurface)) {
    const Cell cell{param(*series, kChains), param(*series, kWarps), median(series->samples)};
    if (cell.chains >= 1 && cell.warps >= 1) cells.push_back(cell);
  }
  if (cells.empty() || !evidence.finished(kSurface)) return;
  const auto model = best_issue_model(cells);
  findings.undecided({kSchedulers, kFp32Lanes},
                     "no one count of schedulers and lanes explains the rates");
  if (model) {
    findings.set(kSchedulers, model->schedulers);
    findings.set(kFp32Lanes, model->lanes);
  }
  for (const Cell& cell : cells) {
    Json row{{kChains.name, exact(cell.chains)},
             {kWarps.name, exact(cell.warps)},
             {kIssueTable.y.name, rounded(cell.rate)}};
    if (model) row["residual"] = rounded_share(model->residual(cell));
    place_of(kIssueTable, findings.models).push_back(std::move(row));
  }
}

void fit_peak(const Evidence& evidence, const Instruction& fma, Findings& findings) {
  const Fields op{kOp(fma.name)};
  const auto runs = evidence.select(kManyChains, op);
  if (runs.empty()) return findings.withhold(*fma.tflop_s, evidence.absence(kManyChains, op));
  findings.set_whole_gpu_rate(*fma.tflop_s, *runs.back(), 2e-12);
}

}  // namespace

void fit(const Evidence& evidence, Findings& findings) {
  for (const Instruction* fma : kFmas) fit_peak(evidence, *fma, findings);
  fit_surface(evidence, findings);
}

}  // namespace warpgauge::compute
