// Runs that go wrong, over scripted workers. docs/faults.md numbers the field faults.
#include "hardware/driver_advice.hpp"
#include "run/losses.hpp"
#include "support/scripted_run.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

// Starts a run that hangs midway, and then does `action`. The supervisor is $run.
ShellResult while_hanging(const Shell& shell, const std::string& action) {
  // Job control gives the run a process group, and leaves it Ctrl-C, as at a terminal.
  return shell(R"(set -m; SCRIPT='{"hang":"bandwidth.l2"}' warpgauge-scripted run & run=$!
    for i in $(seq 1200); do
      [[ -s worker.pid ]] && grep -qs '"bandwidth.l2","params"' runs/*/*/gpu0/samples.jsonl && break
      sleep 0.05
    done; )" + action +
               "; wait $run");
}

bool worker_is_gone(const Shell& shell) {
  return shell(R"(for i in $(seq 100); do
      grep -qs '^State:.[^Z]' /proc/$(<worker.pid)/status || exit 0; sleep 0.05
    done; exit 1)")
             .code == 0;
}

void check_fits_to_a_partial_profile(const Shell& shell) {
  const Profile profile = parse_profile(shell.must("warpgauge fit runs"));
  CHECK(profile.run["complete"] == false);
  CHECK(value_of(profile, "shared.latency_cycles") == 15);
  CHECK_THAT(why_null(profile, "dram.read_gb_s"), has_text("the run ended before"));
}

}  // namespace

TEST_CASE("a fault costs one probe") {
  const auto [fault, code, cause] = GENERATE(table<std::string, int, std::string>({
      {"hang", 3, "did not finish within 2 s"},
      {"crash", 3, "signal"},
      {"babble", 3, "bad record"},
      {"fatal", 3, "as scripted"},
      {"corrupt", 1, "as scripted"},
  }));
  const ScriptedRun run(fmt::format(R"({{"{}":"bandwidth.l2","deadline":2}})", fault),
                        "--only 'bandwidth.*'");
  CHECK(run.result.code == code);
  CHECK_THAT(why_null(run.profile(), "l2.read_gb_s"), has_text("failed") && has_text(cause));
  CHECK(value_of(run.profile(), "l1.read_bytes_per_cycle") == 60);
  CHECK(value_of(run.profile(), "dram.read_gb_s") == 700);
  if (fault == "hang") CHECK(worker_is_gone(run.shell));
}

TEST_CASE("a run that is told to stop leaves a partial profile, and no worker") {
  const Shell shell;
  const std::string signal = GENERATE("INT -- -", "TERM ", "HUP ");
  CHECK(while_hanging(shell, "kill -" + signal + "$run").code == 3);
  CHECK(worker_is_gone(shell));
  CHECK(shell.must("ls runs/*/*/gpu0 | grep -v report") == "profile.json\nsamples.jsonl\n");
  CHECK(shell.must("warpgauge get runs run.complete") == "false\n");
  check_fits_to_a_partial_profile(shell);
}

TEST_CASE("a killed supervisor leaves samples that fit, and neither a worker nor a profile") {
  const Shell shell;
  CHECK(while_hanging(shell, "kill -KILL $run").code == 137);
  CHECK(worker_is_gone(shell));
  CHECK(shell.must("ls runs/*/*/gpu0") == "samples.jsonl\n");
  check_fits_to_a_partial_profile(shell);
}

TEST_CASE("a worker that is killed from outside costs its probe") {
  const Shell shell;
  CHECK(while_hanging(shell, "kill -KILL $(<worker.pid)").code == 3);
  CHECK(shell.must("warpgauge get runs dram.read_gb_s") == "700\n");
  CHECK_THAT(shell("warpgauge get runs l2.read_gb_s").err, has_text("killed by signal 9"));
}

TEST_CASE("a disk that fills during the run leaves samples that fit, and no worker") {
  const Shell shell;
  const ShellResult result =
      shell(R"(ulimit -f 20; SCRIPT='{"hang":"bandwidth.l2"}' warpgauge-scripted run)");
  CHECK(result.code == 3);
  CHECK_THAT(result.err, has_text("cannot write") && has_text("'warpgauge fit' reads"));
  CHECK(worker_is_gone(shell));
  CHECK(shell.must("ls runs/*/*/gpu0") == "samples.jsonl\n");
  check_fits_to_a_partial_profile(shell);
}

