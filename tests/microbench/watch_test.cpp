// The watch for other processes, over scripted sensors.
#include "harness/watch.hpp"

#include <chrono>
#include <cmath>
#include <thread>

#include "harness/gpu.hpp"
#include "harness/sampler.hpp"
#include "support/catch.hpp"
#include "topics/catalogue.hpp"
#include "topics/on_request.hpp"

namespace warpgauge {
namespace {

// A GPU on which another process takes a turn at the start of every period.
struct SharedGpu {
  double turn = 0;
  double period = 0.016;
  double once = 0;  // seconds lost in the next look alone
  CopyQueue queue = CopyQueue::empty;
  int long_waits = 0;  // before that
  Number link_gb_s = 0;

  double now = 0;
  int looks = 0;
  Gpu gpu{Target{.effort = Effort::quick}};

  TimeSlices look(double seconds) {
    ++looks;
    const double periods = std::ceil((now + seconds) / period) - std::ceil(now / period);
    now += seconds;
    TimeSlices seen{seconds, periods * turn, turn > 0 ? periods : 0};
    if (once > 0) seen = {seconds, std::exchange(once, 0), 1};
    seen.free_squares = (seconds - seen.lost_seconds) * std::min(seconds, period - turn);
    return seen;
  }

  Watch watch(double patience = 0) {
    return {{[this](double seconds) { return look(seconds); },
             [this] { return long_waits-- > 0 ? CopyQueue::long_wait : queue; },
             [this] { return link_gb_s; }},
            gpu.others,
            3,
            patience};
  }
};

struct Recorded {
  std::vector<Series> series;
  std::vector<Gap> gaps;
  bool vouched;

