// Resident blocks, register spills and the tail wave.
#include <algorithm>

#include "fit/line.hpp"
#include "fit/topics.hpp"

namespace warpgauge {
namespace {

void fit_residency(const Evidence& evidence, Findings& findings) {
  const char* const probe = "occupancy.resident";
  const auto cases = evidence.select(probe);
  if (cases.empty() || !evidence.finished(probe)) return;
  findings.add_cases("occupancy", "resident", probe, "blocks");
  double blocks = 0;
  double threads = 0;
  double registers = 0;
  double agreeing = 0;
  for (const Series* series : cases) {
    const double seen = median(series->samples);
    blocks = std::max(blocks, seen);
    threads = std::max(threads, seen * param(*series, "threads"));
    registers = std::max(registers, seen * param(*series, "threads") * param(*series, "registers"));
    agreeing += seen == param(*series, "calculated") ? 1 : 0;
  }
  findings.set("sm.resident_blocks", blocks);
  findings.set("sm.resident_warps", threads / 32);
  findings.set("sm.resident_registers", registers);
  findings.set("occupancy.calculator_agreement", agreeing / static_cast<double>(cases.size()));
}

void fit_spill(const Evidence& evidence, Findings& findings) {
  const char* const probe = "occupancy.spill";
  Curve curve = evidence.curve(probe, {}, "local_bytes");
  if (curve.empty() || !evidence.finished(probe)) return;
  findings.add_cases("occupancy", "spill", probe, "cycles");
  const auto unspilled = value_at(curve, 0);
  const auto squeezed = evidence.one(probe, {{"registers", 64}});
  if (unspilled && squeezed)
    findings.set("occupancy.spill_slowdown", quotient(*squeezed, *unspilled));
  // The first spills are of values that the loop does not use, so the line does not start at none.
  if (unspilled) curve.erase(curve.begin());
  const auto law = fit_line(curve);
  if (!law || law->typical_residual > 0.1) {
    return findings.undecided("occupancy.spill_cycles",
                              "the time is not linear in the bytes spilled");
  }
  findings.set("occupancy.spill_cycles", scaled(law->slope, 4));
}

void fit_tail(const Evidence& evidence, Findings& findings) {
  const char* const probe = "occupancy.tail";
  const auto cases = evidence.select(probe);
  if (cases.empty()) return;
  findings.add_cases("occupancy", "tail", probe, "us");
  const Curve times = evidence.curve(probe, {}, "blocks");
  const double wave = param(*cases.front(), "wave_blocks");
  const auto one = value_at(times, wave);
  const auto one_and_a_block = value_at(times, wave + 1);
  const auto two = value_at(times, 2 * wave);
  if (!one || !one_and_a_block || !two) return;
  if (two->value < 1.5 * one->value) {
    return findings.undecided("occupancy.tail_wave_cost",
                              "two waves did not take much longer than one");
  }
  findings.set("occupancy.tail_wave_cost",
               quotient(difference(*one_and_a_block, *one), difference(*two, *one)));
}

}  // namespace

void fit_occupancy(const Evidence& evidence, Findings& findings) {
  fit_residency(evidence, findings);
  fit_spill(evidence, findings);
  fit_tail(evidence, findings);
}

}  // namespace warpgauge
