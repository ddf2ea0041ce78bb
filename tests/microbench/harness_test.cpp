// The parts of the harness that need no GPU.
#include <set>

#include "harness/numa.hpp"
#include "harness/pattern.hpp"
#include "harness/plan.hpp"
#include "harness/sampler.hpp"
#include "harness/sweep.hpp"
#include "memory/ring.hpp"
#include "support/catch.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {

TEST_CASE("a ring visits each line once, in no simple order") {
  const std::size_t lines = GENERATE(1, 2, 33, 1024, 5000);
  const Ring ring = Ring::of_lines(lines * Ring::kLineBytes);
  std::set<std::size_t> offsets;
  std::set<std::size_t> steps;
  for (std::uint32_t node = 0; node < ring.nodes(); ++node) {
    offsets.insert(ring.offset_of(node));
    steps.insert(ring.offset_of(node + 1) - ring.offset_of(node));
  }
  CHECK(offsets.size() == lines);
  CHECK(*offsets.rbegin() < ring.bytes());
  CHECK(steps.size() > lines / 4);
}

TEST_CASE("sampling warms up, and goes on until the median is stable") {
  int calls = 0;
  const Series steady =
      sample_until_stable({[&] { return Reading{calls++ == 0 ? 99.0 : 10.0, 1500, 0}; }}, 0.01,
                          {.effort = Effort::full});
  CHECK(steady.samples == std::vector<double>(kMinSamples, 10));
  CHECK(steady.sm_mhz == std::vector<double>(kMinSamples, 1500));
  CHECK(steady.stable);
  const Series restless =
      sample_until_stable({[&] { return Reading{10.0 + (calls++ % 2), 1500, 0}; }, {}, {}, false},
                          0.01, {.effort = Effort::full});
  CHECK(restless.samples.size() > kMinSamples);
  CHECK_FALSE(restless.stable);
}

TEST_CASE("the first sample counts only if it lies among the next five") {
  const auto sampled = [](std::vector<double> values) {
    const auto reading = [&, next = 0U]() mutable { return Reading{values.at(next++), 1, 1}; };
    return sample_until_stable({.sample = reading, .takes_turns = false}, 0.1, {}).samples;
  };
  using Values = std::vector<double>;
  CHECK(sampled({101, 100, 102, 100, 100, 100}) == Values{101, 100, 102, 100, 100, 100});
  CHECK(sampled({103, 100, 102, 100, 100, 100, 99}) == Values{100, 102, 100, 100, 100, 99});
  CHECK(sampled({99, 100, 102, 100, 100, 100, 101}) == Values{100, 102, 100, 100, 100, 101});
}

TEST_CASE("a round ends once a sample agrees with the first, or with the round before") {
  using Values = std::vector<double>;
  Gpu gpu(Target{});
  const auto round_of = [&](const Values& values) {
    Values taken;
    const auto reading = [&, next = 0U](Gpu&) mutable { return Reading{values.at(next++), 1, 0}; };
    run_plan({{plain_case({}, reading, kHostTolerance)}},
             {.probe = find_probe("launch.cold"), .round = 1}, gpu,
             {[&](const Series& series) { taken = series.samples; }, {}});
    return taken;
  };
  CHECK(round_of({1000, 1001}) == Values{1000, 1001});
  CHECK(round_of({1003}) == Values{1003});
  CHECK(round_of({1100, 1002}) == Values{1002});
  CHECK(round_of({2000, 2001}) == Values{2000, 2001});
}

TEST_CASE("a round takes a warm-up and a few samples, however restless they are") {
  double next = 0;
  std::vector<double> taken;
  Gpu gpu(Target{});
  const Case restless = plain_case({}, [&](Gpu&) { return Reading{next++, 1, 1}; }, kHostTolerance);
  run_plan({{restless}}, {.probe = find_probe("launch.cold"), .round = 2}, gpu,
           {[&](const Series& series) { taken = series.samples; }, {}});
  CHECK(taken.front() == 1);
  CHECK(taken.size() <= 3);
}

TEST_CASE("a passing surge of the clock is waited out, and one that lasts is believed") {
  const auto clocks_after = [](int surging) {
    Gpu gpu(Target{.device = {.top_sm_mhz = 1980}});
    int taken = 0;
    const Case timed = plain_case({}, [&](Gpu&) {
      taken = std::min(taken + 1, 1000);
      return Reading{1, taken <= surging ? 2070.0 : 1980.0, 1};
    });
    std::set<double> clocks;
    run_plan(
        {{timed}}, {find_probe("latency.register")}, gpu,
        {[&](const Series& series) { clocks.insert(series.sm_mhz.begin(), series.sm_mhz.end()); },
         {}});
    return clocks;
  };
  CHECK(clocks_after(20) == std::set{1980.0});
  CHECK(clocks_after(1000) == std::set{2070.0});
}

TEST_CASE("a survey takes each item once, with no warm-up") {
  double next = 0;
  Case survey = plain_case({}, [&](Gpu&) { return Reading{next++, 1, 1}; });
  survey.items = 3;
  std::vector<double> taken;
  Gpu gpu(Target{});
  run_plan({{survey}}, {find_probe("layout.homes")}, gpu,
           {[&](const Series& series) { taken = series.samples; }, {}});
  CHECK(taken == std::vector<double>{0, 1, 2});
}

TEST_CASE("a sweep closes in on a knee, and only there") {
  std::vector<Outcome> outcomes;
  for (auto sizes = geometric_sizes(4096, 1U << 24U, 2, 128); !sizes.empty();
       sizes = sizes_at_knees(outcomes, Param<>{"size"}, 0.02, 128)) {
    for (const std::size_t size : sizes)
      outcomes.push_back({{{"size", size}}, size > 300000 ? 200.0 : 30.0});
  }
  CHECK(outcomes.size() < 35);
  CHECK(field<double>(outcomes.back().params, "size").value_or(0) == near(300000, 0.02));
}

TEST_CASE("a case that fails its verification yields no samples") {
  Trial trial{[] { return Reading{1, 1, 1}; }, {}, [] { throw CorruptCopy("spoilt"); }};
  int emitted = 0;
  Gpu gpu(Target{});
  CHECK_THROWS_AS(run_plan({{Case{{}, [&](Gpu&) { return trial; }}}}, {find_probe("host.pinned")},
                           gpu, {[&](const Series&) { ++emitted; }, {}}),
                  CorruptCopy);
  CHECK(emitted == 0);
}

TEST_CASE("one wrong bit fails a verification") {
  std::vector<std::byte> memory(GENERATE(4096, (24 * kMiB) + 8));  // by one CPU, and by several
  const Region region{memory.data(), memory.size()};
  fill_pattern(region, 5);
  CHECK_NOTHROW(verify_pattern(region, 5, "the copy"));
  memory.back() ^= std::byte{1};
  CHECK_THROWS_AS(verify_pattern(region, 5, "the copy"), CorruptCopy);
}

TEST_CASE("field fault 13: binding stays within the allowed CPUs") {
  CHECK(parse_id_list("0-2,8\n") == std::vector{0, 1, 2, 8});
  CHECK(format_id_list({0, 1, 2, 8}) == "0-2,8");
  CHECK(choose_cpus({0, 1, 4}, {4, 5}) == std::vector{4});
  CHECK(choose_cpus({0, 1}, {4, 5}) == std::vector{0, 1});
}

}  // namespace warpgauge
