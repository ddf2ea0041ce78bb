// `warpgauge run` over scripted workers.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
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
    CHECK(value_of(profile, "peer.one_to_all_gb_s") == near(330));
    CHECK(value_of(profile, "peer.all_to_one_gb_s") == near(310));
    CHECK(value_of(profile, "peer.kernel_all_to_all_gb_s") == near(0.8 * 270));
  }
}

TEST_CASE("run and show draw the node's matrix") {
  const ScriptedRun run(R"({"gpus":6,"no_access":3,"corrupt":"peer.copy@5"})",
                        "--only peer.copy --device 0,1,3,5");
  const std::string shown = run.shell.must("warpgauge show runs");
  const std::string matrix = shown.substr(shown.find("\n\n") + 2);
  CHECK_THAT(matrix, has_text("GPU1      NV      .   none   PCIe\n") &&
                         has_text("GPU1      198       .       -  failed\n"));
  CHECK(run.result.out.ends_with(matrix));
  CHECK_THAT(run.result.err, has_text("GPU 5 is reached over PCIe") && has_text("IOMMU and ACS"));
  CHECK(run.shell.must("cd runs/*/*/gpu1; warpgauge show profile.json").ends_with(matrix));
  // Another run's GPU is no part of it.
  CHECK_THAT(
      run.shell.must(
          R"(sed -i 's/"id": "/&x/' runs/*/*/gpu0/profile.json; warpgauge show runs/*/*/gpu1)"),
      has_text("\nGPU1 ") && !has_text("\nGPU0 "));
  CHECK_THAT(run.shell.must("warpgauge show h100-sxm"), !has_text("GPU0"));
}

TEST_CASE("a node's GPUs run side by side, then their links in turn, then all links at once") {
  const ScriptedRun run(R"({"gpus":8,"log":true})", "--quick");
  REQUIRE(run.result.code == 0);
  std::set<std::string> workers;
  std::set<std::string> active;  // GPUs
  std::size_t most_active = 0;
  std::vector<int> phases;
  const std::string log = run.shell.must("cat log");
  for (const std::string_view line : split(trim(log), '\n')) {
    const auto words = split(line, ' ');  // event, worker, GPU, probe
    workers.emplace(words[1]);
    const bool is_shared = words[3].starts_with("host.") || words[3].starts_with("launch.") ||
                           words[3].starts_with("peer.");
    const bool needs_all = words[3] == "host.together" || words[3] == "peer.group";
    phases.push_back((is_shared ? 1 : 0) + (needs_all ? 1 : 0));
    if (words[0] == "end") {
      active.erase(std::string(words[2]));
      continue;
    }
    if (phases.back() > 0) REQUIRE(active.empty());
    active.emplace(words[2]);
    most_active = std::max(most_active, active.size());
  }
  CHECK(most_active == 8);
  CHECK(workers.size() == 9);
  CHECK(std::ranges::is_sorted(phases));
  CHECK(value_of(run.profile(5), "host.together.h2d_gb_s") == near(11.0 / 8));
}

TEST_CASE("a flag names the run's folder and its host") {
  const ScriptedRun run("{}", "--only latency.shared --host ../node7");
  CHECK(run.shell.must("ls runs") == "_.._node7\n");
  CHECK(run.profile().host["name"] == "../node7");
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
