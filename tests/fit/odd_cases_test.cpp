// Recorded runs with one thing planted in them: a figure comes back right, or not at all.
#include <cmath>

#include "base/units.hpp"
#include "fit/fit.hpp"
#include "samples/codec.hpp"
#include "support/planted.hpp"
#include "topics/memory.hpp"

namespace warpgauge {
namespace {

Recording recorded_probe(const std::string& gpu, const std::string& probe) {
  Recording recording = recording_of(gpu);
  std::erase_if(recording.series, [&](const Series& series) { return series.probe != probe; });
  return recording;
}

// From case `first` on the SM clock is `factor` times as high, and all that a load takes beyond
// `sm_cycles` is a fixed time.
Recording with_clock_step(Recording recording, std::size_t first, double factor, double sm_cycles) {
  for (Series& series : std::span(recording.series).subspan(first)) {
    for (double& mhz : series.sm_mhz) mhz *= factor;
    for (double& cycles : series.samples)
      cycles = std::min(cycles, sm_cycles) + (std::max(cycles - sm_cycles, 0.0) * factor);
  }
  return recording;
}

// Latency against footprint beyond an L2 of 8 MiB, at `per_octave` footprints.
Profile fit_beyond_l2(double per_octave, double (*cycles)(double octaves)) {
  Recording recording{.device = {{"l2_bytes", 8 * kMiB}}, .complete = true};
  for (int step = 0; step <= 14 * per_octave; ++step) {
    const double octave = 12 + (step / per_octave);
    const double cached = octave <= 17 ? 30 : 200;
    const double latency = octave <= 23 ? cached : cycles(octave - 23);
    recording.series.push_back(
        {"latency.global", {{"footprint_bytes", std::exp2(octave)}}, "cycles", {latency}, {1500}});
  }
  return fit_profile(recording);
}

}  // namespace

TEST_CASE("no one odd case changes a discrete figure") {
  const auto [probe, keys] = GENERATE(table<std::string, std::vector<std::string>>({
      {"latency.sector", {"l1.sector_bytes"}},
      {"latency.line", {"l1.line_bytes"}},
      {"coalescing.l2", {"l2.sector_bytes"}},
      {"coalescing.dram", {"dram.fetch_bytes"}},
      {"banks.throughput", {"shared.banks", "shared.bank_width_bytes"}},
      {"instruction.surface", {"sm.schedulers", "sm.fp32_lanes"}},
      {"divergence.paths", {"sm.warp_size"}},
      {"layout.homes", {"l2.partitions"}},
  }));
  const Recording whole = recorded_probe(GENERATE("h100-sxm", "h200-sxm"), probe);
  const Profile clean = fit_profile(whole);
  REQUIRE_FALSE(whole.series.empty());
  // A long sweep has many witnesses, and is slow to fit.
  const std::size_t step = whole.series.size() > 40 ? whole.series.size() / 8 : 1;
  for (std::size_t odd = 0; odd < whole.series.size(); odd += step) {
    for (const double factor : {0.5, 0.6, 0.75, 1.4, 2.0}) {
      Recording recording = whole;
      for (double& sample : recording.series[odd].samples) sample *= factor;
      const Profile profile = fit_profile(recording);
      for (const std::string& key : keys) {
        CAPTURE(key, describe(whole.series[odd].params), factor);
        const double right = value_of(clean, key);
        CHECK(metric_of(profile, key).value.value_or(right) == right);
      }
    }
  }
}

TEST_CASE("one slow stride beyond the sector is outvoted by its neighbours") {
  Recording recording = recorded_probe("h100-sxm", "coalescing.l2");
  scale(recording, "coalescing.l2", 1 / 1.7, {{"stride_bytes", 64}});
  CHECK(value_of(fit_profile(recording), "l2.sector_bytes") == 32);
}

TEST_CASE("a clock that steps during a sweep moves no size") {
  const auto [probe, keys] = GENERATE(table<std::string, std::vector<std::string>>({
      {"latency.global", {"l1.capacity_bytes", "l2.near_capacity_bytes", "l2.capacity_bytes"}},
      {"latency.sector", {"l1.sector_bytes"}},
      {"latency.line", {"l1.line_bytes"}},
      {"latency.carveout", {"l1.unified_bytes", "l1.least_capacity_bytes"}},
      {"latency.translation",
       {"translation.free_reach_bytes", "translation.reach_bytes", "tlb.reach_bytes"}},
  }));
  const Recording whole = recorded_probe("h100-sxm", probe);
  const Profile clean = fit_profile(whole);
  const double factor = GENERATE(0.7, 0.93, 1.1);
  const double sm_cycles = GENERATE(32, 200);
  // A rise of 1% is a matter of the clock, so a sweep wholly at the other has a reach of its own.
  const Profile after = fit_profile(with_clock_step(whole, 0, factor, sm_cycles));
  for (std::size_t first = 1; first < whole.series.size();
       first += 1 + (whole.series.size() / 30)) {
    const Profile profile = fit_profile(with_clock_step(whole, first, factor, sm_cycles));
    for (const std::string& key : keys) {
      CAPTURE(key, first, factor, sm_cycles);
      const double right = value_of(clean, key);
      const double found = metric_of(profile, key).value.value_or(right);
      const bool moves = key == "translation.free_reach_bytes";
      CHECK((found == near(right, 0.05) || (moves && found == near(value_of(after, key), 0.05))));
    }
  }
}

TEST_CASE("a step in L2's latency after the first spans moves no TLB") {
  Recording recording = recorded_probe(GENERATE("h100-sxm", "h200-sxm"), "latency.translation");
  const Profile clean = fit_profile(recording);
  const double step = GENERATE(-1.0, 1.0);
  for (Series& span : std::span(recording.series).first(5)) {
    for (double& cycles : span.samples) cycles += step;
  }
  const Profile profile = fit_profile(recording);
  for (const char* key : {"tlb.reach_bytes", "tlb.miss_cycles"}) {
    CAPTURE(key, step);
    CHECK(value_of(profile, key) == near(value_of(clean, key), 0.02));
  }
}

TEST_CASE("a clock that fell while the knees were refined costs only what it touches") {
  const Recording whole = recorded_probe("h100-sxm", "latency.global");
  const Profile clean = fit_profile(whole);
  const auto& cases = whole.series;
  const auto refined = std::ranges::is_sorted_until(
      cases, {}, [](const Series& each) { return *kFootprint.in(each.params); });
  const Profile profile = fit_profile(with_clock_step(whole, refined - cases.begin(), 0.7, 280));
  CHECK_THAT(why_null(profile, "l2.capacity_bytes"), has_text("SM clock moved between 138"));
  for (const char* key : {"l1.capacity_bytes", "l2.near_latency_cycles", "dram.latency_ns"})
    CHECK(value_of(profile, key) == near(value_of(clean, key), 0.01));
}

TEST_CASE("a plateau that still rises gives its limit, or a lower bound") {
  const auto keeps_a_part = [](double octaves) { return 570 - (370 / std::exp2(octaves)); };
  CHECK(value_of(fit_beyond_l2(8, keeps_a_part), "dram.latency_cycles") == near(570, 0.01));
  for (const Profile& profile :
       {fit_beyond_l2(3, keeps_a_part),
        fit_beyond_l2(2, [](double octaves) { return 500 + (25 * octaves); })}) {
    for (const char* key : {"dram.latency_cycles", "dram.latency_ns"})
      CHECK(metric_of(profile, key).status == Status::lower_bound);
  }
  const Profile drifting = fit_beyond_l2(4, [](double octaves) { return 500 + (3 * octaves); });
  CHECK(metric_of(drifting, "dram.latency_cycles").status == Status::ok);
}

TEST_CASE("the run's extremes include those under the sustained load") {
  Recording recording = recorded_probe("h100-sxm", "tensor.sustained");
  Series& held = recording.series.at(0);
  held.sm_mhz.front() = 1200;
  held.params = merged(
      held.params, {{"power_w", 710}, {"temperature_c", 88}, {"throttle_reasons", "sw_thermal"}});
  const Json run = fit_profile(recording).run;
  CHECK(run["sm_mhz"]["min"] == 1200);
  CHECK(run["power_w"]["max"] == 710);
  CHECK(run["temperature_c"]["max"] == 88);
  CHECK(run["throttle_reasons"] == Json{"power_cap", "sw_thermal"});
}

}  // namespace warpgauge
