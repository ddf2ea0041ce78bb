// `warpgauge run` over scripted workers.
#include <fmt/format.h>

#include "run/driver_advice.hpp"
#include "support/profiles.hpp"
#include "support/shell.hpp"
#include "support/synthetic.hpp"

namespace warpgauge {
namespace {

struct ScriptedRun {
  explicit ScriptedRun(const std::string& script, const std::string& flags = "")
      : result(shell(fmt::format("SCRIPT='{}' warpgauge-scripted run {}", script, flags))) {}

  [[nodiscard]] Profile profile(int gpu = 0) const {
    return parse_profile(shell.must(fmt::format("cat runs/*/*/gpu{}/profile.json", gpu)));
  }

  Shell shell;
  ShellResult result;
};

}  // namespace

TEST_CASE("a run leaves samples, a profile and a table") {
  const ScriptedRun run("{}");
  CHECK(run.result.code == 0);
  CHECK_THAT(run.result.out, has_text("700 GB/s"));
  CHECK(run.result.err.find_first_of("\r\x1b") == std::string::npos);
  CHECK(why_null(run.profile(), "peer.read_gb_s") == "not_applicable: only one GPU is visible");
  CHECK(run.profile().run["throttle_reasons"] == Json{"power_cap"});
  CHECK(run.shell.must("warpgauge fit runs") == to_text(run.profile()));
}

TEST_CASE("an earlier run is never overwritten") {
  const Shell shell;
  shell.must("for i in 1 2 3; do warpgauge-scripted run --only latency.shared; done");
  CHECK(shell.must("ls runs/*/*/gpu0/profile.json | wc -l") == "3\n");
}

TEST_CASE("flags choose the probes, and the profile says which flag") {
  CHECK(why_null(ScriptedRun("{}", "--quick").profile(), "shared.banks") ==
        "skipped: left out by --quick");
  const Profile some = ScriptedRun("{}", "--only 'bandwidth.*' --skip '*.l2'").profile();
  CHECK(value_of(some, "dram.read_gb_s") == 700);
  CHECK_THAT(why_null(some, "l2.read_gb_s"), has_text("--skip"));
  CHECK_THAT(why_null(some, "l1.latency_cycles"), has_text("--only"));
}

TEST_CASE("a fault costs one probe") {
  const auto [fault, code, cause] = GENERATE(table<std::string, int, std::string>({
      {"hang", 3, "did not finish within 2 s"},
      {"crash", 3, "signal"},
      {"babble", 3, "bad record"},
      {"fatal", 3, "as scripted"},
      {"corrupt", 1, "as scripted"},
  }));
  const ScriptedRun run(fmt::format(R"({{"{}":"bandwidth.l2","deadline":2}})", fault));
  CHECK(run.result.code == code);
  CHECK_THAT(why_null(run.profile(), "l2.read_gb_s"), has_text("failed") && has_text(cause));
  CHECK(value_of(run.profile(), "l1.read_bytes_per_cycle") == 60);
  CHECK(value_of(run.profile(), "dram.read_gb_s") == 700);
}

TEST_CASE("a run that is told to stop keeps a partial profile") {
  const Shell shell;
  const ShellResult result = shell(R"(SCRIPT='{"hang":"bandwidth.l2"}' warpgauge-scripted run &
    for i in $(seq 600); do grep -qs '"bandwidth.l2","params"' runs/*/*/gpu0/samples.jsonl && break; sleep 0.1; done
    kill $!; wait $!)");
  CHECK(result.code == 3);
  CHECK(shell.must("warpgauge get runs run.complete") == "false\n");
  CHECK(shell.must("warpgauge get runs shared.latency_cycles") == "15\n");
  CHECK(shell("warpgauge get runs dram.read_gb_s").code == 3);
}

TEST_CASE("each GPU of a node stores its row of the peer matrix") {
  const int count = GENERATE(2, 8);
  const ScriptedRun run(fmt::format(R"({{"gpus":{}}})", count), "--only 'peer.*'");
  CHECK(run.result.code == 0);
  for (int gpu = 0; gpu < count; ++gpu) {
    const Profile profile = run.profile(gpu);
    CHECK(profile.run["id"] == run.profile(0).run["id"]);
    REQUIRE(std::ssize(profile.models["peers"]) == count - 1);
    for (const Json& row : profile.models["peers"]) {
      const int peer = row["peer"];
      CHECK(peer != gpu);
      CHECK(row["link"] == (peer / 4 == gpu / 4 ? "nvlink" : "pcie"));
      CHECK(row["read_gb_s"].get<double>() == near(SyntheticGpu::peer_gb_s(gpu, peer), 0.005));
    }
    const double worst = SyntheticGpu::peer_gb_s(gpu, gpu == count - 1 ? count - 2 : count - 1);
    CHECK(value_of(profile, "peer.read_gb_s") == near(worst));
    CHECK(value_of(profile, "peer.write_gb_s") == near(1.1 * worst));
    CHECK(value_of(profile, "peer.duplex_gb_s") == near(1.8 * worst));
    CHECK(value_of(profile, "peer.kernel_read_gb_s") == near(0.8 * worst));
    CHECK(value_of(profile, "peer.latency_us") == near(6));
    CHECK(value_of(profile, "peer.load_latency_cycles") == (gpu == 0 ? 1900 : 2000));
    CHECK(value_of(profile, "peer.nvlink_links") == 6);
  }
}

TEST_CASE("a corrupt pair is named, and the other pairs are measured") {
  const ScriptedRun run(R"({"gpus":4,"corrupt":"peer.copy@2"})", "--only 'peer.*'");
  CHECK(run.result.code == 1);
  CHECK_THAT(run.result.err, has_text("peer.copy peer=2 failed"));
  const Profile profile = run.profile();
  CHECK_THAT(why_null(profile, "peer.read_gb_s"), has_text("failed"));
  CHECK(profile.models["peers"][1]["read_gb_s"].is_null());
  CHECK(profile.models["peers"][2]["read_gb_s"].get<double>() == near(170));
}

TEST_CASE("a peer that cannot be reached is no failure") {
  const ScriptedRun run(R"({"gpus":3,"no_access":2})", "--only 'peer.*'");
  CHECK(run.result.code == 0);
  CHECK(value_of(run.profile(0), "peer.read_gb_s") == near(190));
  CHECK_THAT(why_null(run.profile(2), "peer.read_gb_s"), has_text("no peer access"));
}

TEST_CASE("GPUs are chosen by index, UUID or address, and no other is touched") {
  const ScriptedRun run(R"({"gpus":8})",
                        "--only 'peer.*' --device 1,GPU-5ec2e703 --device 00000000:1E:00.0");
  CHECK(run.shell.must("ls runs/*/*") == "gpu1\ngpu3\ngpu6\n");
  CHECK(run.profile(3).models["peers"].size() == 2);
  for (const char* selector : {"8", "GPU-5ec2e7", "first"}) {
    const ScriptedRun refused(R"({"gpus":8})", fmt::format("--device {}", selector));
    CHECK(refused.result.code == 2);
    CHECK(refused.shell.must("ls").empty());
  }
}

TEST_CASE("doctor says what cannot be measured, and why") {
  const std::string report = Shell().must("warpgauge-scripted doctor");
  CHECK_THAT(report, has_text("GPU 0: Synthetic") && has_text("ready") && has_text("only one GPU"));
}

TEST_CASE("a driver's error comes with its remedy") {
  CHECK_THAT(driver_advice(35, 0, 13000), has_text("no NVIDIA driver found"));
  CHECK_THAT(driver_advice(35, 12040, 13000), has_text("supports CUDA 12.4") && has_text("13.0"));
  CHECK_THAT(driver_advice(802, 13000, 13000), has_text("fabricmanager"));
  CHECK(driver_advice(700, 13000, 13000).empty());
}

}  // namespace warpgauge
