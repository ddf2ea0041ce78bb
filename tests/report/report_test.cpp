// What needs no browser. test_in_browser.py has the rest.
#include "report/axis.hpp"
#include "report/page.hpp"
#include "support/planted.hpp"
#include "support/shell.hpp"

namespace warpgauge {

TEST_CASE("an axis has a few round ticks, and room for every value") {
  const auto scale = GENERATE(Scale::linear, Scale::log, Scale::bytes);
  const auto values = GENERATE(std::vector<double>{1}, std::vector<double>{3.1, 3.2},
                               std::vector<double>{1e-9, 1e17}, std::vector<double>{32, 689});
  const Ruler ruler({"", "", scale}, values);
  CHECK(ruler.ticks().size() >= 2);
  CHECK(ruler.ticks().size() <= 8);
  for (const double value : values) CHECK(ruler.place(value) == Approx(0.5).margin(0.501));
  CHECK(Ruler({}, {32, 689}).ticks() == std::vector<double>{0, 200, 400, 600});
}

TEST_CASE("a report has the numbers, the verdict and each plot, or why not") {
  const std::string page = report_page({with_value(healthy_h200(), "dram.read_gb_s", 2345)}, {});
  CHECK_THAT(page, has_text("<td>2345 GB/s</td>") && has_text("badge fail") &&
                       has_text("Cause: slow memory"));
  CHECK_THAT(page, has_text("Not measured: only one GPU is visible"));
  for (const char* id :
       {"latency", "bandwidth", "banks", "coalescing", "links", "launches", "roofline", "sms",
        "instruction-cache", "constant-cache", "ways", "persisting", "tlb", "wgmma", "filling"}) {
    CHECK_THAT(report_plot({healthy_h200()}, id),
               has_text("<title>") && !has_text("nan") && !has_text("inf "));
  }
  CHECK_THAT(page,
             has_text("popc.b32</td><td>17") && has_text("TMA by box") && has_text("predicted_w"));
  CHECK_THROWS_AS(report_plot({healthy_h200()}, "peers"), MeasureError);
  CHECK_THROWS_WITH(report_plot({healthy_h200()}, "lateny"), has_text("there are latency"));
}

TEST_CASE("a report keeps names as text, and outlasts models of any shape") {
  const std::string hostile = "<img src=x>{0}\"";
  Profile profile = healthy_h200();
  profile.device["name"] = profile.host["name"] = profile.run["driver_version"] = hostile;
  profile.warnings = {hostile};
  for (Metric& metric : profile.metrics) metric.reason = metric.unit = hostile;
  Profile odd = profile;
  odd.models = parse_json(
      R"({"latency":{"points":[1,{"footprint_bytes":0,"cycles":-1},{"footprint_bytes":1e300,"cycles":"x"}],"levels":7},
    "bandwidth":[],"instructions":[7,{"<img":"<img src=x>"},{"ptx":[{"<img":1}]}],"tiles":{"wgmma":3},"layout":{"sms":[{"sm":1e18,"l2_latency_cycles":1},{"sm":3,"l2_latency_cycles":1,"partition":-4}]},
    "roofline":{"tera_op_s":{"fp32":0},"gb_s":{"dram":0}},"peers":[{"peer":1,"read_gb_s":5,"link":"<img src=x>"}]})");
  CHECK_THAT(report_page({profile, odd, odd, {}}, {}),
             !has_text("<img") && has_text("&#60;img src=x&#62;{0}&#34;") && !has_text("nan ") &&
                 !has_text("nan\""));
}

TEST_CASE("run writes a report, and report overlays a node") {
  const Shell shell;
  shell.must(
      R"(SCRIPT='{"gpus":3}' warpgauge-scripted run --only 'peer.*'; test -s runs/*/*/gpu2/report.html)");
  CHECK_THAT(shell.must("warpgauge report runs -o -"), has_text("GPU 2 reads GPU 1 at 18") &&
                                                           has_text("GPU 0 reads GPU 2") &&
                                                           has_text(">gpu1<"));
  CHECK(shell("warpgauge report runs runs runs --plot peers -o -").code == 2);
}

}  // namespace warpgauge
