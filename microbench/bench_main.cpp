// warpgauge-bench: each probe's fixed grid of cases, under Google Benchmark.
#include <benchmark/benchmark.h>

#include <cstdlib>
#include <iostream>

#include "harness/describe.hpp"
#include "harness/handles.hpp"
#include "harness/node.hpp"
#include "harness/plan.hpp"
#include "harness/sampler.hpp"
#include "run/schedule.hpp"
#include "topics/memory.hpp"

namespace warpgauge {
namespace {

// The library's default of half a second would make a thousand cases take a quarter of an hour.
// Before 1.8 it takes no unit, and since then it warns without one.
#ifdef WARPGAUGE_BENCHMARK_TAKES_UNITS
constexpr const char* kDefaultMinTime = "--benchmark_min_time=0.002s";
#else
constexpr const char* kDefaultMinTime = "--benchmark_min_time=0.002";
#endif

void print_help() {
  std::cout
      << "Runs warpgauge's cases on the first GPU of CUDA_VISIBLE_DEVICES; any others are its "
         "peers.\nTime is a sample's timed part; the probe's own figure is the counter named "
         "after its unit.\nExample: warpgauge-bench --benchmark_filter="
      << memory::kDramStreams.name << "\n\n";
  benchmark::PrintDefaultHelp();
}

class Suite {
 public:
  void add(const Task& task) {
    try {
      for (const Case& next :
           plan_probe(*task.probe, node_.ready_for({task.probe}).target_for(task)).cases)
        add_case(task, next);
    } catch (const Unmeasurable& gap) {
      std::cerr << task.name() << ": " << gap.what() << '\n';
    }
  }

  [[nodiscard]] ExitCode outcome() const { return outcome_; }

 private:
  void add_case(const Task& task, const Case& next) {
    const std::string params = describe(next.all_params(), "/");
    const std::string name = params.empty() ? task.name() : task.name() + '/' + params;
    auto* entry = benchmark::RegisterBenchmark(
        name.c_str(),
        [this, name, task, next](benchmark::State& state) { run(state, name, task, next); });
    entry->UseManualTime()->Unit(benchmark::kMicrosecond);
    if (next.scarce) entry->Iterations(kMinSamples);
    if (next.items > 0) entry->Iterations(next.items);
  }

  void run(benchmark::State& state, const std::string& name, const Task& task, const Case& next) {
    try {
      // The library calls a case several times in a row, and tuning once is enough. A survey's
      // items are used up.
      if (prepared_ != name || next.items > 0) {
        prepared_.clear();
        Gpu& gpu = node_.ready_for(task);
        trial_ = next.prepare(gpu, make_scout(gpu.others, [](const Series&) {}));
        if (next.items == 0) trial_.sample();
        prepared_ = name;
      }
      double value = 0;
      double sm_mhz = 0;
      while (state.KeepRunning()) {
        const NvtxRange sampling("sample");
        const NvtxRange of_case(name);
        const Reading reading = trial_.sample();
        state.SetIterationTime(reading.seconds);
        value += reading.value;
        sm_mhz += reading.sm_mhz;
      }
      if (trial_.verify) trial_.verify();
      state.counters[std::string(task.probe->unit)] = {value, benchmark::Counter::kAvgIterations};
      state.counters["sm_mhz"] = {sm_mhz, benchmark::Counter::kAvgIterations};
      state.SetLabel(describe(trial_.shape));
    } catch (const Unmeasurable& gap) {
      state.SkipWithError(gap.what());
    } catch (const Disturbed& disturbance) {
      state.SkipWithError(disturbance.what());
      if (outcome_ == ExitCode::ok) outcome_ = ExitCode::inconclusive;
    } catch (const CorruptCopy& error) {
      state.SkipWithError(error.what());
      outcome_ = ExitCode::hardware_failed;
    }
  }

  Node node_{JobSettings{}, [](int /*device*/) {}};
  std::string prepared_;
  Trial trial_;
  ExitCode outcome_ = ExitCode::ok;
};

ExitCode run_benchmarks() {
  unsetenv("CUDA_LAUNCH_BLOCKING");  // it would turn every launch cost into a round trip
  const Inventory inventory = describe_node();
  benchmark::AddCustomContext("gpu", describe(fields_of(inventory.gpus.at(0))));
  Suite suite;
  const auto& gpus = inventory.gpus;
  for (const Task& task : make_schedule({}, gpus.at(0), gpus.size(), routes_among(gpus)).tasks)
    suite.add(task);
  return benchmark::RunSpecifiedBenchmarks() == 0 ? ExitCode::bad_input : suite.outcome();
}

}  // namespace
}  // namespace warpgauge

int main(int argc, char** argv) {
  using warpgauge::ExitCode;
  try {
    std::string min_time = warpgauge::kDefaultMinTime;
    std::vector<char*> args(argv, argv + argc);
    args.insert(args.begin() + 1, min_time.data());
    int count = static_cast<int>(args.size());
    benchmark::Initialize(&count, args.data(), warpgauge::print_help);
    const bool misused = benchmark::ReportUnrecognizedArguments(count, args.data());
    return static_cast<int>(misused ? ExitCode::bad_input : warpgauge::run_benchmarks());
  } catch (const std::exception& error) {
    std::cerr << "warpgauge-bench: " << error.what() << '\n';
    return static_cast<int>(ExitCode::inconclusive);
  }
}
