// What needs no browser. test_in_browser.py has the rest.
#include "report/axis.hpp"
#include "report/page.hpp"
#include "support/planted.hpp"
#include "support/planted_node.hpp"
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

TEST_CASE("a report has the numbers, the verdict and each plot that is not empty") {
  const std::string page = report_page({with_value(healthy_h200(), "dram.read_gb_s", 2345)}, {});
  CHECK_THAT(page, has_text("<td>2345 GB/s</td>") && has_text("badge fail") &&
                       has_text("Cause: slow memory"));
  for (const std::string_view id :
       split("hierarchy published latency bandwidth loaded-latency little banks coalescing filling "
             "sms tlb carveouts instruction-cache constant-cache constant-addresses ways "
             "persisting roofline tensor wgmma chains atomics shared-atomics barriers divergence "
             "spills tail links launches energy-bytes energy-operations",
             ' '))
    CHECK_THAT(page, has_text("id=\"" + std::string(id) + '"'));
  CHECK_THAT(page, !has_text("id=\"peers\"") && !has_text("id=\"soak-power\"") &&
                       !has_text("nan ") && !has_text("inf "));
  CHECK_THAT(page,
             has_text("popc.b32</td><td>17") && has_text("TMA by box") && has_text("predicted_w"));
  CHECK_THROWS_WITH(report_plot({healthy_h200()}, "peers"), has_text("only one GPU is visible"));
  CHECK_THROWS_WITH(report_plot({healthy_h200()}, "lateny"), has_text(", latency,"));
}

TEST_CASE(
    "the diagram, the bars and the captions carry this GPU's figures, and none that it lacks") {
  const Profile slow = with_value(healthy_h200(), "dram.read_gb_s", 2400);
  CHECK_THAT(report_plot({slow}, "hierarchy"), has_text("2400 GB/s read"));
  CHECK_THAT(report_plot({slow}, "published"), has_text("50%: 2400 of 4800 GB/s"));
  CHECK_THAT(report_page({slow}, {}), has_text("DRAM reads at 2400 GB/s"));
  CHECK_THAT(report_page({with_status(slow, "dram.read_gb_s", Status::disturbed)}, {}),
             !has_text("DRAM reads at") && !has_text("2400 GB/s read") && !has_text("2400 of"));
}

TEST_CASE("two GPUs get ratios, and their maps one scale") {
  const Profile first = with_value(healthy_h200(), "dram.read_gb_s", 2000);
  Profile second = with_value(healthy_h200(), "dram.read_gb_s", 4500);
  second.models["layout"]["sms"][0]["l2_latency_cycles"] = 987;
  CHECK_THAT(report_page({first, second}, {}), has_text("2.25"));
  CHECK_THAT(report_plot({first, second}, "ratios"), has_text("2.25×"));
  CHECK_THAT(
      report_plot({first, with_status(second, "dram.read_gb_s", Status::lower_bound)}, "ratios"),
      !has_text("DRAM read"));
  CHECK_THAT(report_plot({first, second}, "sms"), has_text("987 cycles"));
  CHECK_THAT(report_plot({first}, "sms"), !has_text("987 cycles"));
}

TEST_CASE(
    "a plot keeps its colours outside a browser, and is never written under another format's "
    "name") {
  const Shell shell;
  CHECK_THAT(shell("warpgauge report h100-sxm --plot latency -o x.PNG").err,
             has_text("rsvg-convert"));
  CHECK(shell("warpgauge report h100-sxm -o x.svg").code == 2);
  CHECK(shell.must("ls").empty());
  if (shell("command -v rsvg-convert || [[ -n $WARPGAUGE_NO_SKIPS ]]").code != 0) {
    WARN("rsvg-convert is not installed");
    return;
  }
  // Cairo's own SVG states the colour that each shape came to.
  const std::string plot = GENERATE("latency", "hierarchy", "published", "sms");
  std::string drawn =
      shell.must("warpgauge report h100-sxm --plot " + plot + " -o - | rsvg-convert -f svg");
  std::erase(drawn, ' ');
  CHECK_THAT(drawn,
             has_text("rgb(100%,100%,100%)") && has_text("rgb(4.31") && !has_text("rgb(0%,0%,0%)"));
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

TEST_CASE("a pair on a mesh is drawn against its own links") {
  const Shell shell;
  write_atomically(shell.folder() / "mesh.json", to_text(mesh_node(132).profile(0)));
  CHECK_THAT(shell.must("warpgauge report mesh.json --plot published -o -"),
             has_text("88%: 132 of 150 GB/s"));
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
