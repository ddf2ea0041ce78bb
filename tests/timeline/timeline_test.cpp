// Planted timelines, whose answers can be worked out by hand.
#include <fmt/format.h>

#include "support/planted_trace.hpp"
#include "support/shell.hpp"
#include "topics/link.hpp"

namespace warpgauge {
namespace {

constexpr const char* kPageableUp = "HtoD (Pageable -> Device)";

double pinned_upload_us(double bytes) {
  const Profile& gpu = bundled_profile("h100");
  return *(gpu.value(link::kPinnedH2d.latency) + (bytes / gpu.value(link::kPinnedH2d.rate) / 1e3));
}

// Steps of 100 kernels of 2 us, launched 20 us apart, each step with a wait and then `pause_us`.
PlantedTrace launch_bound(double pause_us) {
  PlantedTrace trace;
  double now = 0;
  for (int step = 0; step < 5; ++step) {
    for (int i = 0; i < 100; ++i, now += 20) trace.kernel("tiny", now, now + 6, 2);
    trace.call("cudaDeviceSynchronize", now, 3);
    now += 5 + pause_us;
  }
  return trace;
}

}  // namespace

TEST_CASE("time is divided by GPU, stream and range, and overlap is counted once") {
  PlantedTrace trace;
  trace.call("outer", 0, 100, "user_annotation");
  trace.call("inner, op_id = 5", 0, 8, "user_annotation");
  trace.call("outer", 1, 50, "user_annotation");
  trace.kernel("a", 1, 100, 100);
  trace.stream = 8;
  trace.kernel("a", 10, 150, 100);
  trace.copy({"HtoD (Pinned -> Device)", 1e6, 20, 200, 80, 25, "cudaMemcpyAsync"});
  trace.gpu = 1;
  trace.thread = 2;
  trace.kernel("b", 30, 300, 40);
  const Json json = json_of(trace.explain());
  CHECK(json["timeline"]["span_us"] == 240);
  CHECK(json["timeline"]["kernel_us"] == 190);
  CHECK(json["timeline"]["copy_us"] == 80);
  CHECK(json["timeline"]["exposed_copy_us"] == 30);
  CHECK(json["timeline"]["idle_us"] == 20);
  CHECK(json["timeline"]["bottleneck"] == "kernels");
  CHECK(json["kernels"][0] == Json{{"name", "a"}, {"launches", 2}, {"time_us", 200}});
  CHECK(json["gpus"][0]["idle_us"] == 60);
  CHECK(json["gpus"][1]["kernel_us"] == 40);
  CHECK(json["streams"].size() == 3);
  CHECK(json["ranges"][0] == Json{{"name", "outer"},
                                  {"count", 1},
                                  {"host_us", 100},
                                  {"kernel_us", 240},
                                  {"copy_us", 80},
                                  {"idle_us", 20}});
  CHECK(json["ranges"][1]["name"] == "inner");
  CHECK(json["ranges"][1]["kernel_us"] == 100);
}

TEST_CASE("a graph removes launches, and not the host's own work between steps") {
  const Timeline tight = launch_bound(0).explain();
  CHECK(tight.bottleneck() == "host");
  CHECK(span_after(tight, "graph") > tight.kernel_us);
  CHECK(span_after(tight, "graph") < 0.2 * span_of(tight));
  CHECK_FALSE(span_after(tight, "pinned"));
  CHECK(tight.closer_look().empty());
  const double launch_us = value_of(bundled_profile("h100"), "launch.stream_us");
  CHECK_THAT(render_timeline(tight, "", 10),
             has_text("A profiler slows the host") &&
                 has_text(fmt::format("a launch costs {:.4g} us", launch_us)));

  const Timeline pausing = launch_bound(3000).explain();
  CHECK(*(span_after(pausing, "graph") - span_after(tight, "graph")) == near(4 * 3000, 0.01));
  const Idleness idleness = pausing.overview.value_or(Overview{}).idleness;
  CHECK(idleness.causes.at(IdleCause::pauses).count == 4);
  CHECK(idleness.causes.at(IdleCause::launches).us == near(5 * 99 * 18, 1e-9));
}

TEST_CASE("long queued kernels have no remedy, and are offered to ncu") {
  PlantedTrace trace;
  for (int i = 0; i < 50; ++i)
    trace.kernel("void ns::(anonymous namespace)::long_one<int, f(x)>(float*)", 6 * i,
                 6 + (1001.5 * i), 1000);
  trace.kernel("ncclDevKernel_AllReduce", 400, 50'100, 9000);
  trace.kernel("_Z5otherPf", 410, 59'101, 9000);
  const Timeline timeline = trace.explain();
  CHECK(timeline.bottleneck() == "kernels");
  CHECK(timeline.remedies.empty());
  CHECK(timeline.closer_look().starts_with("ncu --kernel-id '::regex:^(long_one|other):1' "));
}

TEST_CASE("pinned memory is priced at the profile's link, and overlap at the busier side") {
  PlantedTrace trace;
  for (int step = 0; step < 10; ++step) {
    const double at = 11'100.0 * step;
    trace.copy({kPageableUp, 50e6, at, at + 5, 8000, at + 8010});
    trace.kernel("work", at + 8020, at + 8026, 3060);
    trace.call("cudaDeviceSynchronize", at + 8030, 3060);
  }
  const Timeline timeline = trace.explain();
  CHECK(timeline.bottleneck() == "copies");
  CHECK(*span_after(timeline, "pinned") == near(10 * (pinned_upload_us(50e6) + 3100), 0.005));
  CHECK(*span_after(timeline, "overlap") == near(10 * 3060, 0.02));
  CHECK_FALSE(span_after(timeline, "graph"));
  CHECK(*timeline.copies.at(0).allowed_us == near(10 * pinned_upload_us(50e6), 1e-9));
}

TEST_CASE("pinned copies on several streams still share one link") {
  PlantedTrace trace;
  for (int step = 0; step < 20; ++step) {
    const double at = 8100.0 * step;
    trace.stream = step % 4;
    trace.copy({kPageableUp, 50e6, at, at + 5, 8000, at + 8010, "cudaMemcpyAsync"});
    trace.kernel("work", at + 8020, at + 8026, 500);
  }
  CHECK(*span_after(trace.explain(), "pinned") == near((20 * pinned_upload_us(50e6)) + 500, 0.01));
}

TEST_CASE("a copy that is pinned already and slow gains nothing from overlap alone") {
  PlantedTrace trace;
  for (int i = 0; i < 10; ++i)
    trace.copy({"HtoD (Pinned -> Device)", 50e6, 6.0 * i, 5 + (4001.0 * i), 4000, (6.0 * i) + 5,
                "cudaMemcpyAsync"});
  CHECK(trace.explain().remedies.empty());
}

TEST_CASE("small copies are priced as one, and waits as gone") {
  PlantedTrace copies;
  for (int i = 0; i < 200; ++i)
    copies.copy({kPageableUp, 1000, 12.0 * i, (12.0 * i) + 6, 2, (12.0 * i) + 10});
  copies.kernel("work", 2400, 2406, 500);
  CHECK(*span_after(copies.explain(), "batch") == near(500 + 15, 0.02));

  // The host works for 100 us, launches a kernel as long, and waits for it.
  PlantedTrace waits;
  for (int i = 0; i < 50; ++i) {
    waits.kernel("work", 210.0 * i, (210.0 * i) + 6, 100);
    waits.call("cudaStreamSynchronize", (210.0 * i) + 6, 104);
  }
  const Timeline timeline = waits.explain();
  CHECK(*span_after(timeline, "waits") == near(50 * 106, 0.01));
  CHECK(json_of(timeline)["remedies"][0]["at_best"] == true);
}

TEST_CASE("a wait for an event keeps another stream's kernel behind its copy") {
  const auto priced = [](bool waits) {
    PlantedTrace trace;
    trace.copy({kPageableUp, 50e6, 0, 5, 8000, 8010, "cudaMemcpyAsync"});
    trace.stream = 8;
    if (waits) trace.call("cudaStreamWaitEvent", 8012, 1);
    trace.kernel("work", 8020, 8026, 2000);
    return *span_after(trace.explain(), "pinned");
  };
  CHECK(priced(true) == near(pinned_upload_us(50e6) + 2000, 0.01));
  CHECK(priced(false) == near(2000, 0.02));
}

TEST_CASE("a remedy that a profile cannot price is named, and the rest stands") {
  Profile quick = bundled_profile("h100");
  std::erase_if(quick.metrics,
                [](const Metric& metric) { return metric.key.starts_with("launch.graph"); });
  const auto timeline = explained<Timeline>(launch_bound(0).text(), quick);
  CHECK(timeline.bottleneck() == "host");
  CHECK_FALSE(span_after(timeline, "graph"));
  CHECK_THAT(timeline.warnings.at(0),
             has_text("'graph' has no price") && has_text("launch.graph_node_us"));
}

TEST_CASE("attention's backward pass is causal only where its flag says so") {
  const auto floor_us = [](const std::string& is_causal) {
    const std::string shapes =
        R"("Input Dims":[[8,12,1024,64],[8,12,1024,64],[8,12,1024,64],[8,12,1024,64],[],[],[],[],[],[],[],[],[]],)"
        R"("Input type":["c10::Half","c10::Half","c10::Half","c10::Half","","","","","","","","",""],)"
        R"("Concrete Inputs":["","","","","","","","","","0.","[True, True, True, False]",")" +
        is_causal + R"(",""])";
    PlantedTrace trace;
    trace.call("aten::_scaled_dot_product_efficient_attention_backward", 0, 50, "cpu_op", shapes);
    trace.kernel("fmha", 10, 16, 500);
    return trace.explain().operators.at(0).floor_us.value_or(0);
  };
  CHECK(floor_us("False") == near(2 * floor_us("True"), 0.05));
}

