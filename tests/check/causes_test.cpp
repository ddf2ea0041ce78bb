// Each cause is planted in the samples of a recorded run, which is then fitted and judged.
#include "support/planted.hpp"

namespace warpgauge {
namespace {

void slow_clock(Recording& recording, const char* probes, double factor) {
  scale(recording, probes, factor, {}, &Series::sm_mhz);
}

// NVML's state, with copies to match.
Recording with_link(const char* quantity, double state_factor, double rate_factor) {
  Recording recording = recorded_h200();
  scale(recording, "host.link", state_factor, {{"quantity", quantity}});
  for (const char* probe : {"host.pinned", "host.numa"}) scale(recording, probe, 1 / rate_factor);
  return recording;
}

Recording with_copies_at(double gb_s) {
  return with_link("width", 1, gb_s / value_of(healthy_h200(), "host.pinned.h2d_gb_s"));
}

// The recording has one GPU, so the peer is made up.
Recording with_peer(double links, double gb_s, const char* kind = "nvlink") {
  Recording recording = recorded_h200();
  recording.device["nvlink_active_links"] = links;
  recording.device["peers"].push_back({{"index", 1}, {"link", kind}});
  for (const char* direction : {"read", "write"}) {
    recording.series.push_back(
        {"peer.copy",
         {{"peer", 1}, {"by", "engine"}, {"direction", direction}, {"bytes", 1e9}},
         "us",
         {1e6 / gb_s}});
  }
  return recording;
}

std::string gist(const Recording& recording, const char* policy = "{}") {
  return gist(fit_profile(recording), policy);
}

}  // namespace

TEST_CASE("the recorded H100 and H200 pass, each against its own datasheet") {
  for (const auto& [name, variant] :
       {std::pair{"h100-sxm", "H100 SXM5 80GB"}, {"h200-sxm", "H200 SXM 141GB"}}) {
    const Subject gpu = judge_gpu(
        read_profile(std::string(WARPGAUGE_SOURCE "/results/") + name + "/profile.json"), {});
    CHECK(gpu.variant == variant);
    // A slow host is no fault of the GPU's, and the H200 was recorded on one.
    for (const Ruling& ruling : gpu.rulings) {
      CAPTURE(name, ruling.key);
      CHECK((ruling.verdict == Verdict::pass ||
             (ruling.verdict == Verdict::warn && ruling.cause == Cause::slow_host)));
    }
  }
}

TEST_CASE("a slow clock is put down to the power cap, to heat, or to itself") {
  Recording capped = recorded_h200();
  slow_clock(capped, "tensor.*", 0.8);
  CHECK(gist(capped) == "fail power_cap");
  CHECK(ruling_on(fit_profile(capped), "tensor.bf16.flop_per_cycle").verdict == Verdict::pass);

  Recording hot = capped;
  hot.telemetry.push_back(
      {"tensor.burst", {{"throttle_reasons", "sw_thermal"}, {"temperature_c", 91}}});
  CHECK(gist(hot) == "fail heat");

  Recording locked = recorded_h200();
  slow_clock(locked, "*", 0.7);
  CHECK(gist(locked) == "fail low_clock");
  locked.device["power_limit_w"] = 200;
  CHECK(gist(locked) == "fail power_cap");
}

TEST_CASE("a cap that only sustained load meets is found") {
  Recording recording = recorded_h200();
  slow_clock(recording, "tensor.sustained", 0.8);
  CHECK(gist(recording) == "fail power_cap");
}

TEST_CASE("missing SMs, one slow SM and too little work per cycle are told apart") {
  Recording fewer = recorded_h200();
  fewer.device["sm_count"] = 114;
  std::erase_if(fewer.series,
                [](const Series& series) { return field<double>(series.params, "index") >= 114; });
  CHECK(gist(fewer) == "fail missing_sms");
  CHECK(ruling_on(fit_profile(fewer), "fp32.tflop_s").cause == Cause::missing_sms);

  Recording limping = recorded_h200();
  scale(limping, "layout.compute", 0.8, {{"sm", 77}});
  CHECK(gist(limping) == "fail slow_sm");
  CHECK_THAT(ruling_on(fit_profile(limping), "sm.slowest_fp32_ratio").detail, has_text("on SM 77"));

  Recording idle = recorded_h200();
  scale(idle, "tensor.burst", 0.5);
  CHECK(gist(idle) == "fail little_work");
  CHECK(ruling_on(fit_profile(idle), "tensor.fp16.tflop_s").cause == Cause::little_work);
}

TEST_CASE("slow DRAM is put down to its clock, where that is low") {
  Recording recording = recorded_h200();
  scale(recording, "bandwidth.dram", 0.8);
  CHECK(gist(recording) == "fail slow_memory");
  for (Telemetry& telemetry : recording.telemetry) telemetry.readings["memory_mhz"] = 2500;
  for (Series& series : recording.series) {
    if (series.params.contains("memory_mhz")) series.params["memory_mhz"] = 2500;
  }
  CHECK(gist(recording) == "fail memory_clock");
}

TEST_CASE("field fault 22: a link's state is confirmed by its rate") {
  CHECK(gist(with_link("width", 0.5, 0.5)) == "fail narrow_link");
  CHECK(gist(with_link("generation", 0.8, 0.5)) == "fail old_link");
  CHECK(gist(with_link("generation", 0.8, 0.5), R"({"pcie_generation":4})") == "pass");
  CHECK(gist(with_link("generation", 0.2, 1)) == "pass");
  CHECK(gist(with_copies_at(20)) == "fail slow_link");
}

TEST_CASE("behind a whole link, a slow host and remote memory are warnings") {
  Recording recording = with_copies_at(42);
  CHECK(gist(recording) == "warn slow_host");
  for (const char* direction : {"h2d", "d2h"}) {
    recording.series.push_back(
        {"host.numa", {{"node", 1}, {"direction", direction}, {"bytes", 1e9}}, "us", {1e6 / 52}});
  }
  CHECK(gist(recording) == "warn remote_numa");
}

TEST_CASE("field fault 21: NVLinks are counted by variant, apart from their rate") {
  CHECK(gist(with_peer(18, 370)) == "pass");
  CHECK(gist(with_peer(17, 370)) == "fail missing_nvlink");
  CHECK(gist(with_peer(0, 40, "pcie")) == "fail missing_nvlink");
  CHECK(gist(with_peer(18, 200)) == "fail slow_peer");
  CHECK(gist(with_peer(12, 245), R"({"nvlinks":12})") == "pass");

  Profile a100 = fit_profile(with_peer(12, 250));
  a100.device["name"] = "NVIDIA A100-SXM4-80GB";
  CHECK(ruling_on(a100, "peer.nvlink_links").verdict == Verdict::pass);
  CHECK(ruling_on(a100, "peer.read_gb_s").verdict == Verdict::pass);
}

TEST_CASE("a wrong result or readings of zero fail a GPU") {
  Recording corrupt = recorded_h200();
  corrupt.gaps.push_back({"atomic.global", {}, Gap::Cause::corrupted, "lost an add"});
  CHECK(gist(corrupt) == "fail wrong_result");
  Recording dead = recorded_h200();
  scale(dead, "bandwidth.dram", 0);
  CHECK(gist(dead) == "fail zero");
}

}  // namespace warpgauge
