// Each instruction's figures, and the SM's lanes and schedulers.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fit/topics.hpp"
#include "fit/whole_gpu.hpp"
#include "profile/compute_types.hpp"

namespace warpgauge {
namespace {

constexpr const char* kLatency = "instruction.latency";
constexpr const char* kThroughput = "instruction.throughput";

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
  for (const Series* series : evidence.select("instruction.surface")) {
    const Cell cell{param(*series, "chains"), param(*series, "warps"), median(series->samples)};
    if (cell.chains >= 1 && cell.warps >= 1) cells.push_back(cell);
  }
  if (cells.empty() || !evidence.finished("instruction.surface")) return;
  const auto model = best_issue_model(cells);
  for (const auto& [key, part] : {std::pair{"sm.schedulers", &IssueModel::schedulers},
                                  {"sm.fp32_lanes", &IssueModel::lanes}}) {
    if (model) {
      findings.set(key, (*model).*part);
    } else {
      findings.undecided(key, "no one count of schedulers and lanes explains the rates");
    }
  }
  for (const Cell& cell : cells) {
    Json row{{"chains", exact(cell.chains)},
             {"warps", exact(cell.warps)},
             {"op_per_cycle", rounded(cell.rate)}};
    if (model) row["residual"] = rounded_share(model->residual(cell));
    findings.models["issue"].push_back(std::move(row));
  }
}

void fit_float_type(const Evidence& evidence, const std::string& type, Findings& findings) {
  const Fields op{{"op", type}};
  findings.take(type + ".latency_cycles", kLatency, op);
  findings.take(type + ".flop_per_cycle", kThroughput, op, 2);
  const auto runs = evidence.select(kThroughput, op);
  if (runs.empty()) return findings.withhold(type + ".tflop_s", evidence.absence(kThroughput, op));
  set_whole_gpu_rate(type + ".tflop_s", *runs.back(), 2e-12, evidence, findings);
}

}  // namespace

void fit_instructions(const Evidence& evidence, Findings& findings) {
  for (const InstructionType& type : kFloatTypes) fit_float_type(evidence, type.name, findings);
  for (const InstructionType& type : kOtherInstructions) {
    const Fields op{{"op", type.name}};
    findings.take(fmt::format("instruction.{}.latency_cycles", type.name), kLatency, op);
    findings.take(fmt::format("instruction.{}.op_per_cycle", type.name), kThroughput, op);
  }
  fit_surface(evidence, findings);
}

}  // namespace warpgauge