TEST_CASE("field fault 18: a disk that fills at the end leaves no part of a profile") {
  const Shell shell;
  const ShellResult result = shell("ulimit -f 20; warpgauge-scripted run --only latency.shared");
  CHECK(result.code == 3);
  CHECK_THAT(result.err, has_text("the samples are kept"));
  CHECK(shell.must("ls runs/*/*/gpu0") == "samples.jsonl\n");
  CHECK(shell.must("warpgauge fit runs | warpgauge get - shared.latency_cycles") == "15\n");
}

TEST_CASE("a run whose output is closed, full or unread stores all that it measured") {
  const Shell shell;
  const std::string ending = GENERATE(">&-", "<&- >&- 2>&-", ">/dev/full", "| true", "2>&1 | true");
  const auto run = [&](const char* script) {
    return shell(
        fmt::format("SCRIPT='{}' warpgauge-scripted run --only 'latency.shared,bandwidth.l2' {}",
                    script, ending));
  };
  CAPTURE(ending);
  const bool is_piped = ending.ends_with("true");
  const int code = run(R"({"gpus":4})").code;
  CHECK((is_piped || code == 2));
  CHECK(shell.must("ls runs/*/*/*/{profile.json,report.html} | wc -l") == "8\n");
  CHECK(shell.must("for gpu in runs/*/*/*; do warpgauge get $gpu run.complete; tail -n 1 "
                   "$gpu/samples.jsonl | grep -c '\"end\"'; done | sort -u") == "1\ntrue\n");
  if (!is_piped) CHECK(run(R"({"corrupt":"bandwidth.l2"})").code == 1);
}

TEST_CASE("field fault 8: a disturbed probe is measured again, and its first samples are void") {
  const ScriptedRun run(R"({"disturb":"bandwidth.dram","times":2})", "--only 'bandwidth.*'");
  CHECK(run.result.code == 0);
  CHECK(value_of(run.profile(), "dram.read_gb_s") == 700);
  CHECK(run.profile().run["repeated_probes"] == Json{"bandwidth.dram"});
  CHECK(run.profile().warnings.empty());
  // The void samples come last here, and still do not count.
  CHECK(
      run.shell.must("f=$(echo runs/*/*/gpu0/samples.jsonl); (head -n 1 $f; tail -n +2 $f | tac) | "
                     "warpgauge fit - | warpgauge get - dram.read_gb_s") == "700\n");
}

TEST_CASE("field fault 8: a probe that stays disturbed is marked, with all that needs it") {
  const ScriptedRun run(R"({"disturb":"bandwidth.dram","times":3})", "--quick");
  CHECK(run.result.code == 3);
  CHECK_THAT(run.result.err, has_text("1 probe(s) stayed disturbed: as scripted"));
  CHECK(why_null(run.profile(), "dram.read_gb_s") == "disturbed: as scripted");
  CHECK_THAT(why_null(run.profile(), "roofline.fp32.dram_flop_per_byte"), has_text("disturbed"));
  CHECK(value_of(run.profile(), "l1.read_bytes_per_cycle") == 60);
}

TEST_CASE("field fault 8: a GPU that is never free costs one wait, and no other GPU") {
  const ScriptedRun run(R"({"gpus":3,"busy":1})");
  CHECK(run.result.code == 3);
  CHECK(run.shell.must("wc -c <attempts") == "1\n");
  for (const char* key : {"register.latency_cycles", "dram.read_gb_s", "host.pinned.h2d_gb_s"})
    CHECK(why_null(run.profile(1), key) == "disturbed: never free, as scripted");
  CHECK_FALSE(run.profile(1).run.contains("repeated_probes"));
  CHECK(value_of(run.profile(2), "dram.read_gb_s") == 700);
  CHECK(value_of(run.profile(2), "peer.read_gb_s") == near(198));
}

TEST_CASE("field fault 8: a disturbed round is taken again, and the other rounds stay") {
  const ScriptedRun run(R"({"disturb":"host.pinned"})", "--only host.pinned");
  CHECK(run.result.code == 0);
  CHECK(run.profile().run["repeated_probes"] == Json{"host.pinned"});
  CHECK(metric_of(run.profile(), "host.pinned.h2d_gb_s").rounds == 6);
}

TEST_CASE("a probe that fails in one round is not tried in the next") {
  const ScriptedRun run(R"({"fatal":"host.pinned"})", "--only host.pinned,host.pageable");
  CHECK(run.result.code == 3);
  CHECK(run.shell.must("grep -c 'as scripted' runs/*/*/gpu0/samples.jsonl") == "1\n");
  CHECK_THAT(why_null(run.profile(), "host.pinned.h2d_gb_s"), has_text("failed"));
  CHECK(metric_of(run.profile(), "host.pageable.h2d_gb_s").rounds == 6);
}

