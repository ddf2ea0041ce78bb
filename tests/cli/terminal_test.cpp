// What a person at a terminal reads: the summary, filters, columns, colours and suggestions.
#include "check/summary.hpp"
#include "support/planted_node.hpp"
#include "support/shell.hpp"

namespace warpgauge {
namespace {

// Both streams, as a terminal would get them.
std::string on_terminal(const Shell& shell, const std::string& command) {
  return shell("TERM=xterm NO_COLOR= script -qec \"" + command + "\" /dev/null").out;
}

void check_fits_screen(const std::string& text) {
  CAPTURE(text);
  CHECK(std::ranges::count(text, '\n') < 24);
  for (const std::string_view line : split(text, '\n')) CHECK(line.size() <= 80);
}

std::string line_with(const std::string& text, std::string_view part) {
  for (const std::string_view line : split(text, '\n')) {
    if (contains(line, part)) return std::string(line);
  }
  return "";
}

}  // namespace

TEST_CASE("the summary fits one screen, with the main figures and the verdict") {
  const std::string sound =
      render_summary({with_value(healthy_h200(), "dram.read_gb_s", 4567)}, {}, false);
  check_fits_screen(sound);
  CHECK_THAT(line_with(sound, "DRAM"), has_text("140 GiB") && has_text("4567"));
  CHECK_THAT(sound, has_text("BF16") && has_text("Launch") && has_text("PCIe Gen5 x16") &&
                        has_text("PASS") && !has_text("Peers") && !has_text("\x1b"));
  CHECK_THAT(render_summary({with_value(healthy_h200(), "dram.read_gb_s", 2345)}, {}, true),
             has_text("\x1b[31mFAIL") && has_text("slow memory"));
  check_fits_screen(Shell().must("warpgauge show h100-sxm --summary"));
}

TEST_CASE("the summary shows no figure that was not measured") {
  const auto dram_line = [](Status status) {
    return line_with(render_summary({with_status(with_value(healthy_h200(), "dram.read_gb_s", 4567),
                                                 "dram.read_gb_s", status)},
                                    {}, false),
                     "DRAM");
  };
  CHECK(dram_line(Status::lower_bound).ends_with(">=4567"));
  CHECK(dram_line(Status::disturbed).ends_with("disturbed"));
  CHECK(dram_line(Status::skipped).ends_with(" -"));
  CHECK_THAT(render_summary({Profile{}}, {}, false), has_text("INCONCLUSIVE"));
}

TEST_CASE("a node's summary is one screen, and its medians hide no bad GPU") {
  const PlantedNode planted = switched_node(8);
  std::vector<Profile> node(planted.gpus);
  for (int gpu = 0; gpu < planted.gpus; ++gpu)
    node[gpu] = with_value(planted.profile(gpu), "dram.read_gb_s", gpu == 5 ? 2345 : 4600);
  const std::string text = render_summary(node, {}, false);
  check_fits_screen(text);
  CHECK_THAT(text, has_text("Medians of 8 GPUs") && has_text("4600") && has_text("371"));
  CHECK_THAT(line_with(text, "FAIL"), has_text("slow memory") && has_text("5"));
}

TEST_CASE("a run ends with the summary on a terminal, and with every figure in a pipe") {
  const Shell shell;
  const std::string seen = on_terminal(shell, "warpgauge-scripted run");
  CHECK_THAT(seen,
             has_text("CUDA cores") && has_text("Files in runs/") && !has_text("dram.read_gb_s"));
  CHECK_THAT(shell.must("warpgauge-scripted run"),
             has_text("dram.read_gb_s") && !has_text("CUDA cores"));
  CHECK_THAT(on_terminal(shell, "warpgauge-scripted run --only latency.register"),
             has_text("register.latency_cycles"));
}

TEST_CASE("show takes filters, and several profiles side by side") {
  const Shell shell;
  const std::string some = shell.must("warpgauge show h100-sxm 'hbm bandwidth' 'tensor.fp8.*'");
  CHECK_THAT(some, has_text("dram.read_gb_s") && has_text("tensor.fp8.tflop_s") &&
                       !has_text("dram.latency") && !has_text("l2."));
  CHECK_THAT(shell.must("mkdir tensor; warpgauge show h100-sxm tensor"), has_text("tensor.bf16"));
  CHECK(some == shell.must("warpgauge show h100-sxm --only 'hbm bandwidth,tensor.fp8.*'"));

  write_atomically(shell.folder() / "a.json",
                   to_text(with_value(healthy_h200(), "dram.read_gb_s", 1234)));
  write_atomically(shell.folder() / "b.json",
                   to_text(with_status(healthy_h200(), "dram.read_gb_s", Status::failed)));
  const std::string row =
      line_with(shell.must("warpgauge show a.json b.json h100-sxm dram"), "dram.read_gb_s");
  CHECK(matches_glob("*1234 GB/s*failed*", row));
  CHECK(row.ends_with(" GB/s"));
  CHECK_THAT(shell("warpgauge show h100-sxm darm.read_gb_s").err, has_text("'dram.read_gb_s'"));
  CHECK(shell("warpgauge show h100-sxm absent.json").code == 2);
  CHECK(shell("warpgauge show h100-sxm dram --summary").code == 2);
}

TEST_CASE("verdicts have colour on a terminal alone") {
  const Shell shell;
  write_atomically(shell.folder() / "slow.json",
                   to_text(with_value(healthy_h200(), "dram.read_gb_s", 2400)));
  CHECK_THAT(on_terminal(shell, "warpgauge check slow.json"),
             has_text("\x1b[31mFAIL") && has_text("\x1b[32mpass"));
  CHECK_THAT(on_terminal(shell, "warpgauge compare h200-sxm slow.json"), has_text("\x1b[31m"));
  for (const char* plain : {"NO_COLOR=1 warpgauge check slow.json",
                            "warpgauge check slow.json --line", "warpgauge check slow.json | cat"})
    CHECK_THAT(on_terminal(shell, plain), has_text("FAIL") && !has_text("\x1b"));
}

TEST_CASE("check gives the card's own share of the ceiling") {
  const Shell shell;
  write_atomically(shell.folder() / "slow.json",
                   to_text(with_value(healthy_h200(), "dram.read_gb_s", 2407)));
  CHECK_THAT(line_with(shell("warpgauge check slow.json").out, "dram.read_gb_s"),
             has_text("2407 GB/s    50%"));
  const Json checks =
      parse_json(shell("warpgauge check slow.json --json").out)["gpus"][0]["checks"];
  const auto read = std::ranges::find(checks, "dram.read_gb_s",
                                      [](const Json& check) { return text_of(check["key"]); });
  REQUIRE(read != checks.end());
  CHECK(read->at("share").get<double>() == near(0.5));
}

TEST_CASE("help puts every command under a purpose") {
  const std::string help = Shell().must("warpgauge --help");
  CHECK_THAT(lowercase(help), !has_text("subcommands:"));
  CHECK(matches_glob("*Measure a GPU*  run *Tune a kernel*  explain *", help));
}

TEST_CASE("a suggestion is near, or in the field's other words") {
  const auto [typed, meant] = GENERATE(table<std::string, std::string>({
      {"dram.raed_gb_s", "dram.read_gb_s"},
      {"hbm.read_gb_s", "dram.read_gb_s"},
      {"HBM bandwidth", "dram.read_gb_s"},
      {"tlb_reach", "translation.reach_bytes"},
      {"smem.banks", "shared.banks"},
      {"weather", ""},
      {"x", ""},
  }));
  CAPTURE(typed);
  const ShellResult result = Shell()("warpgauge get h100-sxm '" + typed + "'");
  CHECK(result.code == 2);
  CHECK(contains(result.err, "did you mean") == !meant.empty());
  CHECK_THAT(result.err, has_text(meant));
}

}  // namespace warpgauge
