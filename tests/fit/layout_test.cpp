// The layout and the other memory paths of synthetic GPUs.
#include "fit/fit.hpp"
#include "numerics/partitions.hpp"
#include "support/profiles.hpp"
#include "support/synthetic.hpp"

namespace warpgauge {

TEST_CASE("partitions of any number and size are found, with every SM placed") {
  using Sizes = std::vector<unsigned>;
  const Sizes sizes = GENERATE(Sizes{20}, Sizes{8, 12}, Sizes{6, 10, 4}, Sizes{5, 5, 5, 5});
  const std::uint64_t seed = GENERATE(range(1, 6));
  CAPTURE(sizes, seed);
  const Profile profile = fit_profile(SyntheticGpu{.partition_sms = sizes, .seed = seed}.record());
  CHECK(value_of(profile, "l2.partitions") == sizes.size());
  CHECK(profile.models["layout"]["partition_sms"] == Json(sizes));
  REQUIRE(profile.models["layout"]["sms"].size() == 20);
  for (const Json& row : profile.models["layout"]["sms"]) {
    CHECK(row["partition"] == row["sm"].get<std::size_t>() % sizes.size());
  }
  CHECK(value_of(profile, "atomic.global_near_latency_cycles") == near(180, 0.02));
  CHECK(value_of(profile, "dram.near_latency_cycles") == near(800, 0.02));
  if (sizes.size() == 1) {
    CHECK_THAT(why_null(profile, "dram.far_latency_cycles"), has_text("not_applicable"));
  } else {
    CHECK(value_of(profile, "dram.far_latency_cycles") == near(950, 0.02));
  }
}

TEST_CASE("SMs that fall into no clear groups give no partitions") {
  std::mt19937_64 random(GENERATE(range(1, 6)));
  LatencyMatrix scatter(20, std::vector<double>(64));
  LatencyMatrix slide = scatter;
  for (std::size_t sm = 0; sm < 20; ++sm) {
    for (std::size_t line = 0; line < 64; ++line) {
      scatter[sm][line] = 200 + static_cast<double>(random() % 300);
      slide[sm][line] = 300 + (10.0 * static_cast<double>(line % 2 == 0 ? sm : 20 - sm));
    }
  }
  CHECK_FALSE(find_partitions(scatter));
  CHECK_FALSE(find_partitions(slide));
}

TEST_CASE("one slow SM shows") {
  const Profile healthy = fit_profile(SyntheticGpu{.noise = 0.002}.record());
  CHECK(value_of(healthy, "sm.count") == 20);
  CHECK(value_of(healthy, "sm.slowest_fp32_ratio") > 0.98);
  const Profile faulty = fit_profile(SyntheticGpu{.slow_sm = 7, .noise = 0.002}.record());
  CHECK(value_of(faulty, "sm.slowest_fp32_ratio") == near(0.8));
  CHECK(faulty.models["layout"]["sms"][7]["fp32_gflop_s"].get<double>() == near(96));
}

TEST_CASE("an SM that reads zero is not left out of the slowest") {
  Recording recording = SyntheticGpu{}.record();
  std::ranges::fill(std::ranges::find(recording.series, "layout.compute", &Series::probe)->samples,
                    0);
  CHECK(metric_of(fit_profile(recording), "sm.slowest_fp32_ratio").status == Status::invalid);
}

TEST_CASE("a survey that was cut short speaks for no SM") {
  const SyntheticGpu gpu;
  Recording recording{.series = gpu.measure({find_probe("layout.compute")})};
  recording.series.pop_back();
  CHECK_THAT(why_null(fit_profile(recording), "sm.count"), has_text("the run ended"));
}

TEST_CASE("carve-outs, translation and the constant cache are recovered") {
  const std::uint64_t seed = GENERATE(range(1, 11));
  const Profile profile = fit_profile(SyntheticGpu{.seed = seed, .noise = 0.001}.record());
  CHECK(value_of(profile, "l1.least_capacity_bytes") == near(32 * kKiB, 0.08));
  CHECK(value_of(profile, "l1.unified_bytes") == near(160 * kKiB, 0.03));
  CHECK(value_of(profile, "constant.address_penalty_cycles") == near(7));
  CHECK(value_of(profile, "translation.free_reach_bytes") == near(80 * kMiB, 0.2));
  CHECK(value_of(profile, "translation.reach_bytes") == near(4.4 * kGiB, 0.2));
  CHECK(value_of(profile, "translation.penalty_cycles") == near(88.5, 0.02));
  CHECK(value_of(profile, "tlb.levels") == 2);
  CHECK(value_of(profile, "tlb.reach_bytes") == near(64 * kMiB, 0.15));
  CHECK(value_of(profile, "tlb.miss_cycles") == near(8, 0.1));
  CHECK(profile.models["tlb"][1]["reach_bytes"].get<double>() == near(4 * kGiB, 0.05));
  CHECK(profile.models["tlb"][1]["miss_cycles"].get<double>() == near(92, 0.05));
}

TEST_CASE("a reach beyond the memory measured is a lower bound, and one within the noise is null") {
  Recording recording = SyntheticGpu{.noise = 0.02}.record();
  CHECK_THAT(why_null(fit_profile(recording), "translation.free_reach_bytes"), has_text("scatter"));
  recording = SyntheticGpu{.noise = 0}.record();
  std::erase_if(recording.series, [](const Series& series) {
    return field<double>(series.params, "span_bytes") > kGiB;
  });
  recording.device["memory_bytes"] = 16 * kGiB;
  const Profile profile = fit_profile(recording);
  CHECK(metric_of(profile, "translation.reach_bytes").status == Status::lower_bound);
  CHECK(value_of(profile, "translation.reach_bytes") == kGiB);
  CHECK(metric_of(profile, "translation.penalty_cycles").status == Status::lower_bound);
}

}  // namespace warpgauge
