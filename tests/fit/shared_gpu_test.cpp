// A recorded run, as if another process had been at work.
#include "samples/codec.hpp"
#include "support/planted.hpp"

namespace warpgauge {

TEST_CASE("field fault 8: copies spoil some figures, bound the link's rates and leave the rest") {
  Recording recording = recording_of("h100-sxm");
  const Profile idle = fit_profile(recording);
  for (Series& series : recording.series) series.beside_copies = true;
  const Profile profile = fit_profile(recording);
  for (const char* key :
       {"dram.read_gb_s", "l2.near_capacity_bytes", "sync.system_fence_cycles",
        "host.pinned.h2d_latency_us", "launch.round_trip_us", "l2.ways", "launch.device_gap_us",
        "launch.device_gap_4kib_us", "launch.dependent_us"}) {
    CHECK_THAT(why_null(profile, key), has_text("disturbed") && has_text("copying"));
    CHECK(metric_of(profile, key).rejected_value.value_or(0) == near(value_of(idle, key), 0.05));
  }
  CHECK_THAT(why_null(profile, "roofline.fp32.dram_flop_per_byte"), has_text("disturbed"));
  CHECK(metric_of(profile, "host.pinned.d2h_gb_s").status == Status::lower_bound);
  for (const char* key : {"fp32.tflop_s", "dram.latency_cycles", "l2.read_gb_s", "host.pcie_width"})
    CHECK(metric_of(profile, key).status == Status::ok);
  CHECK_THAT(profile.warnings.at(0), has_text("copying"));
  CHECK(gist(profile).starts_with("inconclusive"));
}

TEST_CASE("field fault 8: where copies leave a figure no reading at all, they are its reason") {
  Recording recording = recording_of("h100-sxm");
  for (Series& series : recording.series) {
    // Every copy waits as long for the engine, and no line is ever evicted.
    if (series.probe == "host.pinned" || series.probe.ends_with("_sets"))
      std::ranges::fill(series.samples, 5000);
  }
  std::erase_if(recording.series, [](const Series& each) { return each.probe == "launch.cold"; });
  const Profile alone = fit_profile(recording);
  for (Series& series : recording.series) series.beside_copies = true;
  const Profile beside = fit_profile(recording);
  for (const char* key :
       {"host.pinned.h2d_latency_us", "host.pinned.d2h_half_rate_bytes", "l2.ways"}) {
    CHECK_THAT(why_null(alone, key), has_text("undecided"));
    CHECK_THAT(why_null(beside, key), has_text("disturbed") && has_text("copying"));
    CHECK_FALSE(metric_of(beside, key).rejected_value);
  }
  // What copies do not spoil, or was not measured, keeps its own reason.
  for (const char* key : {"l1.ways", "launch.cold_us"})
    CHECK(why_null(beside, key) == why_null(alone, key));
}

TEST_CASE("field fault 8: a profile says how much of the GPU another process took") {
  Recording recording = recording_of("h100-sxm");
  for (Series& series : recording.series) series.interrupted = 0;
  recording.series.front().interrupted = 7;
  recording.telemetry.back().readings["others_share"] = 0.035;
  const Profile profile = fit_profile(recording);
  CHECK(profile.run["others_share"] == 0.035);
  CHECK_THAT(profile.warnings.at(0), has_text("3.5%") && has_text("7 sample(s)"));
}

TEST_CASE("a fence is the mean over its places, which fall in two groups") {
  Series fences{"sync.fence", {{"scope", "device"}}, "cycles", std::vector<double>(78, 400)};
  fences.samples.resize(130, 600);
  CHECK(value_of(fit_profile({.series = {fences}}), "sync.device_fence_cycles") == 480);
}

TEST_CASE("a series keeps its round and what other processes did to it") {
  const Series series{.probe = "launch.cold",
                      .unit = "us",
                      .samples = {1},
                      .round = 3,
                      .interrupted = 2,
                      .beside_copies = true};
  const Series read = series_of(parse_json(to_line(series)));
  CHECK((read.round == 3 && read.interrupted == 2 && read.beside_copies));
  Json line = parse_json(to_line(series));
  line["round"] = GENERATE(Json(0), Json("two"), Json(1e9));
  CHECK_THROWS_WITH(series_of(line), has_text("round"));
}

}  // namespace warpgauge
