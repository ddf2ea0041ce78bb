#include <fmt/format.h>

#include "base/json.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

namespace warpgauge {

TEST_CASE("the manual's results and pictures are those of the bundled runs") {
  const Shell shell;
  const ShellResult tables = shell("'" WARPGAUGE_SOURCE "/tools/result-tables' warpgauge --check");
  INFO("to bring them up to date: tools/result-tables build/warpgauge\n"
       << tables.out << tables.err);
  CHECK(tables.code == 0);
}

TEST_CASE("the metric reference is the catalogue's") {
  INFO("after a change to the catalogue: tools/metric-reference build/warpgauge >docs/metrics.md");
  const bool same = Shell().must("'" WARPGAUGE_SOURCE "/tools/metric-reference' warpgauge") ==
                    read_text(WARPGAUGE_SOURCE "/docs/metrics.md");
  CHECK(same);
}

TEST_CASE("deriving noise floors merges with those that stand") {
  const Shell shell;
  shell.must("mkdir -p runs/1 runs/2 runs/3 runs/4 runs/5");
  for (int run = 1; run <= 5; ++run) {
    Json profile{{"run", {{"id", run}}}, {"device", {{"uuid", "one"}}}};
    for (const char* key : {"a.wider", "a.narrower", "a.new", "peer.read_gb_s", "dram.memcpy_gb_s"})
      profile["metrics"][key]["value"] = 125 + run;
    for (const char* key : {"a.unmeasured", "a.unknown", "peer.write_gb_s"})
      profile["metrics"][key]["value"] = nullptr;
    write_atomically(shell.folder() / fmt::format("runs/{}/profile.json", run), compact(profile));
  }
  write_atomically(
      shell.folder() / "floors.csv",
      "key,floor,from\na.wider,0.5,\na.narrower,0.01,\na.unmeasured,0.2,\na.elsewhere,0.3,\n"
      "peer.read_gb_s,0.9,dram.memcpy_gb_s\npeer.write_gb_s,0.01,dram.memcpy_gb_s\ndram.memcpy_gb_"
      "s,0.01,\n");
  shell("'" WARPGAUGE_SOURCE "/tools/noise-floors' runs --write floors.csv");
  CHECK(shell.must("cat floors.csv") ==
        "key,floor,from\na.wider,0.5,\na.narrower,0.063,\na.unmeasured,0.2,\na.elsewhere,0.3,\n"
        "peer.read_gb_s,0.063,\npeer.write_gb_s,0.063,dram.memcpy_gb_s\ndram.memcpy_gb_s,0.063,\na."
        "new,0.063,\n");
}

TEST_CASE("side-by-side prints each ratio, and fails on a missed target or an unreadable tool") {
  const Shell shell;
  const auto against = [&](const char* flag, const std::string& printed) {
    write_atomically(shell.folder() / "printed", printed);
    shell.must("printf '#!/bin/sh\\ncat printed\\n' >peer && chmod +x peer");
    return shell(
        fmt::format("'" WARPGAUGE_SOURCE
                    "/tools/side-by-side' --rounds 2 --warpgauge warpgauge-scripted {} ./peer",
                    flag));
  };
  const auto copying_at = [&](double gb_s) {
    return against("--babelstream",
                   fmt::format("a title\nfunction,min_runtime\nCopy,{}\n", 2.147483648 / gb_s));
  };
  const ShellResult slow = copying_at(100);
  CHECK(slow.code == 0);
  CHECK_THAT(slow.out, has_text("| BabelStream, copy | 100 (100 to 100) |"));
  const ShellResult fast = copying_at(9000);
  CHECK(fast.code == 1);
  CHECK_THAT(fast.out, has_text("1.03, missed"));
  CHECK(against("--nvbandwidth", "not JSON").code == 2);
}

namespace {

constexpr const char* kContentionRuns = R"(warpgauge-scripted run -o one >/dev/null
    for run in idle/0 idle/1 frames-0.2-16 frames-6-150 copies-512 kernels; do
      mkdir -p runs/$run; cp one/*/*/gpu0/profile.json runs/$run
      echo '{"exit": 3, "seconds": 9}' >runs/$run/outcome.json
    done; sed -i s/3/0/ runs/idle/*/outcome.json)";
constexpr const char* kContention =
    "'" WARPGAUGE_SOURCE
    R"x(/tools/contention' runs --reuse --bin "$(dirname "$(command -v warpgauge)")")x";

}  // namespace

TEST_CASE("contention fails on a figure that a neighbour moved, or on a slow retreat") {
  const Shell shell;
  shell.must(kContentionRuns);
  const ShellResult sound = shell(kContention);
  CHECK(sound.code == 0);
  CHECK_THAT(sound.out, has_text("0 false regressions") && has_text("0 planted ones missed"));
  const std::string damage = GENERATE(
      R"(sed -i '/"dram.read_gb_s"/s/"value":700/"value":630/' runs/copies-512/profile.json)",
      "sed -i s/9/11/ runs/kernels/outcome.json", "sed -i s/0/1/ runs/idle/0/outcome.json");
  CHECK(shell(damage + "; " + kContention).code == 1);
}

TEST_CASE("contention fails on a false regression, a missed one, or many inconclusive ones") {
  const auto [drift, finding] = GENERATE(table<double, std::string>({
      {1, "1 false regressions"},
      {1.5, "1 planted ones missed"},
      {1.25, "1 planted ones inconclusive"},
  }));
  const Shell shell;
  shell.must(kContentionRuns);
  for (const auto& [run, us] : {std::pair{"0", 10.0}, {"1", 13.0}}) {
    const auto file = shell.folder() / "runs/idle" / run / "profile.json";
    Json profile = parse_json(read_text(file));
    profile["metrics"]["launch.cold_us"].update(
        {{"value", us}, {"rounds", 6}, {"interval", {us / drift, us * drift}}});
    write_atomically(file, compact(profile));
  }
  const ShellResult judged = shell(kContention);
  CHECK(judged.code == 1);
  CHECK_THAT(judged.out, has_text(finding + " launch.cold_us"));
}

TEST_CASE("sanitizers fails on a finding or an unexamined probe, but not on an unsteady pace") {
  const auto [errors, probe, cause, code] = GENERATE(table<int, std::string, std::string, int>({
      {0, "tensor.sustained", "disturbed", 0},
      {1, "tensor.sustained", "disturbed", 1},
      {0, "tensor.sustained", "failed", 1},
      {0, "tensor.burst", "disturbed", 1},
  }));
  CAPTURE(errors, probe, cause);
  const Shell shell;
  write_atomically(shell.folder() / "samples.jsonl",
                   compact(Json{{"kind", "error"}, {"probe", probe}, {"cause", cause}}) +
                       "\n{\"complete\":true}\n");
  write_atomically(shell.folder() / "compute-sanitizer", fmt::format(R"(#!/bin/sh
    for out; do :; done
    mkdir -p "$out/host/time/gpu0" && cp samples.jsonl "$out/host/time/gpu0"
    echo '========= ERROR SUMMARY: {} errors')",
                                                                     errors));
  CHECK(shell("chmod +x compute-sanitizer; PATH=$PWD:$PATH '" WARPGAUGE_SOURCE
              "/tools/sanitizers' . memcheck")
            .code == code);
}

}  // namespace warpgauge
