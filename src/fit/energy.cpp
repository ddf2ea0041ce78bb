// The energy of each load above idle, and how well those constants predict mixes of the loads.
#include "topics/energy.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "fit/topics.hpp"
#include "profile/models.hpp"

namespace warpgauge::energy {
namespace {

// In billions per second; absent unless the case did some of that load.
Number rate_in(const Series& series, const std::string& load) {
  const Number rate = field<double>(series.params, load);
  return rate > 0 ? rate : Number();
}

// One for each number of SMs.
std::vector<const Series*> cases_of(const Cost& cost, Option data, const Evidence& evidence) {
  const Probe& probe = *cost.random.source.probe;
  auto cases = evidence.select(probe, {kLoad(cost.load), data});
  std::erase_if(cases, [&](const Series* each) {
    return !kRetaken.in(each->params) &&
           !evidence
                .select(probe, {kLoad(cost.load), data, kSms(param(*each, kSms)), kRetaken(true)})
                .empty();
  });
  return cases;
}

Number picojoules(const Series& series, const Cost& cost, double idle_w) {
  return 1000 * (median(series.samples) - idle_w) / rate_in(series, cost.load);
}

void fit_cost(const Cost& cost, const Evidence& evidence, Findings& findings) {
  const Probe& probe = *cost.random.source.probe;
  const auto idle = findings.get(kIdlePower);
  for (const auto& [figure, data] :
       {std::pair{&cost.random, kData("random")}, {&cost.zeros, kData("zeros")}}) {
    const Fields wanted{kLoad(cost.load), data};
    const auto cases = cases_of(cost, data, evidence);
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

// The power above idle of one load at some rate. It follows the voltage, so it is taken from the
// cases whose clock is nearest to `mhz`: between two of them, or else in proportion to the nearer.
Number power_of(const Cost& cost, double rate, Number mhz, const Evidence& evidence,
                double idle_w) {
  const auto cases = cases_of(cost, kData("random"), evidence);
  if (cases.empty()) return {};
  const auto distance = [&](const Series* each) {
    return std::abs((kClockMhz.in(each->params) / mhz).value_or(1) - 1);
  };
  const double nearest = distance(std::ranges::min(cases, {}, distance));
  std::map<double, double> watts{{0, 0}};
  for (const Series* each : cases) {
    const Number own = rate_in(*each, cost.load);
    if (own && distance(each) < nearest + 0.03) watts[*own] = median(each->samples) - idle_w;
  }
  if (watts.size() == 1) return {};
  const auto [top_rate, top_watts] = *watts.rbegin();
  return rate > top_rate ? rate * top_watts / top_rate : between(watts, rate);
}

Number predicted_w(const Series& mix, const Evidence& evidence, double idle_w) {
  Number watts = idle_w;
  for (const Cost& cost : kCosts) {
    if (const Number rate = rate_in(mix, cost.load))
      watts = watts + power_of(cost, *rate, kClockMhz.in(mix.params), evidence, idle_w);
  }
  return watts;
}

void test_on_mixes(const Evidence& evidence, Findings& findings) {
  const auto mixes = evidence.select(kMixes);
  if (mixes.empty() || !evidence.finished(kMixes)) return;
  const auto idle = findings.get(kIdlePower);
  Number worst = 0;
  for (const Series* mix : mixes) {
    const Number predicted = idle ? predicted_w(*mix, evidence, idle->value) : Number();
    const Number error = (predicted / median(mix->samples)) - 1;
    place_of(kMixTable, findings.models)
        .push_back({{kLoad.name, kLoad.in(mix->params).value_or("")},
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
