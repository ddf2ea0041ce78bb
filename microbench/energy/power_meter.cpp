// The counter moves in steps, of 100 ms on Hopper, so it is read from one step to another. A thread
// of its own watches for them, since a query can take milliseconds for which the GPU would stand
// idle.
#include "energy/power_meter.hpp"

#include <chrono>
#include <future>
#include <thread>

#include "base/stopwatch.hpp"
#include "harness/case.hpp"

namespace warpgauge {
namespace {

struct CounterStep {
  double seconds;
  double joules;
};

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

double mean_watts(const NvmlDevice& nvml, double seconds) {
  constexpr double kBeforeStep = 0.07;
  const Stopwatch watch;
  const CounterStep first = next_step(nvml, watch);
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds - kBeforeStep));
  const CounterStep last = next_step(nvml, watch);
  return (last.joules - first.joules) / (last.seconds - first.seconds);
}

}  // namespace

double watts_under(const Gpu& gpu, double settling_seconds, const std::function<void()>& step,
                   const std::function<void()>& begin) {
  if (!gpu.nvml.energy_joules()) throw lacking("NVML has no energy counter for this GPU");
  for (const Stopwatch watch; watch.seconds() < settling_seconds;) step();
  const auto watts_over = [&](double seconds) {
    begin();
    auto watts = std::async(std::launch::async, mean_watts, std::cref(gpu.nvml), seconds);
    while (watts.wait_for(std::chrono::seconds(0)) != std::future_status::ready) step();
    return watts.get();
  };
  // Near the power limit the clock swings once in each second, and only a whole swing has its mean.
  constexpr double kSteadyShare = 0.85;
  const double watts = watts_over(0.5);
  return watts < kSteadyShare * gpu.device.power_limit_w.value_or(0) ? watts : watts_over(1);
}

}  // namespace warpgauge
