// These run on whichever GPU is first, and show as skipped where there is none.

#include "support/gpu.hpp"

#include "harness/pattern.hpp"
#include "harness/plan.hpp"

namespace warpgauge {

TEST_CASE("GPU: one wrong byte in device memory fails a verification") {
  if (lacks_gpu()) return;
  Gpu gpu(0, Effort::quick, 16 * kMiB);
  gpu.take_workspace();
  fill_pattern(gpu.workspace(), 5);
  CHECK_NOTHROW(verify_pattern(gpu.workspace(), 5, "the copy"));
  check(cudaMemset(gpu.workspace().data + gpu.workspace().bytes - 2, 0, 2), "spoil the copy");
  check(cudaDeviceSynchronize(), "spoil the copy");
  CHECK_THROWS_AS(verify_pattern(gpu.workspace(), 5, "the copy"), CorruptCopy);
}

TEST_CASE("GPU: a whole run gives a profile in physical order") {
  if (lacks_gpu()) return;
  const GpuRun run("warpgauge run --device 0 --max-memory 1GiB");
  CHECK(run.result.code == 0);
  const Profile& profile = run.profile;
  const auto ascending = [&](std::initializer_list<const char*> keys) {
    return std::ranges::is_sorted(keys, {},
                                  [&](const char* key) { return value_of(profile, key); });
  };
  CHECK(ascending({"register.latency_cycles", "shared.latency_cycles", "l2.near_latency_cycles",
                   "dram.latency_cycles"}));
  CHECK(ascending({"host.pinned.h2d_gb_s", "dram.read_gb_s", "l2.read_gb_s"}));
  CHECK_FALSE(profile.run.contains("repeated_probes"));
  CHECK(value_of(profile, "host.opposed.h2d_gb_s") + value_of(profile, "host.opposed.d2h_gb_s") >
        value_of(profile, "host.pinned.h2d_gb_s"));
  CHECK(ascending({"fp64.tflop_s", "fp32.tflop_s"}));
  CHECK(value_of(profile, "sm.warp_size") == profile.device["warp_size"].get<double>());
  CHECK(value_of(profile, "sm.count") == profile.device["sm_count"].get<double>());
  CHECK(value_of(profile, "fp32.flop_per_cycle") <= 2.01 * value_of(profile, "sm.fp32_lanes"));
  CHECK(value_of(profile, "shared.banks") == 32);
  CHECK(value_of(profile, "l1.sector_bytes") == 32);
}

TEST_CASE("GPU: every kernel of verify runs, and gives the right result") {
  if (lacks_gpu()) return;
  const Json report = parse_json(Shell().must("warpgauge verify h100-sxm --json"));
  CHECK(report["kernels"].size() >= 30);
  for (const Json& row : report["kernels"]) CHECK(row["measured_us"] > 1);
}

TEST_CASE("GPU: too little memory gives no DRAM figure") {
  if (lacks_gpu()) return;
  const GpuRun run("warpgauge run --device 0 --max-memory 16MiB");
  CHECK(run.result.code == 0);
  const Profile& profile = run.profile;
  CHECK(value_of(profile, "l1.latency_cycles") > 0);
  if (profile.device["l2_bytes"] > 4 * kMiB) {
    CHECK_THAT(why_null(profile, "dram.read_gb_s"), has_text("footprint"));
    CHECK_THAT(why_null(profile, "dram.latency_cycles"), has_text("4 times L2"));
  }
}

TEST_CASE("GPU: the user's PTX is timed, and is refused where it folds or does not assemble") {
  if (lacks_gpu()) return;
  const Shell shell;
  const Json rows = parse_json(shell.must(
      "warpgauge instruction --json --measure 'fma.rn.f32 %f4, %f1, %f2, 0f3FA00000;' --measure "
      "'fma.rn.f32 t, x, a, b; fma.rn.f32 x, t, b, a'"))["profiles"][0]["instructions"];
  CHECK(rows[0]["sass"] == "FFMA");
  CHECK(rows[1]["latency_cycles"].get<double>() ==
        near(2 * rows[0]["latency_cycles"].get<double>(), 0.03));
  const ShellResult folded = shell("warpgauge instruction --measure 'xor.b32 x, x, a'");
  CHECK(folded.code == 3);
  CHECK_THAT(folded.out, has_text("folded"));
  const ShellResult wrong = shell("warpgauge instruction --measure 'add.f33 x, x, a'");
  CHECK(wrong.code == 2);
  CHECK_THAT(wrong.err, has_text("Unknown modifier '.f33'"));
}

TEST_CASE("GPU: warpgauge-bench reports a case as JSON") {
  if (lacks_gpu()) return;
  const Json report = parse_json(
      Shell().must("warpgauge-bench --benchmark_filter=latency.shared --benchmark_format=json"));
  REQUIRE(report["benchmarks"].size() == 1);
  CHECK(report["benchmarks"][0]["cycles"] > 10);
}

}  // namespace warpgauge
