// A recorded run in which one probe, or the driver, is made to contradict the rest.
#include "fit/fit.hpp"
#include "samples/codec.hpp"
#include "support/planted.hpp"

namespace warpgauge {
namespace {

// An empty `op` stands for all of the probe's cases.
Profile fit_scaled(const std::string& probe, const std::string& op, double factor) {
  Recording recording = recording_of("h100-sxm");
  scale(recording, probe, factor, op.empty() ? Fields{} : Fields{{"op", op}});
  return fit_profile(recording);
}

void check_contradicted(const Profile& profile, const std::string& key, const std::string& by) {
  CAPTURE(key);
  CHECK_THAT(why_null(profile, key),
             has_text("undecided") && has_text("cannot exceed") && has_text(by));
  CHECK(metric_of(profile, key).rejected_value > 0);
}

}  // namespace

TEST_CASE("no figure of the recorded runs contradicts another") {
  const Profile profile = fit_profile(recording_of(GENERATE("h100-sxm", "h200-sxm")));
  CHECK(std::ranges::count(profile.metrics, Status::undecided, &Metric::status) == 0);
  CHECK(value_of(profile, "l1.copy_bytes_per_cycle") ==
        near(2 * value_of(profile, "l1.write_bytes_per_cycle"), 0.1));
}

TEST_CASE("the copy through L1 of release 0.2.0, whose stores merged, is withdrawn") {
  const Profile profile = fit_profile(
      read_recording(WARPGAUGE_SOURCE "/tests/release/0.2.0/h100-sxm/samples.jsonl.gz"));
  check_contradicted(profile, "l1.copy_bytes_per_cycle", "2 x l1.write_bytes_per_cycle");
  CHECK(std::ranges::count(profile.metrics, Status::undecided, &Metric::status) == 1);
}

TEST_CASE("a copy cannot outrun its read or its write, and the slow one is left to be judged") {
  const std::string level = GENERATE("shared", "l1", "dram");
  const std::string op = GENERATE("read", "write");
  const std::string unit = level == "dram" ? "_gb_s" : "_bytes_per_cycle";
  const Profile profile = fit_scaled("bandwidth." + level, op, 0.1);
  check_contradicted(profile, level + ".copy" + unit, level + '.' + op + unit);
  CHECK(metric_of(profile, level + '.' + op + unit).status == Status::ok);
}

TEST_CASE("a figure that another probe contradicts is undecided") {
  using Row = std::tuple<std::string, std::string, double, std::string, std::string>;
  const auto [probe, op, factor, key, by] = GENERATE(values<Row>({
      {"bandwidth.l2", "read", 0.35, "l2.copy_gb_s", "l2.read_gb_s"},
      {"bandwidth.l2", "write", 0.65, "l2.copy_gb_s", "l2.write_gb_s"},
      {"bandwidth.l2", "read", 6, "l2.read_gb_s", "l1.read_gb_s"},
      {"bandwidth.l2", "read", 0.3, "l2.read_gb_s", "dram.read_gb_s"},
      {"bandwidth.l2", "write", 0.5, "l2.write_gb_s", "dram.write_gb_s"},
      {"layout.latency", "", 0.08, "l2.fastest_sm_latency_cycles", "l1.latency_ns"},
      {"layout.latency", "", 3, "l2.slowest_sm_latency_cycles", "dram.latency_ns"},
      {"occupancy.latency", "", 0.5, "dram.loaded_latency_cycles", "dram.latency_ns"},
      {"occupancy.bandwidth", "", 2, "occupancy.request_latency_ns", "dram.latency_ns"},
      {"latency.global", "", 2, "occupancy.little_bytes_per_sm", "dram.read_gb_s x"},
      {"latency.global", "", 4, "occupancy.fill_bytes_per_sm", "dram.read_gb_s x"},
  }));
  check_contradicted(fit_scaled(probe, op, factor), key, by);
}

TEST_CASE("a capacity that the driver contradicts is undecided") {
  const auto [fact, value, key] = GENERATE(table<std::string, double, std::string>({
      {"l2_bytes", 32 * 1024 * 1024, "l2.capacity_bytes"},
      {"shared_bytes_per_sm", 400'000, "l1.unified_bytes"},
      {"max_blocks_per_sm", 31, "sm.resident_blocks"},
      {"max_threads_per_sm", 2016, "sm.resident_warps"},
      {"registers_per_sm", 65'000, "sm.resident_registers"},
  }));
  Recording recording = recording_of("h100-sxm");
  recording.device[fact] = value;
  check_contradicted(fit_profile(recording), key, "");
  recording.device.erase(fact);
  CHECK_THAT(metric_of(fit_profile(recording), key).reason, !has_text("cannot exceed"));
}

TEST_CASE("a lower bound limits nothing") {
  Recording recording = recording_of("h100-sxm");
  std::erase_if(recording.series, [](const Series& series) {
    return field<double>(series.params, "bytes_in_flight") > 8192;
  });
  const Profile profile = fit_profile(recording);
  CHECK(metric_of(profile, "occupancy.little_bytes_per_sm").status == Status::lower_bound);
  const double by_law = value_of(profile, "dram.read_gb_s") * value_of(profile, "dram.latency_ns");
  CHECK(value_of(profile, "occupancy.little_bytes_per_sm") < by_law / 132 / 1.25);
}

TEST_CASE("what rests on a contradicted figure falls with it") {
  const Profile slow_l2 = fit_scaled("bandwidth.l2", "read", 0.3);
  CHECK_THAT(why_null(slow_l2, "roofline.fp32.l2_flop_per_byte"), has_text("undecided"));
  const Profile quick_load = fit_scaled("occupancy.latency", "", 0.5);
  CHECK_THAT(why_null(quick_load, "dram.loaded_latency_ns"), has_text("undecided"));
}

TEST_CASE("a GPU whose DRAM is slow throughout contradicts nothing in DRAM") {
  const Profile profile = fit_scaled("bandwidth.dram", "", 0.2);
  CHECK(std::ranges::count(profile.metrics, Status::undecided, &Metric::status) == 0);
  CHECK(value_of(profile, "dram.copy_gb_s") == near(0.2 * 3062));
}

}  // namespace warpgauge
