// The recorded runs of real GPUs.
#include "base/files.hpp"
#include "fit/fit.hpp"
#include "support/profiles.hpp"

namespace warpgauge {
namespace {

std::filesystem::path result(const std::string& name) {
  return std::filesystem::path(WARPGAUGE_SOURCE) / "results" / name;
}

Profile refit(const std::string& name) {
  return fit_profile(read_recording(result(name) / kSamplesFile));
}

}  // namespace

TEST_CASE("each recorded run refits to its stored profile, byte for byte") {
  const std::string name = GENERATE("h100-sxm", "h200-sxm", "h200-sxm-soak");
  const bool same = to_text(refit(name)) == read_text(result(name) / kProfileFile);
  INFO("after a change to the fit: warpgauge fit " << name << " -o results/" << name
                                                   << "/profile.json");
  CHECK(same);
}

TEST_CASE("each recorded run is small enough to ship") {
  std::uintmax_t bytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(
           result(GENERATE("h100-sxm", "h200-sxm", "h200-sxm-soak"))))
    bytes += file.file_size();
  CHECK(bytes < 3'000'000);
}

TEST_CASE("the recorded runs show Hopper's memory from timing alone") {
  const Profile profile = refit(GENERATE("h100-sxm", "h200-sxm"));
  const auto value = [&](const char* key) { return value_of(profile, key); };
  CHECK(profile.warnings.empty());
  CHECK(profile.models["latency"]["levels"].size() == 4);
  CHECK(value("shared.banks") == 32);
  CHECK(value("shared.bank_width_bytes") == 4);
  CHECK(value("l1.sector_bytes") == 32);
  CHECK(value("l1.line_bytes") == 128);
  CHECK(value("dram.fetch_bytes") == 64);
  const double l2_bytes = profile.device["l2_bytes"];
  CHECK(value("l2.capacity_bytes") == near(l2_bytes, 0.1));
  CHECK(value("l2.near_capacity_bytes") == near(l2_bytes / 2, 0.1));
  for (const Json& row : profile.models["banks"]["throughput"]) {
    CAPTURE(compact(row));
    CHECK(row["measured_degree"].get<double>() == near(row["model_degree"].get<double>(), 0.05));
  }
}

TEST_CASE("the recorded runs reach the memory's limits") {
  const Profile profile = refit(GENERATE("h100-sxm", "h200-sxm"));
  const auto value = [&](const char* key) { return value_of(profile, key); };
  CHECK(value("dram.read_gb_s") >= 0.95 * value("dram.pin_rate_gb_s"));
  CHECK(value("dram.write_gb_s") >= 0.965 * value("dram.pin_rate_gb_s"));
  CHECK(value("dram.copy_gb_s") >= 0.99 * value("dram.memcpy_gb_s"));
  for (const char* key : {"l1.read_bytes_per_cycle", "shared.read_bytes_per_cycle"}) {
    CHECK(value(key) >= 125);
    CHECK(value(key) <= 128.1);
  }
}

TEST_CASE("the recorded runs reach the documented rates, and never pass them") {
  const Profile profile = refit(GENERATE("h100-sxm", "h200-sxm"));
  const auto reaches = [&](const char* key, double documented, double share) {
    CAPTURE(key);
    CHECK(metric_of(profile, key).status == Status::ok);
    CHECK(value_of(profile, key) >= share * documented);
    CHECK(value_of(profile, key) <= 1.005 * documented);
  };
  reaches("fp32.flop_per_cycle", 256, 0.99);
  reaches("fp64.flop_per_cycle", 128, 0.99);
  reaches("fp16.flop_per_cycle", 512, 0.98);
  reaches("instruction.int32_add.op_per_cycle", 128, 0.98);
  reaches("instruction.int32_mad.op_per_cycle", 64, 0.98);
  reaches("instruction.exp2.op_per_cycle", 16, 0.98);
  reaches("instruction.shuffle.op_per_cycle", 32, 0.98);
  reaches("tensor.fp64.flop_per_cycle", 256, 0.98);
  reaches("tensor.tf32.flop_per_cycle", 2048, 0.98);
  reaches("tensor.fp16.flop_per_cycle", 4096, 0.98);
  reaches("tensor.bf16.flop_per_cycle", 4096, 0.98);
  reaches("tensor.fp8.flop_per_cycle", 8192, 0.98);
  reaches("tensor.int8.op_per_cycle", 8192, 0.98);
  CHECK(value_of(profile, "tensor.bf16.tflop_s") >= 930);
}

TEST_CASE("the recorded runs show Hopper's SM and layout from timing alone") {
  const Profile profile = refit(GENERATE("h100-sxm", "h200-sxm"));
  CHECK(value_of(profile, "sm.warp_size") == 32);
  CHECK(value_of(profile, "sm.schedulers") == 4);
  CHECK(value_of(profile, "sm.fp32_lanes") == 128);
  CHECK(value_of(profile, "l2.partitions") == 2);
  const Json& sms = profile.models["layout"]["sms"];
  CHECK(std::ranges::count_if(sms, [](const Json& row) { return row.contains("partition"); }) ==
        132);
}

TEST_CASE("the recorded runs show the slices that the counters do, and a whole instruction table") {
  const auto [name, slices] =
      GENERATE(table<std::string, double>({{"h100-sxm", 80}, {"h200-sxm", 94}}));
  const Profile profile = refit(name);
  CHECK(value_of(profile, "l2.slices") == slices);
  CHECK(value_of(profile, "l1.ways") == 4);
  CHECK(value_of(profile, "l2.ways") == 16);
  CHECK(value_of(profile, "energy.mixed_error") < 0.1);
  CHECK(profile.models["instructions"].size() > 200);
  for (const Json& row : profile.models["instructions"]) {
    CAPTURE(compact(row));
    CHECK(row["latency_cycles"] >= 4);
    CHECK(row["op_per_cycle"] <= 128);
  }
}

TEST_CASE("a recorded run cut short gives the same constants or none") {
  const Recording whole = read_recording(result("h200-sxm") / kSamplesFile);
  const Profile full = fit_profile(whole);
  for (std::size_t kept = 0; kept < whole.series.size(); kept += kept < 300 ? 7 : 31) {
    Recording cut = whole;
    cut.series.resize(kept);
    cut.telemetry.erase(
        std::ranges::find(cut.telemetry, whole.series[kept].probe, &Telemetry::probe),
        cut.telemetry.end());
    cut.complete = false;
    for (const Metric& metric : fit_profile(cut).metrics) {
      if (metric.status != Status::ok || metric.key.starts_with("launch.") ||
          metric.key.starts_with("host."))
        continue;
      CAPTURE(kept, metric.key);
      CHECK(metric.value.value_or(0) == near(value_of(full, metric.key), 0.25));
    }
  }
}

}  // namespace warpgauge
