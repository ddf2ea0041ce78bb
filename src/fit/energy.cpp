// The energy of each load above idle, and how well those constants predict mixes of the loads.
#include "topics/energy.hpp"

#include <algorithm>
#include <cmath>

#include "fit/topics.hpp"

namespace warpgauge::energy {
namespace {

// In billions per second; absent unless the case did some of that load.
Number rate_in(const Series& series, const std::string& load) {
  const Number rate = field<double>(series.params, load);
  return rate > 0 ? rate : Number();
}

Number picojoules(const Series& series, const Cost& cost, double above_w) {
  return 1000 * (median(series.samples) - above_w) / rate_in(series, cost.load);
}

void fit_cost(const Cost& cost, const Evidence& evidence, Findings& findings) {
  const Probe& probe = *cost.random.source.probe;
  const auto idle = findings.get(kIdlePower);
  for (const auto& [figure, data] :
       {std::pair{&cost.random, kData("random")}, {&cost.zeros, kData("zeros")}}) {
    const Fields wanted{kLoad(cost.load), data};
    const auto cases = evidence.select(probe, wanted);
    if (cases.empty() || !idle) {
      findings.withhold(
          *figure, cases.empty() ? evidence.absence(probe, wanted) : evidence.absence(kIdling));
      continue;
    }
    const Series& whole =
        *std::ranges::max(cases, {}, [](const Series* each) { return param(*each, kSms); });
    // Idle power itself wanders by a few percent with the chip's temperature.
    if (median(whole.samples) < 1.15 * idle->value) {
      findings.undecided(*figure, "the load draws too little above idle to be told from it");
    } else {
      findings.set(*figure, Estimate{.value = *picojoules(whole, cost, idle->value),
                                     .sm_mhz = kClockMhz.in(whole.params)});
    }
    for (const Series* series : cases) {
      place_of(kLoadTable, findings.models)
          .push_back({{kLoad.name, cost.load},
                      {kData.name, data.word},
                      {kSms.name, exact(param(*series, kSms))},
                      {kClockMhz.name, rounded(kClockMhz.in(series->params))},
                      {"giga_per_s", rounded(rate_in(*series, cost.load))},
                      {"power_w", rounded(median(series->samples))},
                      {"pj_each", rounded(picojoules(*series, cost, idle->value))}});
    }
  }
}

// Waking the chip is paid once, however many loads run. A load's cost follows the voltage, so it is
// taken from its case whose clock is nearest to the mix's.
Number predicted_w(const Series& mix, const Evidence& evidence, double awake_w) {
  Number watts = awake_w;
  const auto distance = [&](const Series* each) {
    return std::abs((kClockMhz.in(each->params) - kClockMhz.in(mix.params)).value_or(0));
  };
  for (const Cost& cost : kCosts) {
    const Number rate = rate_in(mix, cost.load);
    if (!rate) continue;
    const auto cases =
        evidence.select(*cost.random.source.probe, {kLoad(cost.load), kData("random")});
    if (cases.empty()) return {};
    watts =
        watts + (rate * picojoules(*std::ranges::min(cases, {}, distance), cost, awake_w) / 1000);
  }
  return watts;
}

void test_on_mixes(const Evidence& evidence, Findings& findings) {
  const auto mixes = evidence.select(kMixes);
  if (mixes.empty() || !evidence.finished(kMixes)) return;
  const auto awake = findings.get(kAwakePower);
  Number worst = 0;
  for (const Series* mix : mixes) {
    const Number predicted = awake ? predicted_w(*mix, evidence, awake->value) : Number();
    const Number error = (predicted / median(mix->samples)) - 1;
    place_of(kMixTable, findings.models)
        .push_back({{kLoad.name, *kLoad.in(mix->params)},
                    {kClockMhz.name, rounded(kClockMhz.in(mix->params))},
                    {"power_w", rounded(median(mix->samples))},
                    {"predicted_w", rounded(predicted)},
                    {"error", error ? rounded_share(*error) : Json()}});
    worst = worst && error ? larger(worst, std::abs(*error)) : Number();
  }
  worst ? findings.set(kMixError, *worst)
        : findings.undecided(kMixError, "a load of the mixes was not measured alone");
}

}  // namespace

void fit(const Evidence& evidence, Findings& findings) {
  for (const Cost& cost : kCosts) fit_cost(cost, evidence, findings);
  test_on_mixes(evidence, findings);
}

}  // namespace warpgauge::energy
