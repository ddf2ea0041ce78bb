#include "energy/power_meter.hpp"

#include "support/catch.hpp"

namespace warpgauge {
namespace {

// A counter that moves every 100 ms under 400 W. From step `late_from` on, each is seen 15 ms late.
struct ScriptedCounter {
  int late_from = 1000;
  int steps = 0;

  CounterStep operator()() {
    ++steps;
    return {(0.1 * steps) + (steps >= late_from ? 0.015 : 0), 40.0 * steps};
  }
};

}  // namespace

TEST_CASE("power is metered for the least time only where the counter's steps agree") {
  ScriptedCounter even;
  CHECK(mean_watts(std::ref(even), 0.5) == near(400, 1e-9));
  CHECK(even.steps == 6);

  ScriptedCounter near_limit;
  CHECK(mean_watts(std::ref(near_limit), 1) == near(400, 1e-9));
  CHECK(near_limit.steps == 11);

  // Half a second of these would read 3% low.
  ScriptedCounter late{.late_from = GENERATE(2, 4, 6)};
  CHECK(mean_watts(std::ref(late), 0.5) == near(400, 0.015));
  CHECK(late.steps == 11);
}

}  // namespace warpgauge
