// --soak and the error counters, on scripted GPUs.
#include "support/scripted_run.hpp"

namespace warpgauge {

TEST_CASE("a soak records its windows, and names the GPU that sags or overheats") {
  const ScriptedRun run(R"({"gpus":3,"sags":1,"overheats":2})",
                        "--only latency.register --soak 1m");
  CHECK(run.result.code == 1);
  CHECK_THAT(run.result.out, has_text("counters of gpu0: pass") &&
                                 has_text("counters of gpu1: fail\n  Cause: a rate that sags") &&
                                 has_text("sagged by 30%") &&
                                 has_text("counters of gpu2: warn\n  Cause: heat"));
  const Profile sound = run.profile(0);
  CHECK(sound.models["soak"].size() == 60);
  CHECK(value_of(sound, "soak.duration_s") == 60);
  CHECK(value_of(sound, "soak.tensor_tflop_s") == near(2048 * 1250 * 20 / 1e6, 1e-4));
  CHECK(value_of(sound, "soak.tensor_held_ratio") == 1);
  CHECK(value_of(run.profile(1), "soak.clock_mhz") == near(875, 1e-4));
  CHECK_THAT(run.shell.must("cat runs/*/*/gpu1/report.html"), has_text("id=\"soak-temperature\""));
  CHECK_THAT(run.shell("warpgauge check runs --line").out,
             has_text("FAIL: a rate that sags under load on gpu1"));
}

TEST_CASE("the recorded soak stays at its power limit, and passes") {
  const Shell shell;
  CHECK(shell.must("warpgauge get h200-sxm-soak soak.at_power_limit_ratio") == "1\n");
  CHECK_THAT(shell.must("warpgauge check h200-sxm-soak"),
             has_text("soak.tensor_held_ratio") && has_text("PASS: 1 GPU: 1 pass"));
}

TEST_CASE("all GPUs soak at once, after everything else") {
  const ScriptedRun run(R"({"gpus":2,"log":true})",
                        "--only 'peer.copy,latency.register' --soak 10");
  REQUIRE(run.result.code == 0);
  CHECK(run.shell.must("grep ^begin log | tail -n 4 | cut -d' ' -f4 | sort -u") ==
        "soak.load\nsoak.memory\n");
  CHECK(run.shell.must("grep 'begin.*soak.load' log | cut -d' ' -f2 | sort -u | wc -l") == "2\n");
}

TEST_CASE("a soak that errs fails, and one that crashes is no pass, in run and in check") {
  const auto [script, code] =
      GENERATE(table<const char*, int>({{"{}", 0},
                                        {R"({"corrupt":"soak.load"})", 1},
                                        {R"({"corrupt":"soak.memory"})", 1},
                                        {R"({"sags":0})", 1},
                                        {R"({"rising":"ecc_uncorrected"})", 1},
                                        {R"({"crash":"soak.load"})", 3}}));
  CAPTURE(script);
  CHECK(ScriptedRun(script, "--only latency.register --soak 20s").result.code == code);
  CHECK(Shell()(fmt::format("SCRIPT='{}' warpgauge-scripted check --soak 20s", script)).code ==
        code);
}

TEST_CASE("every run reads the error counters before and after, and names one that rose") {
  const ScriptedRun run(R"({"rising":"pcie_replays"})", "--only latency.register");
  CHECK(run.result.code == 0);
  CHECK(compact(run.profile().run["error_counters"]["pcie_replays"]) ==
        R"({"before":0,"after":1000})");
  CHECK_THAT(run.result.out, has_text("PCIe replays rose from 0 to 1000"));
  CHECK_THAT(why_null(run.profile(), "soak.duration_s"), has_text("no --soak"));
}

TEST_CASE("a soak takes a duration within its limits, and no stored run") {
  const Shell shell;
  for (const char* flags : {"run --soak 9s", "run --soak 49h", "run --soak 5GiB", "run --soak ''",
                            "run --soak -1m", "run --soak nan", "check h100-sxm --soak 1m"}) {
    const ShellResult result = shell(std::string("warpgauge-scripted ") + flags);
    CAPTURE(flags);
    CHECK(result.code == 2);
    CHECK_THAT(result.err, has_text("--soak"));
  }
}

TEST_CASE("energy needs --full, and has a worker of its own after the rest") {
  const Shell shell;
  shell.must(R"(SCRIPT='{"log":true}' warpgauge-scripted run --full --skip 'host.*,launch.*')");
  CHECK(shell.must("cut -d' ' -f2 log | uniq | wc -l") == "2\n");
  CHECK(shell.must("tail -8 log | grep -c ' energy[.]'") == "8\n");
  CHECK(shell.must("grep -c ' energy[.]' log") == "8\n");
  shell.must("warpgauge-scripted run -o usual");
  CHECK_THAT(shell("warpgauge get usual energy.idle_w").err, has_text("no --full"));
}

}  // namespace warpgauge
