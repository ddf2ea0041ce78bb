// A rate that the device cannot have is invalid, and a device that is unusual is no such case.
#include "fit/fit.hpp"
#include "profile/table.hpp"
#include "support/planted.hpp"
#include "support/synthetic.hpp"

namespace warpgauge {
namespace {

// Its link moves 11 GB/s in, 12.1 out and 19.8 both ways.
Recording on_link(const char* kind, int generation, int lanes) {
  Recording recording = SyntheticGpu{.noise = 0, .spikes = 0}.record();
  recording.device.update(
      {{"host_link", kind}, {"pcie_max_generation", generation}, {"pcie_max_width", lanes}});
  return recording;
}

Profile fit_sped_up(const std::string& probe, double factor) {
  Recording recording = on_link("pcie", 3, 16);
  scale(recording, probe, factor);
  return fit_profile(recording);
}

}  // namespace

TEST_CASE("field fault 17: DRAM faster than its pins is invalid") {
  const Profile profile = fit_profile(SyntheticGpu{.dram_gb_s = 800, .noise = 0}.record());
  CHECK(why_null(profile, "dram.read_gb_s") == "invalid: above the pin rate of 768 GB/s");
  CHECK(metric_of(profile, "dram.read_gb_s").rejected_value == 800);
  CHECK_THAT(why_null(profile, "roofline.fp32.dram_flop_per_byte"), has_text("invalid"));
  CHECK(value_of(profile, "dram.write_gb_s") == near(720));
}

TEST_CASE("a copy faster than its link is invalid, and duplex may be twice as fast") {
  const Profile narrow = fit_profile(on_link("pcie", 3, 8));
  CHECK(why_null(narrow, "host.pinned.h2d_gb_s") == "invalid: above the 7.9 GB/s of PCIe Gen3 x8");
  CHECK_THAT(why_null(narrow, "host.pinned.duplex_gb_s"), has_text("15.8 GB/s"));
  CHECK(value_of(narrow, "host.pageable.h2d_gb_s") == near(11.0 / 3));
  CHECK(value_of(fit_profile(on_link("pcie", 3, 16)), "host.pinned.duplex_gb_s") == near(19.8));
}

TEST_CASE("more work per cycle than the SM has lanes or banks for is invalid") {
  const Profile computing = fit_sped_up("instruction.throughput", 1.1);
  CHECK_THAT(why_null(computing, "fp32.flop_per_cycle"), has_text("the 96 per cycle"));
  CHECK_THAT(why_null(computing, "fp32.tflop_s"), has_text("invalid"));
  const Profile reading = fit_sped_up("bandwidth.shared", 3);
  CHECK_THAT(why_null(reading, "shared.read_bytes_per_cycle"), has_text("the 128 per cycle"));
  CHECK_THAT(why_null(reading, "shared.read_gb_s"), has_text("invalid"));
}

TEST_CASE("field fault 11: an integrated or C2C part is not held to its PCIe link") {
  CHECK_THAT(why_null(fit_profile(on_link("pcie", 1, 1)), "host.pinned.h2d_gb_s"),
             has_text("Gen1 x1"));
  const Profile profile = fit_profile(on_link(GENERATE("integrated", "c2c"), 1, 1));
  CHECK(value_of(profile, "host.pinned.h2d_gb_s") == near(11));
}

TEST_CASE("field fault 11: a GPU's own memory bus bounds DRAM, and a width of 0 does not") {
  Recording recording = on_link(GENERATE("pcie", "c2c"), 3, 16);
  CHECK(value_of(fit_profile(recording), "dram.pin_rate_gb_s") == 768);
  recording.device["memory_bus_bits"] = 1024;
  CHECK(why_null(fit_profile(recording), "dram.read_gb_s") ==
        "invalid: above the pin rate of 256 GB/s");
  recording.device["memory_bus_bits"] = 0;
  const Profile profile = fit_profile(recording);
  CHECK(value_of(profile, "dram.read_gb_s") == 700);
  CHECK_THAT(why_null(profile, "dram.pin_rate_gb_s"), has_text("bus width"));
}

TEST_CASE("field fault 7: a part of a GPU is measured and labelled") {
  const auto [share, name] = GENERATE(table<std::string, std::string>(
      {{"mig", "a MIG slice"}, {"mps", "an MPS share"}, {"vgpu", "a vGPU"}}));
  Recording recording = on_link("pcie", 3, 16);
  recording.device["share"] = share;
  const Profile profile = fit_profile(recording);
  CHECK(value_of(profile, "dram.read_gb_s") == 700);
  CHECK_THAT(profile.warnings.at(0), has_text(name) && has_text("not the whole GPU's"));
  CHECK_THAT(render_table(profile, false), has_text("Synthetic (" + name + ")"));
}

TEST_CASE("field fault 10: a rate from smaller copies than were planned says so") {
  Recording recording = on_link("pcie", 3, 16);
  const Fields largest{{"bytes", 256 * kMiB}};
  std::erase_if(recording.series,
                [&](const Series& series) { return includes(series.params, largest); });
  recording.gaps.push_back(
      {"host.pinned", largest, Gap::Cause::skipped, "needs more than the quota"});
  const Profile profile = fit_profile(recording);
  CHECK(value_of(profile, "host.pinned.h2d_gb_s") == near(11));
  CHECK_THAT(profile.warnings.at(0), has_text("smaller copies") && has_text("quota"));
}

}  // namespace warpgauge
