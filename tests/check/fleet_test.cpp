// Many GPUs, through the command line.
#include <fmt/format.h>

#include "support/planted.hpp"
#include "support/shell.hpp"

namespace warpgauge {
namespace {

class Fleet {
 public:
  void add(const std::string& host, int index, Profile profile = healthy_h200(),
           const std::string& day = "01", int visible = 2) const {
    profile.host["name"] = host;
    profile.device.update({{"index", index}, {"uuid", fmt::format("GPU-{}", index)}});
    profile.run.update({{"start", "2027-01-" + day}, {"visible_gpus", visible}});
    profile.models = Json::object();
    const auto folder = shell.folder() / "runs" / std::to_string(std::hash<std::string>{}(host)) /
                        day / std::to_string(index);
    std::filesystem::create_directories(folder);
    write_atomically(folder / "profile.json", to_text(profile));
  }

  [[nodiscard]] ShellResult check(const std::string& flags = "") const {
    return shell("warpgauge check runs " + flags);
  }

  Shell shell;
};

Profile slow_reader(double share) { return with_share_of(healthy_h200(), "dram.read_gb_s", share); }

Profile unknown(Profile profile) {
  profile.device["name"] = "NVIDIA Next";
  return profile;
}

}  // namespace

TEST_CASE("field fault 19: equally broken GPUs all fail, and siblings find what no datasheet can") {
  const Fleet broken;
  for (int gpu = 0; gpu < 4; ++gpu) broken.add("a", gpu, slow_reader(0.6));
  CHECK(broken.check().code == 1);
  CHECK_THAT(broken.check().out, has_text("4 GPUs: 4 fail"));

  const Fleet mixed;
  for (int gpu = 0; gpu < 4; ++gpu) {
    mixed.add("a", gpu,
              unknown(with_share_of(healthy_h200(), "tensor.bf16.tflop_s",
                                    gpu == 2 ? 0.8 : 1 - (0.01 * gpu))));
  }
  mixed.add("b", 0);
  const ShellResult result = mixed.check("--line");
  CHECK(result.code == 1);
  CHECK_THAT(result.out, has_text("FAIL: slower than its siblings on a gpu2: tensor.bf16.tflop_s"));
}

TEST_CASE("field fault 25: a figure of another method is no outlier") {
  const Fleet fleet;
  for (int gpu = 0; gpu < 4; ++gpu) {
    Profile profile =
        unknown(with_share_of(healthy_h200(), "tensor.bf16.tflop_s", gpu == 2 ? 0.8 : 1));
    if (gpu == 2) metric_in(profile, "tensor.bf16.tflop_s").method = "tensor/0";
    fleet.add("a", gpu, profile);
  }
  CHECK(fleet.check().code == 0);
}

TEST_CASE("each GPU's newest run counts, also where it was killed before its profile") {
  const Fleet fleet;
  fleet.add("a", 0, slow_reader(0.5), "01");
  fleet.add("a", 0, healthy_h200(), "02");
  CHECK(fleet.check().out == fleet.shell.must("warpgauge check runs/*/02"));
  fleet.shell.must(
      R"(mkdir runs/x; echo '{"kind":"header","schema":1,"device":{"uuid":"GPU-0"},"host":{"name":"a"},)"
      R"("run":{"start":"2027-01-03"}}' >runs/x/samples.jsonl)");
  CHECK(fleet.check().code == 3);
}

TEST_CASE("field fault 20: a silent host or a corrupt file is inconclusive, and stops nothing") {
  const Fleet fleet;
  fleet.add("a.example.org", 0);
  fleet.add("b", 0);
  fleet.shell.must(R"(echo '{"hosts":["a","b.example.org"]}' >runs/policy.json; echo 'a b # and
    c' >hosts)");
  CHECK(fleet.check("--policy runs/policy.json").code == 0);
  CHECK(fleet.check("--hosts hosts --line").out ==
        "INCONCLUSIVE: no result on c: host.gpus: it sent nothing\n");

  fleet.shell.must(
      "mkdir runs/torn; head -c 9000 $(ls runs/*/01/0/profile.json | head -n 1) "
      ">runs/torn/profile.json");
  const ShellResult result = fleet.check("--json");
  CHECK(result.code == 3);
  CHECK(parse_json(result.out)["gpus"].size() == 2);
  CHECK(parse_json(result.out)["unreadable"][0]["file"] == "runs/torn/profile.json");
  CHECK(fleet.shell("warpgauge check runs/torn/profile.json").code == 2);

  fleet.add("d", 0, slow_reader(0.5));
  CHECK(fleet.check().code == 1);
  CHECK(fleet.shell("mkdir empty; warpgauge check empty").code == 3);
}

TEST_CASE("a GPU that has gone fails its host, though an older run holds it") {
  const Fleet fleet;
  for (int gpu = 0; gpu < 2; ++gpu) fleet.add("a", gpu);
  fleet.add("a", 0, healthy_h200(), "02", 1);
  fleet.add("b", 0);
  fleet.shell.must(R"(echo '{"gpus":2}' >policy.json)");
  const Json hosts = parse_json(fleet.check("--policy policy.json --json").out)["hosts"];
  REQUIRE(hosts.size() == 2);
  CHECK(hosts[0]["checks"][0]["cause"] == "missing_gpu");
  CHECK(hosts[1]["checks"][0]["detail"] == "1 of 2 GPUs have a result");
}

TEST_CASE("names stay text in each output, and the line stays short") {
  const Fleet fleet;
  std::string host = "<b a=\"\x1b[2J\">&\n";
  for (int i = 0; i < 60; ++i) host += "é";
  fleet.add(host, 0, slow_reader(0.5));
  fleet.add("b", 0, with_status(healthy_h200(), "fp32.tflop_s", Status::disturbed));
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