  Recorded(const Plan& plan, SharedGpu& shared, const Probe* probe = find_probe("bandwidth.dram")) {
    Watch watch = shared.watch();
    watch.begin();
    vouched = run_watched_plan(plan, {probe}, shared.gpu, watch,
                               {[&](const Series& taken) { series.push_back(taken); },
                                [&](const Gap& gap) { gaps.push_back(gap); }});
  }
};

// A sleep's length varies, and with the host's tolerance its samples are not judged by that.
Case slow_case(const std::function<void()>& meanwhile = [] {}, bool takes_turns = true) {
  const Sampler sample = [=] {
    meanwhile();
    std::this_thread::sleep_for(std::chrono::milliseconds(7));
    return Reading{1, 1, 1};
  };
  return {{},
          [=](Gpu&) { return Trial{.sample = sample, .takes_turns = takes_turns}; },
          kHostTolerance};
}

}  // namespace

TEST_CASE("on a quiet GPU every sample is kept, and each long case is followed by a check") {
  SharedGpu shared;
  const Recorded run({{slow_case(), slow_case()}}, shared);
  CHECK(run.vouched);
  CHECK(run.series.size() == 2);
  CHECK(run.gaps.empty());
  CHECK(shared.looks == 4);
  CHECK_FALSE(shared.gpu.others.is_present());
}

TEST_CASE("a copy engine's cases are checked only at their task's end") {
  SharedGpu shared;
  const Case copies = slow_case([] {}, false);
  CHECK(Recorded({{copies, copies}}, shared).series.size() == 2);
  CHECK(shared.looks == 2);
}

TEST_CASE("field fault 8: a process that mostly rests is measured beside, and is no alarm") {
  const auto [turn, period] = GENERATE(table<double, double>({{0.0006, 0.016}, {0.0068, 0.15}}));
  SharedGpu shared{.turn = turn, .period = period};
  Watch watch = shared.watch();
  watch.begin();
  CHECK(shared.gpu.others.share == near(turn / period, 0.5));
  CHECK(shared.gpu.others.turn_seconds == near(turn));
  CHECK(shared.gpu.others.free_seconds == near(period - turn));
  for (int check = 0; check < 200; ++check) CHECK_NOTHROW(watch.check_turns());

  shared.period /= 4;
  const auto go_on = [&] {
    for (int check = 0; check < 200; ++check) watch.check_turns();
  };
  CHECK_THROWS_AS(go_on(), Disturbed);
}

TEST_CASE("field fault 8: a process that comes midway ends the task") {
  SharedGpu shared{.period = 0.002};
  const Recorded run({{slow_case(), slow_case([&] { shared.turn = 0.0002; }), slow_case()}},
                     shared);
  CHECK_FALSE(run.vouched);
  CHECK(run.series.size() == 2);
  REQUIRE(run.gaps.size() == 1);
  CHECK(run.gaps[0].cause == Gap::Cause::disturbed);
}

TEST_CASE("field fault 8: the watch waits for a process that leaves, but not for ever") {
  SharedGpu leaving{.once = 0.1};
  CHECK_NOTHROW(leaving.watch(1).begin());
  CHECK_FALSE(leaving.gpu.others.takes_turns());
  SharedGpu staying{.turn = 0.002, .period = 0.004};
  CHECK_THROWS_WITH(staying.watch(0.01).begin(), has_text("never free") && has_text("50%"));
  CHECK(staying.looks > 1);
}

TEST_CASE("field fault 8: what the last task left running is waited for, and is no alarm") {
  SharedGpu shared;
  Watch watch = shared.watch(1);
  watch.begin();
  shared.long_waits = 20;
  watch.begin();
  CHECK_FALSE(shared.gpu.others.copies);
  CHECK_NOTHROW(watch.end());
}

TEST_CASE("one stray time slice is no alarm") {
  SharedGpu shared;
  Watch watch = shared.watch();
  watch.begin();
  shared.once = 0.0024;
  CHECK_NOTHROW(watch.check_turns());
}

TEST_CASE("field fault 8: uneven copies are another process's only if the link's counters agree") {
  SharedGpu restless{.queue = CopyQueue::uneven, .link_gb_s = GENERATE(Number(0.1), Number())};
  CHECK_FALSE(Recorded({{slow_case()}}, restless).series.at(0).beside_copies);
  SharedGpu small{.queue = CopyQueue::uneven, .link_gb_s = 20};
  CHECK(Recorded({{slow_case()}}, small).series.at(0).beside_copies);
  SharedGpu large{.queue = CopyQueue::long_wait, .link_gb_s = {}};
  CHECK(Recorded({{slow_case()}}, large).series.at(0).beside_copies);
  CHECK_THAT(Recorded({{slow_case()}}, large, &verify::kKernels).gaps.at(0).reason,
             has_text("copying"));
}

TEST_CASE("copies that are uneven once or twice cost no count, and three times do") {
  int uneven = 0;
  int counts = 0;
  Contention others;
  Watch watch({[](double seconds) { return TimeSlices{seconds}; },
               [&] { return uneven-- > 0 ? CopyQueue::uneven : CopyQueue::empty; },
               [&] {
                 ++counts;
                 return Number(0);
               }},
              others);
  watch.begin();
  counts = 0;
  uneven = 2;
  watch.end();
  CHECK(counts == 0);
  uneven = 3;
  watch.end();
  CHECK(counts == 1);
}

TEST_CASE("a task that does not follow the last at once waits for what was freed between them") {
  SharedGpu shared;
  Watch watch = shared.watch(1);
  watch.begin();
  watch.end();
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  shared.long_waits = 20;
  watch.begin();
  CHECK(shared.long_waits < 0);
}

TEST_CASE("field fault 8: copies that begin during a task end it, and are over only once counted") {
  SharedGpu shared;
  Watch watch = shared.watch();
  watch.begin();
  shared.queue = CopyQueue::uneven;
  shared.link_gb_s = 20;
  CHECK_THROWS_WITH(watch.end(), has_text("began copying"));
  shared.queue = CopyQueue::empty;  // by luck
  watch.begin();
  watch.begin();
  CHECK(shared.gpu.others.copies);
  shared.link_gb_s = 0;
  watch.begin();
  CHECK_FALSE(shared.gpu.others.copies);
}

}  // namespace warpgauge
