// Resident blocks, register spills and the tail wave.
#include "topics/occupancy.hpp"

#include <algorithm>

#include "fit/topics.hpp"
#include "numerics/line.hpp"

namespace warpgauge::occupancy {
namespace {

void fit_residency(const Evidence& evidence, Findings& findings) {
  const Probe& probe = kCensus;
  const auto cases = evidence.select(probe);
  if (cases.empty() || !evidence.finished(probe)) return;
  findings.add_cases({probe, {"occupancy", "resident"}}, "blocks");
  double blocks = 0;
  double threads = 0;
  double registers = 0;
  double agreeing = 0;
  for (const Series* series : cases) {
    const double seen = median(series->samples);
    blocks = std::max(blocks, seen);
    threads = std::max(threads, seen * param(*series, kThreads));
    registers = std::max(registers, seen * param(*series, kThreads) * param(*series, kRegisters));
    agreeing += seen == param(*series, kCalculated) ? 1 : 0;
  }
  findings.set(kResidentBlocks, blocks);
  findings.set(kResidentWarps, threads / 32);
  findings.set(kResidentRegisters, registers);
  findings.set(kCalculatorAgreement, agreeing / static_cast<double>(cases.size()));
}

void fit_spill(const Evidence& evidence, Findings& findings) {
  const Probe& probe = kSpills;
  Curve curve = evidence.curve(probe, {}, kLocalBytes);
  if (curve.empty() || !evidence.finished(probe)) return;
  findings.add_cases(kSpillCurve);
  const auto unspilled = value_at(curve, 0);
  const auto squeezed = evidence.one(probe, {kRegisters(64)});
  if (unspilled && squeezed) findings.set(kSpillSlowdown, quotient(*squeezed, *unspilled));
  // The first spills are of values that the loop does not use, so the line does not start at none.
  if (unspilled) curve.erase(curve.begin());
  const auto law = fit_line(curve);
  if (!law || law->typical_residual > 0.1)
    return findings.undecided(kSpillCost, "the time is not linear in the bytes spilled");
  findings.set(kSpillCost, scaled(law->slope, 4));
}

void fit_tail(const Evidence& evidence, Findings& findings) {
  const Probe& probe = kWaves;
  const auto cases = evidence.select(probe);
  if (cases.empty()) return;
  findings.add_cases(kTailCurve);
  const Curve times = evidence.curve(probe, {}, kBlocks);
  const double wave = param(*cases.front(), kWaveBlocks);
  const auto one = value_at(times, wave);
  const auto one_and_a_block = value_at(times, wave + 1);
  const auto two = value_at(times, 2 * wave);
  if (!one || !one_and_a_block || !two) return;
  if (two->value < 1.5 * one->value)
    return findings.undecided(kTailWaveCost, "two waves did not take much longer than one");
  findings.set(kTailWaveCost, quotient(difference(*one_and_a_block, *one), difference(*two, *one)));
}

}  // namespace

void fit(const Evidence& evidence, Findings& findings) {
  fit_residency(evidence, findings);
  fit_spill(evidence, findings);
  fit_tail(evidence, findings);
}

}  // namespace warpgauge::occupancy
