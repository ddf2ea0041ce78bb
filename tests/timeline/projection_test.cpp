// What must hold of any projection. accuracy.py measures how near it comes.
#include "support/planted_trace.hpp"
#include "support/shell.hpp"

namespace warpgauge {

TEST_CASE("projected onto its own GPU, a real timeline replays as it was") {
  for (const char* name :
       {"h100/reports.sqlite", "h100/reports-cuda_gpu_trace.csv", "h100/gpt2-training.json",
        "h100/llama-prefill.json", "h100/llama-decode.json", "h100/resnet50.json"}) {
    CAPTURE(name);
    const Timeline timeline = traced(name, &bundled_profile("h100"));
    CHECK(*timeline.projected_span_us == near(span_of(timeline), 1e-4));
  }
}

TEST_CASE(
    "each kernel follows the unit that limits it, and an unplaced one says what was assumed") {
  const Profile& own = bundled_profile("h200");
  const auto slowdown = [&](const std::string& capture, const char* kernel, const Profile& other) {
    const KernelReport report = kernel_named(explained(captured(capture), own, &other), kernel);
    return *(report.projection.value_or(Projection{}).us / report.time_us);
  };
  const Profile weak_fp64 = with_share_of(own, "fp64.tflop_s", 1.0 / 32);
  CHECK(slowdown("kinds-raw", "double>", weak_fp64) == near(32, 0.05));
  CHECK(slowdown("kinds-raw", "<float>", weak_fp64) == near(1, 1e-6));
  const Profile fast_tensors = with_share_of(own, "tensor.bf16.tflop_s", 2);
  CHECK(slowdown("library-raw", "nvjet", fast_tensors) < 0.65);
  CHECK(slowdown("library-raw", "CUDAFunctor_add", fast_tensors) == near(1, 1e-6));

  const Shell shell;
  const std::string onto = " --on h200-sxm";
  const std::string trace =
      "warpgauge explain h100-sxm " + trace_path("h100/reports.sqlite") + onto;
  const Json json = parse_json(shell.must(trace + " --json"));
  CHECK(json["kernels"][0]["placed"] == false);
  CHECK(json["kernels"][0]["assumed"].is_string());
  CHECK(json["projection"]["least_us"] < json["projection"]["projected_us"]);
  CHECK_THAT(shell.must(trace), has_text("does not show what limits them"));

  const Json of_graphs = parse_json(shell.must("warpgauge explain h100-sxm --json " +
                                               trace_path("h100/heat-graph.sqlite") + onto));
  CHECK(member(of_graphs["projection"], "projected_us").is_null());

  const ShellResult other =
      shell("warpgauge explain h200-sxm " + trace_path("h100/vit.json") + onto + " --json");
  CHECK(other.code == 3);
  CHECK(parse_json(other.out)["kernels"][0]["projected_us"].is_null());
}

TEST_CASE("the short list of metrics gives each library kernel a verdict and a place") {
  const Explanation capture = explained(read_text(trace_path("h100/projected.csv")),
                                        bundled_profile("h100"), &bundled_profile("h200"));
  REQUIRE(capture.kernels.size() >= 40);
  for (const KernelReport& kernel : capture.kernels) {
    CAPTURE(kernel.name);
    const Projection there = kernel.projection.value_or(Projection{});
    CHECK_FALSE(kernel.diagnosis.bottleneck.empty());
    CHECK(there.assumptions.empty());
    // The two have the same SMs, and the H200's DRAM is 1.43 times as fast.
    CHECK(there.us / kernel.time_us > 0.69);
    CHECK(there.us / kernel.time_us < 1.02);
  }
}

TEST_CASE("a collective takes as long on another GPU, and says that this is assumed") {
  PlantedTrace trace;
  trace.kernel("ncclDevKernel_AllReduce", 0, 6, 9000);
  const Json kernel = json_of(trace.explain(&bundled_profile("h200")), "H200")["kernels"][0];
  CHECK(kernel["projected_us"] == 9000);
  CHECK(kernel["placed"] == false);
}

}  // namespace warpgauge
