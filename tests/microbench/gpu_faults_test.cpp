// Runs on a real GPU that go wrong, or that lack something. They need that GPU to themselves.
#include <fmt/format.h>

#include <algorithm>

#include "base/statistics.hpp"
#include "base/stopwatch.hpp"
#include "harness/plan.hpp"
#include "harness/sampler.hpp"
#include "run/schedule.hpp"
#include "support/gpu.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

constexpr const char* kRun = "warpgauge run --device 0 --quick";

// `script` runs while an intruder with these arguments is at work.
std::string beside(const std::string& intruder, const std::string& script) {
  return fmt::format(
      "mkfifo ready; warpgauge-intruder {} >ready & intruder=$!; read -r <ready\n"
      "{}; code=$?; kill $intruder 2>/dev/null; wait; exit $code",
      intruder, script);
}

// Within 5%, or the noise floor where that is wider, as it is for the host's figures.
void check_unmarked_figures_hold(const Profile& profile, const Profile& idle) {
  for (const Metric& metric : profile.metrics) {
    const Metric& usual = metric_of(idle, metric.key);
    CAPTURE(metric.key, metric.reason);
    if (metric.status == Status::ok && usual.status == Status::ok) {
      const double allowed = std::max(0.05, noise_floor(*find_figure(metric.key)).share);
      CHECK(metric.value.value_or(0) == near(usual.value.value_or(0), allowed));
    }
  }
}

auto count_values(const Profile& profile) {
  return std::ranges::count_if(profile.metrics,
                               [](const Metric& metric) { return metric.value.has_value(); });
}

Profile run_alone() {
  const GpuRun idle(kRun);
  REQUIRE(idle.result.code == 0);
  CHECK_FALSE(idle.profile.run.contains("repeated_probes"));
  CHECK_FALSE(idle.profile.run.contains("others_share"));
  return idle.profile;
}

// The median of three runs, so that one run's own noise is not laid to the neighbour.
Profile idle_profile() {
  Profile usual = run_alone();
  const Profile second = run_alone();
  const Profile third = run_alone();
  for (Metric& metric : usual.metrics) {
    const Number other = metric_of(second, metric.key).value;
    const Number last = metric_of(third, metric.key).value;
    if (metric.value && other && last) metric.value = median({*metric.value, *other, *last});
  }
  return usual;
}

std::string from_midway(const char* intruder) {
  return fmt::format(
      "(for i in $(seq 3000); do grep -qs bandwidth.shared.,.params runs/*/*/gpu0/samples.jsonl && "
      "exec warpgauge-intruder {}; sleep 0.01; done) >/dev/null & {}; code=$?; kill $!; wait; "
      "exit $code",
      intruder, kRun);
}

}  // namespace

TEST_CASE("GPU: field fault 8: beside a process that mostly rests, or leaves, all figures hold") {
  if (lacks_gpu()) return;
  const Profile idle = idle_profile();
  for (const std::string& script :
       {beside("frames 100 0.2 16", kRun), beside("frames 100 0.2 7", kRun),
        beside("frames 100 6 150", kRun), from_midway("frames 100 0.2 16"),
        from_midway("kernels 2")}) {
    const GpuRun run(script);
    CAPTURE(script, run.result.err);
    CHECK(run.result.code == 0);
    CHECK(
        (run.profile.run.contains("others_share") || run.profile.run.contains("repeated_probes")));
    CHECK(count_values(run.profile) == count_values(idle));
    check_unmarked_figures_hold(run.profile, idle);
  }
}

TEST_CASE("GPU: field fault 8: beside copies, the figures that they spoil are marked") {
  if (lacks_gpu()) return;
  const Profile idle = idle_profile();
  for (const std::string& script :
       {beside("copies 100 512", kRun), beside("copies 100 512 back", kRun),
        from_midway("copies 100 262144")}) {
    const GpuRun run(script);
    CAPTURE(script, run.result.err);
    CHECK(run.result.code == 3);
    CHECK_THAT(why_null(run.profile, "host.pinned.h2d_latency_us"), has_text("copying"));
    CHECK(metric_of(run.profile, "host.pinned.h2d_gb_s").status == Status::lower_bound);
    CHECK(value_of(run.profile, "fp32.tflop_s") > 0);
    check_unmarked_figures_hold(run.profile, idle);
  }
}

TEST_CASE("GPU: field fault 8: a GPU that is never free is given up") {
  if (lacks_gpu()) return;
  const GpuRun run(beside("kernels 100", kRun));
  CHECK(run.result.code == 3);
  CHECK_THAT(why_null(run.profile, "dram.read_gb_s"), has_text("disturbed: the GPU is never free"));
  CHECK_FALSE(run.profile.run.contains("repeated_probes"));
}

