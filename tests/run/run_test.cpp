// `warpgauge run` over scripted workers.
#include <fmt/format.h>

#include "support/scripted_run.hpp"
#include "support/synthetic.hpp"

namespace warpgauge {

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

}  // namespace warpgauge
