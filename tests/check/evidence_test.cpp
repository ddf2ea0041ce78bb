// A pass needs evidence; bands and policies.
#include "support/planted.hpp"

namespace warpgauge {
namespace {

Profile at_share_of_healthy(const Profile& profile, const std::string& key, double share) {
  const Ruling ruling = ruling_on(profile, key);
  return with_value(profile, key,
                    share * ruling.ceiling.value_or(0) * ruling.healthy_share.value_or(0));
}

Profile named(const char* name) {
  Profile profile = healthy_h200();
  profile.device["name"] = name;
  return profile;
}

}  // namespace

TEST_CASE(
    "field faults 19 and 20: a required figure that is null or impossible is no pass, and zero "
    "fails") {
  const std::string key = GENERATE("sm.count", "dram.read_gb_s", "dram.write_gb_s", "fp32.tflop_s",
                                   "host.pinned.h2d_gb_s", "host.pinned.d2h_gb_s");
  CAPTURE(key);
  for (const Status status :
       {Status::skipped, Status::disturbed, Status::failed, Status::not_applicable}) {
    CHECK(gist(with_status(healthy_h200(), key, status)) == "inconclusive no_figure");
  }
  Profile lacking = healthy_h200();
  std::erase_if(lacking.metrics, [&](const Metric& metric) { return metric.key == key; });
  CHECK(gist(lacking) == "inconclusive no_figure");
  CHECK(gist(with_share_of(healthy_h200(), key, 1.5)) == "inconclusive impossible");
  CHECK(gist(with_value(healthy_h200(), key, 0)) == "fail zero");
}

TEST_CASE("one 16-bit tensor rate is required, and a lower bound proves no shortfall") {
  Profile one = with_status(healthy_h200(), "tensor.bf16.tflop_s", Status::skipped);
  std::erase_if(one.metrics, [](const Metric& metric) {
    return metric.key.find(".library_") != std::string::npos;
  });
  CHECK(gist(one) == "pass");
  Profile none = with_status(one, "tensor.fp16.tflop_s", Status::skipped);
  CHECK(ruling_on(none, "tensor.bf16.mma_tflop_s").verdict == Verdict::pass);
  std::erase_if(none.metrics,
                [](const Metric& metric) { return metric.key.starts_with("tensor."); });
  CHECK(gist(none) == "inconclusive no_figure");
  Profile bound = with_status(with_value(one, "tensor.fp16.tflop_s", 600), "tensor.fp16.tflop_s",
                              Status::lower_bound);
  bound.device["compute_capability"] = "9.9";  // of which mma.sync's ceiling is not known
  CHECK(gist(bound) == "inconclusive lower_bound");
  CHECK(gist(bound, R"({"floors":{"tensor.fp16.tflop_s":"500 TFLOP/s"}})") == "pass");
  CHECK(gist(with_share_of(healthy_h200(), "tensor.bf16.tflop_s", 2)) == "inconclusive impossible");
  CHECK(gist(Profile{}) == "inconclusive no_figure");
}

TEST_CASE("a failure outranks a missing figure, and trouble in an optional one is a warning") {
  const Profile slow = with_share_of(healthy_h200(), "dram.read_gb_s", 0.5);
  CHECK(gist(with_status(slow, "fp32.tflop_s", Status::disturbed)) == "fail slow_memory");
  CHECK(gist(with_status(healthy_h200(), "fp64.tflop_s", Status::disturbed)) == "warn no_figure");
  CHECK(gist(with_status(healthy_h200(), "fp64.tflop_s", Status::skipped)) == "pass");
}

TEST_CASE("field fault 23: it warns at 5% and fails at 10%, and on an estimate at 10% and 30%") {
  const auto [name, warning, failing] = GENERATE(table<const char*, double, double>(
      {{"NVIDIA H200", 0.05, 0.1}, {"NVIDIA H200 NVL", 0.1, 0.3}}));
  const auto ruling_at = [profile = named(name)](double shortfall) {
    return ruling_on(at_share_of_healthy(profile, "dram.read_gb_s", 1 - shortfall),
                     "dram.read_gb_s");
  };
  CHECK(ruling_at(warning - 0.001).verdict == Verdict::pass);
  CHECK(ruling_at(warning + 0.001).verdict == Verdict::warn);
  CHECK(ruling_at(failing - 0.001).verdict == Verdict::warn);
  CHECK(ruling_at(failing + 0.001).verdict == Verdict::fail);
  CHECK(ruling_at(failing).estimate == (failing > 0.1));
}

TEST_CASE("an estimate fails from 20% where something else shows the fault") {
  Profile slow = at_share_of_healthy(named("NVIDIA H200 NVL"), "dram.read_gb_s", 0.78);
  CHECK(ruling_on(slow, "dram.read_gb_s").verdict == Verdict::warn);
  slow.run["throttle_reasons"] = {"hw_thermal"};
  CHECK(ruling_on(slow, "dram.read_gb_s").verdict == Verdict::fail);
}

TEST_CASE(
    "field fault 6: an unknown GPU is held against its driver's limits, and borrows nothing") {
  Profile unknown = named("NVIDIA H200X");
  CHECK(gist(unknown) == "warn no_datasheet");
  CHECK(gist(with_share_of(unknown, "dram.read_gb_s", 0.5)) == "fail slow_memory");
  CHECK(gist(with_share_of(unknown, "tensor.fp16.tflop_s", 0.25)) == "warn no_datasheet");
  unknown.device["compute_capability"] = "14.0";
  CHECK(gist(with_share_of(unknown, "fp32.tflop_s", 3)) == "warn no_datasheet");
  CHECK_FALSE(ruling_on(unknown, "fp32.tflop_s").ceiling);
}

TEST_CASE("field fault 7: a share is never judged against the whole GPU") {
  Profile slice =
      with_value(with_share_of(healthy_h200(), "dram.read_gb_s", 0.125), "sm.count", 16);
  slice.device["share"] = GENERATE("mig", "mps", "vgpu");
  CHECK(gist(slice) == "inconclusive share");
  CHECK(gist(slice, R"({"floors":{"dram.read_gb_s":"500 GB/s"}})") == "pass");
  CHECK(gist(slice, R"({"floors":{"dram.read_gb_s":"1 TB/s"}})") == "fail policy");
}

TEST_CASE("field fault 11: a C2C link meets no PCIe rule") {
  Profile grace = with_value(with_value(named("NVIDIA GH200 144G HBM3e"), "host.pcie_width", 1),
                             "host.pinned.h2d_gb_s", 375);
  grace.device["host_link"] = "c2c";
  CHECK(gist(with_value(grace, "host.pinned.d2h_gb_s", 297)) == "pass");
}

TEST_CASE("a reading of zero fails whatever its reason says, and in a profile of 0.2.0 too") {
  Recording recording = recorded_h200();
  scale(recording, "bandwidth.dram", 0);
  Json stored = parse_json(to_text(fit_profile(recording)));
  const auto gist_with = [](Json profile, auto change) {
    for (Json& metric : profile["metrics"]) change(metric);
    return gist(parse_profile(compact(profile)));
  };
  CHECK(gist_with(stored, [](Json& metric) { metric["reason"] = "reworded"; }) == "fail zero");
  CHECK(gist_with(stored, [](Json& metric) { metric.erase("read_zero"); }) == "fail zero");
  CHECK(gist_with(stored, [](Json& metric) { metric["read_zero"] = false; }) ==
        "inconclusive impossible");
}

TEST_CASE("peer figures are required only where there are peers, or a policy expects them") {
  CHECK(gist(healthy_h200(), R"({"gpus":1})") == "pass");
  CHECK(gist(healthy_h200(), R"({"gpus":8})") == "inconclusive no_figure");
  CHECK(gist(healthy_h200(), R"({"nvlinks":18})") == "inconclusive no_figure");
  Profile pair = healthy_h200();
  pair.device["peers"].push_back({{"index", 1}, {"link", "nvlink"}});
  CHECK(gist(pair) == "inconclusive no_figure");
}

TEST_CASE("field fault 24: a bound has a unit, and is converted") {
  const Profile profile = with_value(healthy_h200(), "dram.read_gb_s", 4700);
  CHECK(gist(profile, R"({"floors":{"dram.read_gb_s":"4600 GB/s","sm.count":132}})") == "pass");
  CHECK(gist(profile, R"({"floors":{"dram.read_gb_s":"4600 GiB/s"}})") == "fail policy");
  CHECK(gist(profile, R"({"ceilings":{"launch.round_trip_us":"900 ns"}})") == "fail policy");
  CHECK(gist(profile, R"({"floors":{"peer.read_gb_s":"335 GB/s"}})") == "inconclusive no_figure");
  const Subject sparse = judge_gpu(
      profile, {{}, parse_policy(R"({"floors":{"tensor.bf16.tflop_s":"1900 TFLOP/s"}})")});
  CHECK_THAT(sparse.rulings.back().detail, has_text("dense"));

  Profile other_unit = profile;
  metric_in(other_unit, "dram.read_gb_s").unit = "GiB/s";
  CHECK(gist(other_unit) == "inconclusive no_figure");
}

TEST_CASE("a mistyped policy is refused") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {R"({"floor":{}})", "did you mean 'floors'"},
      {R"({"floors":{"dram.read_gbs":"1 GB/s"}})", "did you mean 'dram.read_gb_s'"},
      {R"({"floors":{"dram.read_gb_s":3000}})", "is in GB/s"},
      {R"({"floors":{"dram.read_gb_s":"3000 Gb/s"}})", "is in GB/s"},
      {R"({"floors":{"dram.read_gb_s":"3,000 GB/s"}})", "is in GB/s"},
      {R"({"floors":{"dram.read_gb_s":"3 TFLOP/s"}})", "is in GB/s"},
      {R"({"floors":{"dram.read_gb_s":"nan GB/s"}})", "no positive amount"},
      {R"({"floors":{"l1.latency_cycles":"9 cycles"}})", "better when lower"},
      {R"({"gpus":"8"})", "not a positive number"},
      {R"({"gpus":7.5})", "whole number"},
      {R"({"sm_clock_mhz":1.4})", "mind its unit"},
      {R"({"power_limit_w":400000})", "mind its unit"},
      {R"({"gpus":8,"gpus":1})", "twice"},
      {R"({"hosts":["node[4-1]"]})", "4-1"},
      {"[]", "not an object"},
  }));
  CHECK_THROWS_WITH(parse_policy(text), has_text(cause));
}

}  // namespace warpgauge
