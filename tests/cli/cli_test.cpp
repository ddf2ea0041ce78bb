// The built program, as a user meets it.
#include "base/json.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

namespace warpgauge {

TEST_CASE("field fault 1: with no GPU, run exits 3 and substitutes nothing") {
  const Shell shell;
  const ShellResult result = shell("CUDA_VISIBLE_DEVICES= warpgauge run");
  CHECK(result.code == 3);
  CHECK(result.out.empty());
  CHECK_FALSE(result.err.empty());
  CHECK(shell.must("ls").empty());
  CHECK(shell("CUDA_VISIBLE_DEVICES= warpgauge doctor").code == 3);
}

TEST_CASE("each command has help with an example") {
  const Shell shell;
  for (const std::string name :
       {"run", "fit", "fit-curve", "redact", "show", "get", "list", "doctor", "check", "compare",
        "report", "export", "samples", "instruction", "predict", "access", "explain", "verify"}) {
    CHECK_THAT(shell.must("warpgauge " + name + " --help"), has_text("  warpgauge " + name));
    CHECK_THAT(shell.must("warpgauge --help"), has_text("  " + name + " "));
  }
}

TEST_CASE("wrong usage exits 2 with the cause") {
  const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
      {"", "Usage"},
      {"shwo x", "did you mean 'show'"},
      {"run --quik", "did you mean '--quick'"},
      {"run --quick --full", "excludes"},
      {"run --only bandwidth", "did you mean 'bandwidth.*'"},
      {"run --skip '*'", "no probe is left"},
      {"run --max-memory lots", "not a size"},
      {"run --max-memory 1", "at least 16 MiB"},
      {"run -o ''", "empty"},
      {"get h200-sxm dram.read_gbs", "did you mean 'dram.read_gb_s'"},
      {"get h200-sxm", "KEY"},
      {"show h300", "h100-sxm, h200-sxm"},
      {"show .", "holds no profile.json"},
      {"fit absent.jsonl", "No such file"},
      {"fit h100-sxm -o no/such/folder.json", "cannot write"},
      {"fit h100-sxm >/dev/full", "No space"},
      {"fit-curve -", "empty"},
      {"check absent.json", "No such file"},
      {"check h100-sxm --json --line", "excludes"},
      {"check h100-sxm --device 0", "takes no path"},
      {"check h100-sxm --policy ''", "cannot read"},
      {"compare h100-sxm", "NEW"},
      {"compare h100-sxm h100-sxm --threshold -1", "threshold"},
      {"compare h100-sxm h100-sxm --only dram", "matches no metric"},
      {"report h100-sxm", "--output"},
      {"export h100-sxm --to xml", "there are cpp"},
      {"export h100-sxm --to accel-sim", "needs --base"},
      {"export h100-sxm --to csv --set a=1", "takes no --set"},
      {"export h100-sxm --to llm-analysis --set peak", "KEY=VALUE"},
      {"list everything", "everything"},
  }));
  CAPTURE(arguments);
  const ShellResult result = Shell()("warpgauge " + arguments);
  CHECK(result.code == 2);
  CHECK(result.out.empty());
  CHECK_THAT(result.err, has_text(cause));
}

TEST_CASE("get prints one bare value, or exits 3") {
  const Shell shell;
  CHECK(shell.must("warpgauge get h100-sxm shared.banks") == "32\n");
  CHECK(shell.must("warpgauge get h100-sxm device.sm_count") == "132\n");
  const ShellResult null = shell("warpgauge get h100-sxm peer.read_gb_s");
  CHECK(null.code == 3);
  CHECK(null.out.empty());
  CHECK_THAT(null.err, has_text("only one GPU"));
}

TEST_CASE("show labels a bundled recording, and only that") {
  const Shell shell;
  CHECK_THAT(shell.must("warpgauge show h200-sxm"), has_text("not measured on this machine"));
  CHECK_THAT(shell.must("warpgauge fit h200-sxm | warpgauge show -"),
             has_text("NVIDIA H200") && !has_text("Bundled"));
}

TEST_CASE("fit warns of a torn file, and never overwrites samples") {
  const Shell shell;
  shell.must("head -c 30000 '" WARPGAUGE_SOURCE "/results/h100-sxm/samples.jsonl' >torn.jsonl");
  const ShellResult result = shell("warpgauge fit torn.jsonl");
  CHECK(result.code == 0);
  CHECK(parse_json(result.out)["run"]["complete"] == false);
  CHECK_THAT(result.err, has_text("partial"));
  CHECK(shell("warpgauge fit torn.jsonl -o ./torn.jsonl").code == 2);
  CHECK(shell.must("wc -c <torn.jsonl") == "30000\n");
}

TEST_CASE("fit-curve prints levels, nearest first, from rows in any order") {
  const Shell shell;
  shell.must(
      R"((echo size_kib,latency_ns; for k in $(seq 400 -2 2); do echo $k,$((k > 64 ? 90 : 20)); done) >c.csv)");
  const Json fitted = parse_json(shell.must("warpgauge fit-curve c.csv --json"));
  CHECK(fitted["unit"] == "ns");
  REQUIRE(fitted["levels"].size() == 2);
  CHECK(fitted["levels"][0]["latency"] == 20);
  CHECK(fitted["levels"][0]["capacity_bytes"].get<double>() == near(65536));
  CHECK(fitted["levels"][1]["capacity_bytes"].is_null());
  CHECK(shell("head -n 3 c.csv | warpgauge fit-curve -").code == 3);
}

TEST_CASE("list names probes, metrics and results") {
  const Shell shell;
  CHECK_THAT(shell.must("warpgauge list"),
             has_text("latency.global") && has_text("dram.read_gb_s") && has_text("h100-sxm"));
  const Json listed = parse_json(shell.must("warpgauge list metrics --json"));
  CHECK(listed.size() == 1);
  CHECK(listed["metrics"][0]["key"] == "register.latency_cycles");
}

}  // namespace warpgauge
