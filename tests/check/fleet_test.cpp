// Many GPUs, through the command line.
#include <fmt/format.h>

#include "support/planted_fleet.hpp"

namespace warpgauge {

TEST_CASE("field fault 19: equally broken GPUs all fail, and siblings find what no datasheet can") {
  const PlantedFleet broken;
  for (int gpu = 0; gpu < 4; ++gpu) broken.add({"a", gpu}, slow_reader(0.6));
  CHECK(broken.check().code == 1);
  CHECK_THAT(broken.check().out, has_text("4 GPUs: 4 fail"));

  const PlantedFleet mixed;
  for (int gpu = 0; gpu < 4; ++gpu) {
    mixed.add({"a", gpu}, unknown(with_share_of(healthy_h200(), "tensor.bf16.tflop_s",
                                                gpu == 2 ? 0.8 : 1 - (0.01 * gpu))));
  }
  mixed.add({"b", 0});
  const ShellResult result = mixed.check("--line");
  CHECK(result.code == 1);
  CHECK_THAT(result.out, has_text("FAIL: slower than its siblings on a gpu2: tensor.bf16.tflop_s"));
}

TEST_CASE("field fault 25: a figure of another method is no outlier") {
  const PlantedFleet fleet;
  for (int gpu = 0; gpu < 4; ++gpu) {
    Profile profile =
        unknown(with_share_of(healthy_h200(), "tensor.bf16.tflop_s", gpu == 2 ? 0.8 : 1));
    if (gpu == 2) metric_in(profile, "tensor.bf16.tflop_s").method = "tensor/0";
    fleet.add({"a", gpu}, profile);
  }
  CHECK(fleet.check().code == 0);
}

TEST_CASE("each GPU's newest run counts, also where it was killed before its profile") {
  const PlantedFleet fleet;
  fleet.add({.host = "a", .days_ago = 2}, slow_reader(0.5));
  fleet.add({"a"});
  CHECK(fleet.gist() == "pass");
  fleet.shell.must(
      R"(mkdir runs/x; echo '{"kind":"header","schema":1,"device":{"uuid":"GPU-a-0"},"host":{"name":"a"},)"
      R"("run":{"start":"'$(date -u +%FT%TZ)'"}}' >runs/x/samples.jsonl)");
  CHECK(fleet.check().code == 3);
}

TEST_CASE("field fault 20: a silent host or a corrupt file is inconclusive, and stops nothing") {
  const PlantedFleet fleet;
  fleet.add({"a.example.org", 0});
  fleet.add({"b", 0});
  fleet.shell.must(R"(echo '{"hosts":["a","b.example.org"]}' >runs/policy.json; echo 'a b # and
    c' >hosts)");
  CHECK(fleet.check("--policy runs/policy.json").code == 0);
  CHECK(fleet.check("--hosts hosts --line").out ==
        "INCONCLUSIVE: no result on c: host.gpus: it sent nothing\n");

  fleet.shell.must(
      "mkdir runs/torn; head -c 9000 $(ls runs/*/*/gpu0/profile.json | head -n 1) "
      ">runs/torn/profile.json");
  const ShellResult result = fleet.check("--json");
  CHECK(result.code == 3);
  CHECK(parse_json(result.out)["gpus"].size() == 2);
  CHECK(parse_json(result.out)["unreadable"][0]["file"] == "runs/torn/profile.json");
  CHECK(fleet.shell("warpgauge check runs/torn/profile.json").code == 2);

  fleet.add({"d", 0}, slow_reader(0.5));
  CHECK(fleet.check().code == 1);
  CHECK(fleet.shell("mkdir empty; warpgauge check empty").code == 3);
}

TEST_CASE("a folder's only profile does not hide a killed run or a lost GPU") {
  const PlantedFleet fleet;
  fleet.add({"a"});
  fleet.add({.host = "a", .days_ago = 2, .folder = "one"});
  fleet.add_node({.host = "a", .days_ago = 2, .folder = "two"}, 2);
  CHECK(fleet.shell("warpgauge compare one runs").code == 0);
  CHECK(fleet.shell("warpgauge compare two runs").code == 1);
  CHECK_THAT(fleet.shell.must("warpgauge report runs -o -"), has_text("badge pass\">"));
  fleet.shell.must(
      R"(mkdir runs/x; echo '{"kind":"header","schema":1,"device":{"uuid":"GPU-a-0"},"host":{"name":"a"},)"
      R"("run":{"start":"'$(date -u +%FT%TZ)'"}}' >runs/x/samples.jsonl)");
  CHECK(fleet.shell("warpgauge compare one runs").code == 3);
  CHECK_THAT(fleet.shell("warpgauge export runs --to prometheus | grep ^warpgauge_verdict").out,
             has_text("} 2"));
  CHECK_THAT(fleet.shell("warpgauge report runs -o -").out, !has_text("badge pass\">"));
}

TEST_CASE("a fleet is held against one profile from elsewhere") {
  const PlantedFleet fleet;
  fleet.add_node({"a"}, 2);
  fleet.add({.host = "lab", .days_ago = 2, .folder = "standard"});
  CHECK(fleet.shell("warpgauge compare standard runs").code == 0);
}

TEST_CASE("a node's report says which rules of a policy it does not judge") {
  const PlantedFleet fleet;
  fleet.add({"a"});
  CHECK_THAT(
      fleet.shell(R"(echo '{"gpus":8}' >p.json; warpgauge report runs --policy p.json -o -)").err,
      has_text("does not judge"));
}

TEST_CASE("silent hosts are folded beside a single GPU too") {
  const PlantedFleet fleet;
  fleet.add({"n1"});
  CHECK_THAT(fleet.check("--hosts 'n[1-200]'").out, has_text("199 hosts: INCONCLUSIVE"));
}

TEST_CASE("a GPU that has gone fails its host, though an older run holds it") {
  const PlantedFleet fleet;
  fleet.add_node({.host = "a", .days_ago = 2}, 2);
  fleet.add({"a"});
  fleet.add({.host = "b", .visible_gpus = 2});
  fleet.shell.must(R"(echo '{"gpus":2}' >policy.json)");
  const Json hosts = parse_json(fleet.check("--policy policy.json --json").out)["hosts"];
  REQUIRE(hosts.size() == 2);
  CHECK(hosts[0]["checks"][0]["cause"] == "missing_gpu");
  CHECK(hosts[1]["checks"][0]["detail"] == "1 of 2 GPUs have a result");
}

TEST_CASE("a cause that many share is printed once, with its hosts as a range") {
  const PlantedFleet fleet;
  for (const char* host : {"n01", "n02", "n03", "n05"}) fleet.add_node({host}, 2, slow_reader(0.6));
  fleet.add({"n07"}, slow_reader(0.6));
  const std::string table = fleet.check("--hosts 'n[01-12]'").out;
  CHECK_THAT(
      table,
      has_text(
          "9 GPUs: FAIL\n  Cause: slow memory\n    On n07 gpu0\n    On n[01-03,05] gpu[0-1]\n") &&
          has_text("7 hosts: INCONCLUSIVE\n  Cause: no result\n    On n[04,06,08-12]\n"));
  CHECK(table.find("slow memory") == table.rfind("slow memory"));
  CHECK(fleet.shell("echo 'n[01-12]' >hosts; warpgauge check runs --hosts hosts").out == table);
  CHECK(fleet.check("--hosts 'n[01-'").code == 2);
}

TEST_CASE("names stay text in each output, and the line stays short") {
  const PlantedFleet fleet;
  std::string host = "<b a=\"\x1b[2J\">&\n";
  for (int i = 0; i < 60; ++i) host += "é";
  fleet.add({host, 0}, slow_reader(0.5));
  fleet.add({"b", 0}, with_status(healthy_h200(), "fp32.tflop_s", Status::disturbed));
  CHECK_THAT(fleet.check().out,
             !has_text("\x1b") && has_text("Cause: slow memory") && has_text("Try: "));
  CHECK(parse_json(fleet.check("--json").out)["gpus"][0]["host"] == host);
  const std::string line = fleet.check("--line").out;
  CHECK(line.size() <= 81);
  CHECK(line.find('\n') == line.size() - 1);
  CHECK(valid_utf8(line) == line);
  CHECK(fleet.shell.must("warpgauge check runs --junit | python3 -c \"import sys, "
                         "xml.etree.ElementTree as x; t = x.parse(sys.stdin);"
                         "print([(s.get('failures'), s.get('errors'), len(s.findall('*/failure')), "
                         "s.get('name')[0]) for s in t.getroot()])\"") ==
        "[('1', '0', 1, '<'), ('0', '1', 0, 'b')]\n");
}

TEST_CASE("field fault 23: with no path, a failing figure is measured again, twice at most") {
  const auto [slow_runs, code, runs] =
      GENERATE(table<int, int, int>({{0, 0, 1}, {1, 0, 2}, {9, 1, 3}}));
  const Shell shell;
  const ShellResult result = shell(fmt::format(
      R"(TMPDIR=$PWD SCRIPT='{{"slow_runs":{}}}' warpgauge-scripted check --line)", slow_runs));
  CHECK(result.code == code);
  CHECK_THAT(result.out, has_text(code == 0 ? "no datasheet" : "slow memory"));
  CHECK(shell.must("ls; wc -c <attempts") == fmt::format("attempts\n{}\n", runs));
}

TEST_CASE("with no path and no GPU, check is inconclusive in its own format") {
  const ShellResult result = Shell()("CUDA_VISIBLE_DEVICES= warpgauge check --json");
  CHECK(result.code == 3);
  CHECK(parse_json(result.out)["verdict"] == "inconclusive");
}

}  // namespace warpgauge
