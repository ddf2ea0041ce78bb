// The counter moves in steps, of 100 ms on Hopper, so it is read from one step to another. A thread
// of its own watches for them, since a query can take milliseconds for which the GPU would stand
// idle.
#include "energy/power_meter.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <future>
#include <thread>
#include <vector>

#include "base/stopwatch.hpp"
#include "harness/case.hpp"

namespace warpgauge {
namespace {

CounterStep next_step(const NvmlDevice& nvml, const Stopwatch& watch) {
  constexpr double kLongestWait = 2;
  const double give_up = watch.seconds() + kLongestWait;
  const Number before = nvml.energy_joules();
  while (before && watch.seconds() < give_up) {
    if (const Number now = nvml.energy_joules(); now > *before) return {watch.seconds(), *now};
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  throw lacking("NVML has no energy counter for this GPU, or it stands still");
}

double watts_between(const CounterStep& first, const CounterStep& last) {
  return (last.joules - first.joules) / (last.seconds - first.seconds);
}

// A step that was seen late, as by 15 ms, stands out among its neighbours. So does a load that has
// not settled.
bool are_even(const std::vector<CounterStep>& steps) {
  constexpr double kEven = 0.04;
  const double mean = watts_between(steps.front(), steps.back());
  const auto stands_out = [&](const CounterStep& from, const CounterStep& to) {
    return std::abs(watts_between(from, to) - mean) > kEven * mean;
  };
  return steps.size() > 2 && std::ranges::adjacent_find(steps, stands_out) == steps.end();
}

}  // namespace

double mean_watts(const std::function<CounterStep()>& next, double least_seconds) {
  constexpr double kEarly = 0.05;
  std::vector steps{next()};
  for (;;) {
    steps.push_back(next());
    const double seconds = steps.back().seconds - steps.front().seconds + kEarly;
    if (seconds > 1 || (seconds > least_seconds && are_even(steps)))
      return watts_between(steps.front(), steps.back());
  }
}

double watts_under(const Gpu& gpu, double settling_seconds, const std::function<void()>& step,
                   const std::function<void()>& begin) {
  if (!gpu.nvml.energy_joules()) throw lacking("NVML has no energy counter for this GPU");
  for (const Stopwatch watch; watch.seconds() < settling_seconds;) step();
  const auto watts_over = [&](double seconds) {
    begin();
    const auto next = [&, watch = Stopwatch()] { return next_step(gpu.nvml, watch); };
    auto watts = std::async(std::launch::async, mean_watts, next, seconds);
    while (watts.wait_for(std::chrono::seconds(0)) != std::future_status::ready) step();
    return watts.get();
  };
  // Near the power limit the clock swings once in each second, and only a whole swing has its mean.
  constexpr double kSteadyShare = 0.85;
  const double watts = watts_over(0.5);
  return watts < kSteadyShare * gpu.device.power_limit_w.value_or(0) ? watts : watts_over(1);
}

}  // namespace warpgauge