TEST_CASE("field fault 12: a driver that never starts costs one deadline") {
  const ScriptedRun listing(R"({"stall":"inventory","startup":1})");
  CHECK(listing.result.code == 3);
  CHECK_THAT(listing.result.err, has_text("did not finish within 1 s"));
  CHECK(worker_is_gone(listing.shell));

  const ScriptedRun measuring(R"({"stall":"job","startup":2})");
  CHECK(measuring.result.code == 3);
  CHECK_THAT(why_null(measuring.profile(), "dram.read_gb_s"),
             has_text("did not finish within 2 s"));
}

TEST_CASE("field fault 12: a node's workers that never start are each waited for once") {
  const ScriptedRun run(R"({"gpus":3,"stall":"job","startup":2})");
  CHECK(run.result.code == 3);
  CHECK(run.shell.must("wc -c <attempts") == "3\n");
  CHECK_THAT(why_null(run.profile(2), "host.pinned.h2d_gb_s"),
             has_text("did not finish within 2 s"));
}

TEST_CASE("field fault 27: a GPU on which every probe hangs is given up, and costs no other") {
  const ScriptedRun run(R"({"gpus":3,"wedged":1,"deadline":2})", "--quick");
  CHECK(run.result.code == 3);
  CHECK(run.shell.must("grep -c '\"cause\":\"hung\"' runs/*/*/gpu1/samples.jsonl") == "2\n");
  CHECK_THAT(why_null(run.profile(1), "dram.read_gb_s"), has_text("2 probes in a row hung"));
  CHECK(value_of(run.profile(2), "host.together.h2d_gb_s") == near(11.0 / 2));
  CHECK(value_of(run.profile(2), "peer.read_gb_s") == near(198));
}

TEST_CASE("a pair that is only slow is not said to hang") {
  const ScriptedRun run(R"({"gpus":2,"crawl":"peer.copy@1","deadline":3})", "--only peer.copy");
  CHECK_THAT(why_null(run.profile(), "peer.read_gb_s"), has_text("did not finish within 3 s"));
  CHECK(run.profile().run["faults"] == Json::array());
}

TEST_CASE("a GPU that another process keeps is left out of the others' groups") {
  Losses losses;
  losses.note_busy(2);
  Task task{find_probe("peer.group"), {}, 0, {1, 2}, {{0, 1}, {1, 2}, {2, 0}}};
  CHECK_FALSE(losses.trim(task));
  CHECK(task.partners() == std::vector{1});
}

TEST_CASE("field fault 14: a pair that corrupts or hangs is named, and the others are measured") {
  const auto [fault, code] = GENERATE(table<std::string, int>({{"corrupt", 1}, {"hang", 3}}));
  const ScriptedRun run(fmt::format(R"({{"gpus":4,"{}":"peer.copy@2","deadline":2}})", fault),
                        "--only 'peer.*' --device 0,2,3");
  CHECK(run.result.code == code);
  CHECK_THAT(run.result.err, has_text("peer.copy peer=2 failed"));
  const Profile profile = run.profile();
  CHECK_THAT(why_null(profile, "peer.read_gb_s"), has_text("failed"));
  CHECK(profile.models["peers"][0]["read_gb_s"].is_null());
  CHECK(profile.models["peers"][1]["read_gb_s"].get<double>() == near(170));
}

TEST_CASE("field faults 1 and 2: a driver's error comes with its cause and its remedy") {
  CHECK_THAT(driver_advice(35, 0, 13000), has_text("no NVIDIA driver found"));
  const auto [error, cause, remedy] = GENERATE(table<int, std::string, std::string>({
      {35, "supports CUDA 12.4, and this build needs 13.0", "update the driver"},
      {222, "supports CUDA 12.4", "build with a CUDA 12.4 toolkit"},
      {46, "exclusive compute mode", "end the process"},
      {100, "no NVIDIA GPU", "CUDA_VISIBLE_DEVICES"},
      {802, "fabric is not ready", "fabricmanager"},
      {803, "differ in version", "reboot"},
      {804, "forward-compatibility", "remove cuda-compat"},
  }));
  CHECK_THAT(driver_advice(error, 12040, 13000), has_text(cause) && has_text(remedy));
  CHECK(driver_advice(700, 13000, 13000).empty());
}

}  // namespace warpgauge
