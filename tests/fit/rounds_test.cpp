// Host probes that are spread over a run, and what `compare` makes of their drift.
#include "check/comparison.hpp"
#include "run/schedule.hpp"
#include "support/planted.hpp"
#include "support/synthetic.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

// Every host time is scaled by its round's factor. The first rounds may be beside copies.
Profile drifting(const std::vector<double>& factors, double rounds_beside_copies = 0) {
  Recording recording = SyntheticGpu{.noise = 0, .spikes = 0}.record();
  std::vector<Series> spread;
  for (const Series& series : recording.series) {
    if (!drifts(*find_probe(series.probe))) spread.push_back(series);
    for (std::size_t i = 0; drifts(*find_probe(series.probe)) && i < factors.size(); ++i) {
      Series& round = spread.emplace_back(series);
      round.round = static_cast<double>(i + 1);
      round.beside_copies = round.round <= rounds_beside_copies;
      for (double& time : round.samples) time *= factors[i];
      // However many samples a round has, it counts once.
      if (i == 0) round.samples.resize(100, round.samples.front());
      round.sm_mhz.resize(round.samples.size(), round.sm_mhz.front());
    }
  }
  recording.series = spread;
  return parse_profile(to_text(fit_profile(recording)));
}

std::vector<double> times(double factor, std::vector<double> factors) {
  for (double& each : factors) each *= factor;
  return factors;
}

bool regresses(const Profile& before, const Profile& after, const char* key) {
  return compare_profiles(before, after, {.only = {key}}).exit_code() == ExitCode::hardware_failed;
}

}  // namespace

TEST_CASE("a figure is the median of its rounds, and its interval shows their drift") {
  const Profile steady = drifting({1, 1, 1, 1, 1, 1});
  const Profile profile = drifting({1.4, 1, 0.9, 1, 1.1, 1});
  for (const char* key :
       {"launch.enqueue_us", "launch.graph_node_us", "host.pinned.h2d_latency_us"}) {
    CAPTURE(key);
    const Metric& metric = metric_of(profile, key);
    const Interval ends = metric.interval.value_or(Interval{});
    CHECK(metric.value.value_or(0) == near(value_of(steady, key)));
    CHECK(ends.low == near(0.9 * value_of(steady, key)));
    CHECK(ends.high == near(1.4 * value_of(steady, key)));
    CHECK(metric.rounds == 6);
  }
  CHECK_FALSE(metric_of(profile, "host.pinned.d2h_gb_s").stable);
  CHECK(metric_of(steady, "host.pinned.d2h_gb_s").stable);
  CHECK_FALSE(metric_of(profile, "dram.read_gb_s").rounds);
}

TEST_CASE("rounds beside another process's copies count only if there are no others") {
  const Profile partly = drifting({2, 2, 2, 2, 1, 1}, 4);
  CHECK(metric_of(partly, "host.pinned.h2d_gb_s").status == Status::ok);
  CHECK(value_of(partly, "host.pinned.h2d_gb_s") == near(11));
  CHECK(partly.warnings.empty());
  CHECK(metric_of(drifting({2, 2}, 2), "host.pinned.h2d_gb_s").status == Status::lower_bound);
}

TEST_CASE("compare allows for the drift that two runs showed, but never for a factor of two") {
  const char* key = GENERATE("host.pinned.d2h_gb_s", "host.pinned.duplex_gb_s",
                             "launch.enqueue_4kib_us", "launch.enqueue_us");
  CAPTURE(key);
  const std::vector<double> calm{1, 1.01, 0.99, 1, 1, 1};
  const std::vector<double> restless{1, 1.35, 0.85, 1, 1.2, 1};
  const std::vector<double> wild{1, 4, 0.5, 1, 1, 1};
  CHECK_FALSE(regresses(drifting(calm), drifting(times(1.1, calm)), key));
  CHECK(regresses(drifting(calm), drifting(times(1.45, calm)), key));
  CHECK_FALSE(regresses(drifting(restless), drifting(times(1.45, restless)), key));
  CHECK(regresses(drifting(wild), drifting(times(2, wild)), key));
  // Two rounds show too little of a drift, so the noise floor stands.
  CHECK_FALSE(regresses(drifting({1, 1}), drifting({1.45, 1.45}), key));
}

TEST_CASE("a move that two runs' own drift bridges is inconclusive, and no regression") {
  const char* key =
      GENERATE("host.pageable.h2d_gb_s", "host.pinned.d2h_gb_s", "launch.stream_4kib_us");
  CAPTURE(key);
  const std::vector<double> restless{1, 1.2, 0.83, 1, 1.1, 0.9};
  const auto compared = [&](double factor) {
    return compare_profiles(drifting(restless), drifting(times(factor, restless)), {.only = {key}});
  };
  CHECK(compared(1.25).exit_code() == ExitCode::ok);
  const Comparison bridged = compared(1.45);
  REQUIRE(bridged.exit_code() == ExitCode::inconclusive);
  CHECK_THAT(bridged.changes.front().reason, has_text("the host drifted"));
  CHECK(compared(1.7).exit_code() == ExitCode::hardware_failed);
  CHECK(compared(1 / 1.45).exit_code() == ExitCode::ok);
}

TEST_CASE("a host that builds graphs at its slower pace for a whole run has not regressed") {
  const char* key = GENERATE("launch.graph_capture_node_us", "launch.graph_instantiate_fixed_us",
                             "launch.graph_instantiate_node_us", "launch.graph_update_node_us");
  CAPTURE(key);
  const std::vector<double> calm{1, 1.01, 0.99, 1, 1, 1};
  CHECK_FALSE(regresses(drifting(calm), drifting(times(1.65, calm)), key));
  CHECK(regresses(drifting(calm), drifting(times(2, calm)), key));
}

TEST_CASE("the host's probes come in six rounds, from early in a run to its end") {
  const Schedule schedule = make_schedule({}, SyntheticGpu{}.description(0), 1, {});
  const std::vector<Task> tasks = plan_node({schedule}, Effort::normal).side_by_side.at(0);
  const auto is_drifting = [](const Task& task) { return drifts(*task.probe); };
  const auto per_round = std::ranges::count_if(schedule.tasks, is_drifting);
  CHECK(std::ssize(tasks) == std::ssize(schedule.tasks) + (5 * per_round));
  for (unsigned round = 1; round <= 6; ++round) {
    const auto first = std::ranges::find(tasks, round, &Task::round);
    CHECK(std::all_of(first, first + per_round,
                      [&](const Task& task) { return task.round == round; }));
    CHECK(std::none_of(first - 5, first, is_drifting));
  }
  CHECK(tasks.back().round == 6);
  CHECK(plan_node({schedule}, Effort::quick).side_by_side.at(0).size() == schedule.tasks.size());
}

}  // namespace warpgauge
