// What a GPU shows beside its datasheet's figures.
#include "base/units.hpp"
#include "support/planted.hpp"

namespace warpgauge {
namespace {

Profile with_crashed(const std::vector<std::string>& probes) {
  Recording recording = recorded_h200();
  for (const std::string& probe : probes) {
    REQUIRE(std::erase_if(recording.series,
                          [&](const Series& series) { return series.probe == probe; }) > 0);
    recording.gaps.push_back({probe, {}, Gap::Cause::failed, "the worker crashed"});
  }
  return fit_profile(recording);
}

Profile with_counter(const char* name, double before, double after) {
  Recording recording = recorded_h200();
  std::erase_if(recording.telemetry, [](const Telemetry& record) {
    return record.probe == "before" || record.probe == "after";
  });
  recording.telemetry.push_back({"before", {{name, before}}});
  recording.telemetry.push_back({"after", {{name, after}}});
  return fit_profile(recording);
}

}  // namespace

TEST_CASE("probes that failed are named, and give no clean pass") {
  CHECK(gist(with_crashed({"sync.fence"})) == "warn failed_probe");
  const Profile several = with_crashed({"sync.fence", "bandwidth.shared", "launch.stream"});
  CHECK(gist(several) == "inconclusive failed_probe");
  CHECK_THAT(ruling_on(several, "run.failed_probes").detail,
             has_text("sync.fence") && has_text("launch.stream") && has_text("crashed"));
}

TEST_CASE("a hardware slowdown warns") {
  Profile profile = healthy_h200();
  profile.run["throttle_reasons"] = {GENERATE("hw_slowdown", "hw_power_brake")};
  CHECK(gist(profile) == "warn hardware_slowdown");
}

TEST_CASE("slow caches and long latencies fail a lone GPU") {
  const auto [key, share] =
      GENERATE(table<const char*, double>({{"l2.read_gb_s", 0.7},
                                           {"shared.read_bytes_per_cycle", 0.5},
                                           {"dram.latency_cycles", 1.5},
                                           {"l1.latency_cycles", 2}}));
  CAPTURE(key);
  CHECK(gist(with_share_of(healthy_h200(), key, share)) == "fail slow_cache");
  CHECK(gist(with_share_of(healthy_h200(), key, share < 1 ? 0.97 : 1.03)) == "pass");
}

TEST_CASE("an L2 that has lost half fails, though the fit leaves its size undecided") {
  const Profile undecided = with_status(healthy_h200(), "l2.capacity_bytes", Status::undecided);
  CHECK(gist(undecided) == "pass");
  CHECK(gist(with_share_of(undecided, "l2.near_capacity_bytes", 0.5)) == "fail missing_memory");
}

TEST_CASE("a far socket excuses a slower host link, and not a dead one") {
  Profile far = healthy_h200();
  far.run["cpus_near_gpu"] = false;
  CHECK(gist(with_share_of(far, "host.pinned.h2d_gb_s", 0.6)) == "warn remote_numa");
  for (const char* key : {"host.pinned.h2d_gb_s", "host.pinned.d2h_gb_s"})
    far = with_share_of(far, key, 0.01);
  metric_in(far, "host.pinned.h2d_gb_s").stable = false;
  CHECK(gist(far) == "fail slow_link");
}

TEST_CASE("a figure whose rounds disagree fails only where it misses by more than their range") {
  Profile profile = with_value(healthy_h200(), "host.pinned.d2h_gb_s", 48);
  Metric& rate = metric_in(profile, "host.pinned.d2h_gb_s");
  rate.stable = false;
  rate.interval = {44, 55};
  CHECK(gist(profile, R"({"floors":{"host.pinned.d2h_gb_s":"58 GB/s"}})") ==
        "inconclusive unsettled");
  CHECK(gist(profile, R"({"floors":{"host.pinned.d2h_gb_s":"62 GB/s"}})") == "fail policy");
  rate.value = 4.8;
  rate.interval = {4.4, 5.5};
  CHECK(gist(profile) == "fail slow_link");
  rate.interval = {4.4, 55};
  CHECK(gist(profile) == "inconclusive unsettled");
}

TEST_CASE("an unsettled figure condemns nothing") {
  for (const auto& [key, outcome] : {std::pair{"sm.slowest_fp32_ratio", "warn unsettled"},
                                     {"dram.read_gb_s", "inconclusive unsettled"}}) {
    Profile profile = with_share_of(healthy_h200(), key, 0.6);
    CHECK(gist(profile).starts_with("fail"));
    metric_in(profile, key).stable = false;
    CHECK(gist(profile) == outcome);
  }
  CHECK(gist(with_share_of(healthy_h200(), "sm.clock_mhz", 0.75)) == "warn unsettled");
}

TEST_CASE("an L2 whose far part the fit took for DRAM does not fail") {
  Recording recording = recorded_h200();
  // A knee so soft that the far part has no plateau.
  for (Series& series : recording.series) {
    const Number bytes = kFootprint.in(series.params);
    if (series.probe != "latency.global" || !(bytes > 24.0 * kMiB && bytes < 128.0 * kMiB))
      continue;
    for (double& cycles : series.samples)
      cycles = 280 + (400 * std::log(*bytes / (24.0 * kMiB)) / std::log(128.0 / 24));
  }
  const Profile profile = fit_profile(recording);
  REQUIRE_FALSE(metric_of(profile, "l2.far_latency_cycles").value);
  CHECK_FALSE(gist(profile).starts_with("fail"));
}

TEST_CASE("error counters count by how they rose, and some by where they stand") {
  CHECK(gist(with_counter("ecc_uncorrected", 0, 0)) == "pass");
  CHECK(gist(with_counter("ecc_uncorrected", 0, 1)) == "fail uncorrectable");
  CHECK(gist(with_counter("ecc_uncorrected", 1, 1)) == "warn uncorrectable");
  CHECK(gist(with_counter("remap_failed", 1, 1)) == "fail uncorrectable");
  CHECK(gist(with_counter("remap_pending", 1, 1)) == "warn memory_errors");
  CHECK(gist(with_counter("ecc_corrected", 7, 7)) == "pass");
  CHECK(gist(with_counter("ecc_corrected", 7, 9)) == "warn memory_errors");
  CHECK(gist(with_counter("pcie_replays", 900, 902)) == "pass");
  CHECK(gist(with_counter("pcie_replays", 900, 2000)) == "warn link_errors");
  CHECK(gist(with_counter("nvlink_recoveries", 0, 1)) == "warn link_errors");
}

}  // namespace warpgauge