TEST_CASE("operators are held against their floors, and one that beats its floor has none") {
  PlantedTrace trace;
  auto run = [&, at = 0.0](const char* name, const char* shapes, const char* kernel,
                           double us) mutable {
    trace.call(name, at, 50, "cpu_op", shapes);
    trace.kernel(kernel, at + 10, at + 16, us);
    at += 5000;
  };
  const char* product =
      R"("Input Dims":[[4096],[4096,8192],[8192,4096],[],[]],"Input type":["c10::BFloat16","c10::BFloat16","c10::BFloat16","Scalar","Scalar"])";
  run("aten::addmm", product, "nvjet", 350);
  run("aten::addmm", product, "nvjet", 350);
  run("aten::add",
      R"("Input Dims":[[1000,250000],[1000,250000],[]],"Input Strides":[[250000,1],[0,1],[]],"Input type":["float","float","Scalar"])",
      "elementwise", 2000);
  run("aten::mm", R"("Input Dims":[[4096,4096],[4096,4096]],"Input type":["float","float"])",
      "gemm_tf32", 500);
  run("aten::relu", R"("Input Dims":[[1000000000]],"Input type":["float"])", "sparse", 100);
  run("aten::mm", R"("Input Dims":[[4,5],[6,7]],"Input type":["float","float"])", "misfit", 10);
  const Timeline timeline = trace.explain();
  const auto figure = [](const char* key) { return *bundled_profile("h100").find(key)->value; };
  REQUIRE(timeline.operators.size() == 4);
  CHECK(timeline.operators[0].needs.read_bytes == 1e9 + 1e6);
  CHECK(*timeline.operators[0].floor_us == near(2e9 / figure("dram.read_gb_s") / 1e3, 0.05));
  CHECK(timeline.operators[1].use.calls.count == 2);
  CHECK(*timeline.operators[1].floor_us ==
        near(2 * 2.0 * 4096 * 4096 * 8192 / figure("tensor.bf16.tflop_s") / 1e6, 1e-6));
  CHECK(*timeline.operators[2].floor_us ==
        near(2.0 * 4096 * 4096 * 4096 / figure("tensor.tf32.tflop_s") / 1e6, 1e-6));
  CHECK_FALSE(timeline.operators[3].floor_us);
  CHECK_THAT(timeline.closer_look(), has_text("(elementwise|gemm_tf32)"));
}

TEST_CASE("two timelines are held against each other, and a name stays text") {
  const Shell shell;
  PlantedTrace mended;
  mended.kernel(R"(tiny\u001b[2J'$(x)')", 0, 6, 1000);
  write_atomically(shell.folder() / "old.json", launch_bound(0).text());
  write_atomically(shell.folder() / "new.json", mended.text());
  CHECK_THAT(shell.must("warpgauge explain h100-sxm new.json --before old.json"),
             has_text("host        before") && has_text("kernels     after") &&
                 has_text("tiny\\x1b") && has_text("regex:^(tiny):1"));
}

}  // namespace warpgauge
