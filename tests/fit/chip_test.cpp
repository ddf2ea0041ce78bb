// What lies below the usual hierarchy comes back from synthetic runs, or is undecided.
#include "base/text.hpp"
#include "fit/fit.hpp"
#include "support/profiles.hpp"
#include "support/synthetic.hpp"

namespace warpgauge {
namespace {

Recording probes_of(const SyntheticGpu& gpu, std::string_view prefix) {
  Recording recording{.complete = true};
  for (const Probe* probe : all_probes()) {
    if (probe->name.starts_with(prefix))
      std::ranges::copy(gpu.measure({probe}), std::back_inserter(recording.series));
  }
  return recording;
}

Profile fit_changed(std::string_view prefix, const std::string& probe,
                    const std::function<void(Series&)>& change) {
  Recording recording = probes_of({.noise = 0, .spikes = 0}, prefix);
  for (Series& series : recording.series) {
    if (series.probe == probe) change(series);
  }
  return fit_profile(recording);
}

}  // namespace

TEST_CASE("the instruction table has each form's figures, and the pipes that it holds") {
  Recording recording = probes_of({.noise = 0, .spikes = 0}, "instruction.");
  recording.gaps.push_back({"instruction.latency",
                            {{"op", "xor.b32"}, {"ptx", "xor.b32"}},
                            Gap::Cause::skipped,
                            "folded"});
  const Json rows = fit_profile(recording).models["instructions"];
  CHECK(compact(rows[0]) ==
        R"({"ptx":"popc.b32","latency_cycles":11,"op_per_cycle":8,"sass":"POPC","pipe":"blue"})");
  CHECK(collect(rows, [](const Json& row) { return text_of(row["pipe"], "null"); }) ==
        std::vector<std::string>{"blue", "red", "blue", "red + blue", "other", "issue", "other",
                                 "null"});
  CHECK(rows[6]["flop_per_cycle"] == 640);
  CHECK(
      compact(rows[7]) ==
      R"({"ptx":"xor.b32","latency_cycles":null,"op_per_cycle":null,"sass":null,"pipe":null,"reason":"folded"})");
}

TEST_CASE("a pair whose timing was upset gives no pipe") {
  const double factor = GENERATE(0.3, 4.0);
  const Profile profile = fit_changed("instruction.", "instruction.pairs", [&](Series& series) {
    if (series.samples.size() > 1) series.samples[2] *= factor;
  });
  CHECK(profile.models["instructions"][0]["pipe"].is_null());
}

TEST_CASE("the smaller caches and the geometry of an unknown GPU are recovered") {
  const unsigned seed = GENERATE(range(1U, 11U));
  CAPTURE(seed);
  const Profile profile = fit_profile(probes_of({.l1_ways = 1 + seed,
                                                 .l2_ways = 3 * seed,
                                                 .l2_slices = 4 * seed,
                                                 .code_sharers = seed,
                                                 .seed = seed},
                                                "cache."));
  for (const auto& [key, planted] :
       {std::pair{"instruction_cache.near_capacity_bytes", 20.0 * kKiB},
        {"instruction_cache.far_capacity_bytes", 80 * kKiB},
        {"instruction_cache.near_miss_cycles", 1.5},
        {"instruction_cache.far_miss_cycles", 6},
        {"constant.capacity_bytes", 3 * kKiB},
        {"constant.miss_latency_cycles", 70},
        {"l2.persisting_capacity_bytes", 10 * kMiB}}) {
    CAPTURE(key);
    CHECK(value_of(profile, key) == near(planted, 0.1));
  }
  CHECK(value_of(profile, "l1.ways") == 1 + seed);
  CHECK(value_of(profile, "l2.ways") == 3 * seed);
  CHECK(value_of(profile, "l2.slices") == 4 * seed);
  CHECK(value_of(profile, "instruction_cache.far_sharing_sms") == seed);
}

TEST_CASE("ways, slices, sharing and persistence are undecided where the samples do not decide") {
  const auto why = [](const char* probe, const char* key,
                      const std::function<void(Series&)>& change) {
    return why_null(fit_changed("cache.", probe, change), key);
  };
  const auto strays = [](Series& set) {
    std::fill_n(set.samples.begin(), 12 + static_cast<int>(*field<double>(set.params, "trial")),
                165);
  };
  CHECK_THAT(why("cache.l2_sets", "l2.ways", strays), has_text("undecided: no three"));
  CHECK_THAT(why("cache.l1_sets", "l1.ways", [](Series& set) { set.samples[20] = 25; }),
             has_text("undecided"));
  CHECK_THAT(why("cache.l2_slices", "l2.slices", [](Series& lines) { lines.samples[0] = 999; }),
             has_text("like size"));
  CHECK_THAT(why("cache.l2_slices", "l2.slices",
                 [](Series& lines) { lines.params["slowest_apart"] = 1.35; }),
             has_text("by degrees"));
  CHECK_THAT(why("cache.neighbours", "instruction_cache.far_sharing_sms",
                 [](Series& sms) { sms.samples[15] = 4.5; }),
             has_text("by degrees"));
  CHECK_THAT(why("cache.neighbours", "instruction_cache.far_sharing_sms",
                 [](Series& sms) { sms.params["footprint_bytes"] = 32768; }),
             has_text("fills most"));
  CHECK_THAT(why("cache.persisting", "l2.persisting_capacity_bytes",
                 [](Series& lines) { std::ranges::fill(lines.samples, 0.4); }),
             has_text("no policy"));
  CHECK_THAT(why("cache.instruction", "instruction_cache.near_capacity_bytes",
                 [](Series& loop) { std::ranges::fill(loop.samples, 2); }),
             has_text("two steps"));
}

TEST_CASE("the period of refresh is recovered, and is no multiple or part of it") {
  const double period = GENERATE(3800, 4500, 7700, 9100, 15000);
  const std::uint64_t seed = GENERATE(1, 2, 3);
  CAPTURE(period, seed);
  const Profile profile = fit_profile(probes_of({.refresh_cycles = period, .seed = seed}, "dram."));
  CHECK(value_of(profile, "dram.refresh_period_us") == near(period / 1250, 0.005));
  CHECK(value_of(profile, "dram.refresh_share") == near(1.0 / 12, 0.12));
}

TEST_CASE("slow misses that keep no period are no refresh") {
  const std::uint64_t seed = GENERATE(range(1, 11));
  CHECK_THAT(why_null(fit_profile(probes_of({.refresh_cycles = 0, .seed = seed}, "dram.")),
                      "dram.refresh_period_us"),
             has_text("undecided"));
}

TEST_CASE("a step in latency that no TLB would make gives none") {
  const Profile profile =
      fit_changed("latency.translation", "latency.translation", [](Series& span) {
        std::ranges::fill(span.samples,
                          field<double>(span.params, "span_bytes") == 256 * kMiB ? 200 : 160);
      });
  CHECK_THAT(why_null(profile, "tlb.reach_bytes"), has_text("undecided"));
}

TEST_CASE("shapes, groups of SMs and the SMs that fill a level are recovered") {
  const Profile profile = fit_profile(probes_of({.noise = 0, .spikes = 0}, "tile."));
  CHECK(
      compact(profile.models["tiles"]["tma"][0]) ==
      R"({"move":"load","row_bytes":128,"rows":64,"latency_cycles":700,"cycles":256,"bytes_per_cycle":32})");
  for (const auto& [key, planted] : {std::pair{"wgmma.least_n_from_registers", 16.0},
                                     {"wgmma.least_n_from_shared", 128},
                                     {"ldmatrix.latency_cycles", 37},
                                     {"mbarrier.latency_cycles", 41},
                                     {"mbarrier.hand_over_cycles", 77},
                                     {"cluster.groups", 2},
                                     {"cluster.largest_group_sms", 9},
                                     {"cluster.unreached_sms", 3},
                                     {"l2.filling_sms", 14},
                                     {"dram.filling_sms", 7}}) {
    CAPTURE(key);
    CHECK(value_of(profile, key) == near(planted, 0.01));
  }
  const Profile missed =
      fit_changed("tile.", "tile.groups", [](Series& sms) { sms.params["resident_clusters"] = 3; });
  CHECK_THAT(why_null(missed, "cluster.groups"), has_text("undecided"));
}

TEST_CASE("energy is that above idle, and mixes are predicted at their own clock") {
  const Profile profile = fit_profile(probes_of({.noise = 0, .spikes = 0}, "energy."));
  for (const auto& [key, planted] : {std::pair{"energy.idle_w", 40.0},
                                     {"energy.dram_read_pj_per_byte", 200},
                                     {"energy.dram_read_zeros_pj_per_byte", 100},
                                     {"energy.fp64_pj_per_op", 25},
                                     {"energy.tensor_bf16_pj_per_op", 1.6},
                                     {"energy.mixed_error", 0.1}}) {
    CAPTURE(key);
    CHECK(value_of(profile, key) == near(planted, 0.001));
  }
  CHECK(profile.models["energy"]["mixes"][0]["error"] == 0);

  const Profile faint = fit_changed("energy.", "energy.loads",
                                    [](Series& load) { std::ranges::fill(load.samples, 42); });
  CHECK_THAT(why_null(faint, "energy.fp32_pj_per_op"), has_text("too little above idle"));
  const Profile alone = fit_profile(probes_of({}, "energy.loads"));
  CHECK_THAT(why_null(alone, "energy.fp32_pj_per_op"), has_text("energy.idle"));
}

TEST_CASE("a load that was taken again stands in place of its first reading") {
  Recording recording = probes_of({.noise = 0, .spikes = 0}, "energy.");
  for (Series series : std::vector(recording.series)) {
    if (series.probe != "energy.loads") continue;
    series.params["retaken"] = true;
    recording.series.push_back(series);
  }
  for (Series& series : recording.series) {
    if (series.probe == "energy.loads" && !series.params.contains("retaken"))
      std::ranges::fill(series.samples, 500);
  }
  const Profile profile = fit_profile(recording);
  CHECK(value_of(profile, "energy.dram_read_pj_per_byte") == near(200, 0.001));
  CHECK(profile.models["energy"]["mixes"][0]["error"] == 0);
}

}  // namespace warpgauge