TEST_CASE("GPU: a probe that traps, strays, hangs or runs out of memory costs that probe alone") {
  if (lacks_gpu()) return;
  const auto [fault, cause] = GENERATE(table<std::string, std::string>({
      {"trap", "cudaErrorLaunchFailure"},
      {"stray", "cudaErrorIllegalAddress"},
      {"hang", "did not finish"},
      {"memory", "out of memory"},
  }));
  const GpuRun run(
      "FAULT=" + fault +
      " warpgauge-faulty run --device 0 --only latency.register,latency.shared,bandwidth.shared");
  CHECK(run.result.code == 3);
  CHECK_THAT(why_null(run.profile, "shared.latency_cycles"), has_text("failed") && has_text(cause));
  CHECK(value_of(run.profile, "register.latency_cycles") > 1);
  CHECK(value_of(run.profile, "shared.read_bytes_per_cycle") > 1);
}

TEST_CASE("GPU: field fault 18: a library's log line stays out of the samples") {
  if (lacks_gpu()) return;
  const GpuRun run("FAULT=chatter warpgauge-faulty run --device 0 --only latency.shared");
  CHECK(run.result.code == 0);
  CHECK_THAT(run.result.err, has_text("log line"));
  CHECK_THAT(run.result.out + run.shell.must("cat runs/*/*/*/*"), !has_text("log line"));
}

TEST_CASE("GPU: field faults 5 and 6: from the oldest PTX and with no NVML, memory figures hold") {
  if (lacks_gpu()) return;
  const GpuRun native(kRun);
  const GpuRun bare(fmt::format(
      "touch libnvidia-ml.so.1; LD_LIBRARY_PATH=$PWD:$LD_LIBRARY_PATH CUDA_CACHE_PATH=$PWD/cache "
      "CUDA_FORCE_PTX_JIT={} {}",
      WARPGAUGE_HAS_PTX, kRun));
  if (WARPGAUGE_HAS_PTX == 0) WARN("this build holds no PTX, so only NVML was taken away");
  CHECK(bare.result.code == 0);
  CHECK(bare.profile.run["throttle_reasons"].is_null());
  CHECK_THAT(why_null(bare.profile, "host.pcie_width"), has_text("NVML"));
  for (const char* key : {"l1.latency_cycles", "l2.near_latency_cycles", "dram.latency_cycles",
                          "dram.read_gb_s", "sm.clock_mhz"}) {
    CHECK(value_of(bare.profile, key) == near(value_of(native.profile, key), 0.03));
  }
  check_unmarked_figures_hold(bare.profile, native.profile);
}

TEST_CASE("GPU: field fault 9: with 100 MB free, the run shrinks and gives no DRAM figure") {
  if (lacks_gpu()) return;
  const GpuRun run(beside("memory 100 100", kRun));
  CHECK(run.result.code == 0);
  CHECK(value_of(run.profile, "l1.latency_cycles") > 0);
  if (run.profile.device["l2_bytes"] > 32 * kMiB) {
    CHECK_THAT(why_null(run.profile, "dram.read_gb_s"), has_text("footprint"));
    CHECK_THAT(why_null(run.profile, "dram.latency_cycles"), has_text("4 times L2"));
  }
}

TEST_CASE("GPU: field fault 12: gates survive blocking launches and eager or lazy loading") {
  if (lacks_gpu()) return;
  const GpuRun run(fmt::format(
      "CUDA_LAUNCH_BLOCKING=1 CUDA_MODULE_LOADING={} {} --only launch.stream,host.overlap",
      GENERATE("LAZY", "EAGER"), kRun));
  CHECK(run.result.code == 0);
  CHECK(value_of(run.profile, "launch.device_gap_us") <
        value_of(run.profile, "launch.round_trip_us"));
}

TEST_CASE("GPU: field fault 15: no sample takes near a display's watchdog time") {
  if (lacks_gpu()) return;
  Gpu gpu(0, Effort::normal, 0);
  gpu.take_workspace();
  for (const Task& task : make_schedule({}, gpu.device, 1, {}).tasks) {
    CAPTURE(task.name());
    double longest = 0;
    const auto time = [&](const Sampler& sample) {
      const Stopwatch watch;
      const double value = sample().value;
      longest = std::max(longest, watch.seconds());
      return value;
    };
    try {
      for (const Case& next : plan_probe(*task.probe, gpu.target_for(task)).cases) {
        try {
          time(next.prepare(gpu, [&](const Fields&, const Sampler& sample) { return time(sample); })
                   .sample);
        } catch (const Unmeasurable&) {  // NOLINT(bugprone-empty-catch)
        }
      }
    } catch (const Unmeasurable&) {  // NOLINT(bugprone-empty-catch)
    }
    CHECK(longest < 0.3);
  }
}

}  // namespace warpgauge
