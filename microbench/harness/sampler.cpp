#include "harness/sampler.hpp"

#include <cmath>

#include "base/statistics.hpp"
#include "base/stopwatch.hpp"
#include "harness/clean_samples.hpp"
#include "harness/gpu.hpp"
#include "topics/on_request.hpp"

namespace warpgauge {
namespace {

constexpr std::size_t kMaxSamples = 30;
constexpr std::size_t kFewSamples = 3;

Reading take_one(const Sampler& sample, CleanSamples& clean) {
  const Stopwatch watch;
  const Reading reading = sample();
  clean.add(reading, watch.seconds());
  return reading;
}

double patience_seconds(Effort effort) {
  if (effort == Effort::quick) return 0.005;
  return effort == Effort::full ? 0.25 : 0.02;
}

// About once in a run, Hopper's clock stands 5% above its top for some 30 ms. That is waited out,
// unless it lasts, as on an overclocked card.
Sampler past_surges(Gpu& gpu, Sampler sample) {
  return [&gpu, sample = std::move(sample)] {
    constexpr double kLongestSurge = 0.2;
    const Stopwatch watch;
    Reading reading = sample();
    while (reading.sm_mhz > gpu.surge_mhz) {
      const double waited = watch.seconds();
      if (waited > kLongestSurge) gpu.surge_mhz = {};
      reading = sample();
      reading.rest_seconds += waited;
    }
    return reading;
  };
}

bool agree(double reading, double other) {
  return std::abs(reading - other) < kDeviceTolerance * other;
}

// The fit takes one median from each round, and the rounds give the interval. A round is over once
// a sample agrees with the round before, or the first two with each other.
Series sample_for_round(const Trial& trial, double tolerance, const Target& target,
                        double round_before) {
  constexpr double kEnoughSeconds = 0.01;
  // A copy engine's work of that length needs no warm-up.
  constexpr double kWarmSeconds = 0.01;
  const bool is_alone = !target.others.takes_turns();
  CleanSamples clean(target.others, tolerance, trial.takes_turns);
  const Reading first = take_one(trial.sample, clean);
  if (!trial.takes_turns && first.seconds > kWarmSeconds) return clean.series();
  if (is_alone && agree(first.value, round_before)) return clean.series();
  const Stopwatch watch;
  const Reading second = take_one(trial.sample, clean);
  if (is_alone && agree(first.value, second.value) && clean.size() == 2) return clean.series();
  clean.forget_first();
  if (is_alone && agree(second.value, round_before)) return clean.series();
  while (clean.size() < kFewSamples && (clean.is_judging() || watch.seconds() < kEnoughSeconds))
    take_one(trial.sample, clean);
  return clean.series();
}

// A first sample that lies among the later ones was no colder than they.
bool first_is_warm(const std::vector<double>& samples) {
  const auto [least, most] = std::minmax_element(samples.begin() + 1, samples.end());
  return *least <= samples.front() && samples.front() <= *most;
}

// They differ in their work, so each must see to its own interruptions.
Series sample_items(const Trial& trial, unsigned items) {
  CleanSamples all({}, 0, false);
  while (all.size() < items) take_one(trial.sample, all);
  return all.series();
}

Series sample_case(const Case& next, const Trial& trial, const Task& task, Gpu& gpu) {
  if (next.items > 0) return sample_items(trial, next.items);
  if (task.round == 0) return sample_until_stable(trial, next.tolerance, gpu);
  double& latest = gpu.round_medians[task.name() + describe(next.params)];
  Series series = sample_for_round(trial, next.tolerance, gpu, latest);
  latest = median(series.samples);
  return series;
}

std::optional<Outcome> run_case(const Case& next, const Task& task, Gpu& gpu,
                                const RecordSink& sink) {
  const Fields params = merged(next.all_params(), task.params());
  const auto emit = [&](Series series) {
    series.probe = task.probe->name;
    series.unit = task.probe->unit;
    series.params = merged(params, series.params);
    series.beside_copies = gpu.others.copies;
    sink.on_series(series);
    return Outcome{series.params, median(series.samples)};
  };
  try {
    const Stopwatch watch;
    const Scout scout = make_scout(gpu.others, emit);
    Trial trial = next.prepare(gpu, [&](const Fields& candidate, const Sampler& sample) {
      return scout(candidate, past_surges(gpu, sample));
    });
    if (next.items == 0 && !next.scarce) trial.sample = past_surges(gpu, trial.sample);
    Series series = sample_case(next, trial, task, gpu);
    if (trial.verify) trial.verify();
    series.params = trial.shape;
    if (!trial.takes_turns && sink.on_immune) sink.on_immune(watch.seconds());
    return emit(std::move(series));
  } catch (const Unmeasurable& gap) {
    sink.on_gap({std::string(task.probe->name), params, gap.cause, gap.what()});
    return std::nullopt;
  }
}

// The fit knows what another's copies do to each figure of one GPU, but to no other.
void require_idle_engines(const Task& task, const Gpu& gpu) {
  if (gpu.others.copies &&
      (!gpu.partners.empty() || std::ranges::count(kProbesOnRequest, task.probe) > 0))
    throw Disturbed("another process is copying to or from this GPU");
  for (const auto& [index, partner] : gpu.partners) {
    if (partner->others.copies)
      throw Disturbed("another process is copying to or from GPU " + std::to_string(index));
  }
}

}  // namespace

Series sample_until_stable(const Trial& trial, double tolerance, const Target& target) {
  CleanSamples clean(target.others, tolerance, trial.takes_turns);
  take_one(trial.sample, clean);
  const Stopwatch watch;
  for (std::size_t taken = 1; taken < kMinSamples; ++taken) take_one(trial.sample, clean);
  if (clean.size() < kMinSamples || !first_is_warm(clean.series().samples)) clean.forget_first();
  for (;; take_one(trial.sample, clean)) {
    if (clean.size() < kMinSamples) continue;
    Series series = clean.series();
    series.stable = is_stable(series.samples, tolerance);
    if (series.stable || clean.size() >= kMaxSamples ||
        watch.seconds() > patience_seconds(target.effort))
      return series;
  }
}

Scout make_scout(const Contention& others, std::function<void(Series)> on_series) {
  return [&others, emit = std::move(on_series)](const Fields& candidate, const Sampler& sample) {
    // The median of three also absorbs a cold first sample, and one stray interruption.
    CleanSamples clean(others, kDeviceTolerance, others.takes_turns());
    while (clean.size() < kFewSamples) take_one(sample, clean);
    Series series = clean.series();
    series.params = candidate;
    series.search = true;
    const double result = median(series.samples);
    emit(std::move(series));
    return result;
  };
}

void run_plan(const Plan& plan, const Task& task, Gpu& gpu, const RecordSink& sink) {
  std::vector<Outcome> outcomes;
  for (auto cases = plan.cases; !cases.empty();) {
    const std::size_t known = outcomes.size();
    for (const Case& next : cases) {
      if (auto outcome = run_case(next, task, gpu, sink)) outcomes.push_back(std::move(*outcome));
    }
    if (!plan.refine || outcomes.size() == known) break;
    cases = plan.refine(outcomes);
  }
}

bool run_watched_plan(const Plan& plan, const Task& task, Gpu& gpu, Watch& watch,
                      const RecordSink& sink, Watch* of_peer) {
  const auto at_both_ends = [&](void (Watch::*step)()) {
    (watch.*step)();
    try {
      if (of_peer != nullptr) (of_peer->*step)();
    } catch (const Disturbed&) {
      throw Disturbed("another process is using GPU " + std::to_string(task.peer.value_or(0)));
    }
  };
  std::vector<Series> held;
  const auto release = [&] { std::ranges::for_each(std::exchange(held, {}), sink.on_series); };
  const auto hold = [&](const Series& series) {
    held.push_back(series);
    if (!watch.is_due()) return;
    at_both_ends(&Watch::check_turns);
    release();
  };
  const RecordSink watched{hold, sink.on_gap, [&](double seconds) { watch.excuse(seconds); }};
  bool quiet = true;
  try {
    require_idle_engines(task, gpu);
    run_plan(plan, task, gpu, plan.is_watched ? watched : sink);
    if (plan.is_watched) at_both_ends(&Watch::end);
  } catch (const Disturbed& disturbance) {
    sink.on_gap(task.gap(Gap::Cause::disturbed, disturbance.what()));
    quiet = false;
  }
  release();
  return quiet;
}

}  // namespace warpgauge
