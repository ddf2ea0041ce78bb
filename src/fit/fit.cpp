#include "fit/fit.hpp"

#include <map>

#include "fit/circumstances.hpp"
#include "fit/rounds.hpp"
#include "fit/topics.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

void fit_figures(const Evidence& evidence, Findings& findings) {
  for (const FigureInfo* figure : catalogue()) {
    if (const auto& one_case = figure->source.one_case)
      findings.take(*figure, *one_case, figure->source.scale);
  }
  for (Fit* fit : kFits) fit(evidence, findings);
}

// Each round is fitted alone, since a law's residuals do not show that all its points moved.
void add_drift(const Recording& recording, Findings& findings) {
  std::map<const FigureInfo*, std::vector<double>> values;
  for (const Recording& round : split_rounds(recording)) {
    const Evidence evidence(round);
    Findings found(evidence);
    fit_figures(evidence, found);
    for (const FigureInfo* figure : catalogue()) {
      const Probe* probe = figure->source.probe;
      const auto estimate = found.get(*figure);
      if (estimate && probe != nullptr && !evidence.cases_of(*probe).empty())
        values[figure].push_back(estimate->value);
    }
  }
  for (const auto& [figure, by_round] : values) findings.set_rounds(*figure, by_round);
}

}  // namespace

Profile fit_profile(const Recording& recording) {
  const Recording pooled = pool_rounds(recording);
  const Evidence evidence(pooled);
  Findings findings(evidence);
  findings.warnings = warnings_of(pooled, evidence.device);
  fit_figures(evidence, findings);
  add_drift(recording, findings);
  return {.device = recording.device,
          .host = recording.host,
          .run = sum_up_run(pooled),
          .warnings = findings.warnings,
          .metrics = findings.metrics(member(recording.run, "methods")),
          .models = findings.models};
}

}  // namespace warpgauge
