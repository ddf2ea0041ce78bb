#include "verify/verification.hpp"

#include <fmt/format.h>

#include "model/prediction.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

namespace warpgauge {

TEST_CASE("each stored verification is what the model gives today, and meets its targets") {
  for (const char* name : {"h100-sxm", "h200-sxm"}) {
    INFO("after a change to the model: warpgauge verify " << name << " --measured " << name
                                                          << " -o FILE");
    const std::string stored =
        read_text(fmt::format(WARPGAUGE_SOURCE "/results/{}/verify.json", name));
    const Json verification = parse_json(stored);
    const Json today =
        parse_json(Shell().must(fmt::format("warpgauge verify {0} --measured {0} --json", name)));
    REQUIRE(today["kernels"].size() == verification["kernels"].size());
    for (std::size_t i = 0; i < today["kernels"].size(); ++i) {
      CHECK(std::abs((today["kernels"][i]["predicted_us"].get<double>() /
                      verification["kernels"][i]["predicted_us"].get<double>()) -
                     1) < 2e-5);
    }
    CHECK(today["sets"]["held_out"]["kernels"] >= 15);
    CHECK(today["sets"]["held_out"]["median_error"] <= 0.08);
    CHECK(today["sets"]["held_out"]["worst_error"] <= 0.35);
    CHECK(today["sets"]["library"]["median_error"] <= 0.10);
    CHECK(today["median_error"] <= 0.10);
    CHECK(today["within_25_percent"] >= 0.8 * static_cast<double>(today["kernels"].size()));
  }
}

TEST_CASE("PyTorch's stored times are near the predictions, and none is below its floor") {
  const std::string name = GENERATE("h100-sxm", "h200-sxm");
  const Profile profile = read_profile(WARPGAUGE_SOURCE "/results/" + name + "/profile.json");
  const KernelTimes times =
      parse_kernel_times(read_text(WARPGAUGE_SOURCE "/tests/model/times/" + name + ".json.gz"));
  const Json sets = verification_of(profile, times)["sets"];
  CHECK(sets["matmul bf16"]["median_error"] <= 0.10);
  CHECK(sets["attention prefill"]["median_error"] <= 0.15);
  CHECK(sets["attention decode"]["median_error"] <= 0.15);
  for (const TimedKernel& kernel : times.kernels)
    CHECK(predict(profile, kernel.workload).floor_us * kernel.workload.launches <
          kernel.measured_us);
}

TEST_CASE("verify reports what its worker timed, and what went wrong") {
  const auto verify = [](const std::string& script) {
    return Shell()(fmt::format(
        "SCRIPT='{}' warpgauge-scripted verify h200-sxm -o v.json >table && cat v.json", script));
  };
  for (const char* script : {"{}", R"({"disturb": "verify"})"}) {
    const ShellResult result = verify(script);
    REQUIRE(result.code == 0);
    CHECK_THAT(result.err, has_text("the profile is of NVIDIA H200, but"));
    CHECK_THAT(result.err, has_text("library products were left out: no library"));
    const Json kernels = parse_json(result.out)["kernels"];
    REQUIRE(kernels.size() == 1);
    CHECK(kernels[0]["measured_us"] == 500);
    CHECK(kernels[0]["limit"] == "dram");
  }
  CHECK(verify(R"({"corrupt": "verify"})").code == 1);
  CHECK(verify(R"({"ecc": "verify"})").code == 1);
  CHECK(verify(R"({"crash": "verify"})").code == 3);
  CHECK(verify(R"({"disturb": "verify", "times": 9})").code == 3);
}

TEST_CASE("a kernel that the profile cannot predict is a null with a reason") {
  const Json verification = verification_of({}, {.kernels = {{"empty", {}, 5}}});
  CHECK(verification["kernels"][0]["predicted_us"].is_null());
  CHECK(verification["median_error"].is_null());
  CHECK_THAT(render_verification(verification), has_text("which the profile lacks"));
  CHECK_THROWS_WITH(parse_kernel_times(R"({"schema": 1, "kernels": [{"name": "x"}]})"),
                    has_text("kernel 'x'"));
}

}  // namespace warpgauge
