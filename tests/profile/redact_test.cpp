#include "profile/pseudonyms.hpp"
#include "support/profiles.hpp"
#include "support/shell.hpp"

namespace warpgauge {
namespace {

// Two GPUs of a host called secret-node, with that name in a reason too.
void record_two_gpus(const Shell& shell) {
  shell.must(R"(SCRIPT='{"gpus":2}' warpgauge-scripted run -o raw --skip 'banks.*'
    mkdir runs && mv raw/* runs/secret-node
    for gpu in runs/*/*/gpu*; do
      sed -i -E '1s/"host":\{"name":"[^"]*"/"host":{"name":"secret-node"/; s/left out/left out on secret-node/' $gpu/samples.jsonl
      warpgauge fit $gpu -o $gpu/profile.json
    done)");
}

}  // namespace

TEST_CASE("a redacted run keeps no identifier, and every figure") {
  const Shell shell;
  record_two_gpus(shell);
  shell.must("warpgauge redact runs -o copy");
  const std::string search = "grep -rcE 'secret-node|5ec2e7|132099900' ";
  CHECK(shell(search + "runs").code == 0);
  CHECK(shell(search + "copy").code == 1);
  CHECK_THAT(shell.must("ls copy"), has_text("host-"));
  CHECK(shell.must("warpgauge fit copy/*/*/gpu1") == shell.must("cat copy/*/*/gpu1/profile.json"));
  CHECK(shell.must("grep '\"sample\"' copy/*/*/gpu1/samples.jsonl") ==
        shell.must("grep '\"sample\"' runs/*/*/gpu1/samples.jsonl"));
}

TEST_CASE("pseudonyms agree between GPUs that are redacted apart") {
  const Shell shell;
  record_two_gpus(shell);
  shell.must("warpgauge redact runs/*/*/gpu0 -o a && warpgauge redact runs/*/*/gpu1/ -o b");
  const Profile first = read_profile(shell.folder() / "a/profile.json");
  const Profile second = read_profile(shell.folder() / "b/profile.json");
  CHECK(first.host["name"] == second.host["name"]);
  CHECK(first.device["peers"][0]["uuid"] == second.device["uuid"]);
  CHECK(first.device["uuid"] != second.device["uuid"]);
}

TEST_CASE("redact overwrites nothing, and writes nothing from a damaged run") {
  const Shell shell;
  record_two_gpus(shell);
  const ShellResult onto_itself = shell("warpgauge redact runs/*/*/gpu0 -o runs/*/*/gpu0");
  CHECK(onto_itself.code == 2);
  CHECK_THAT(onto_itself.err, has_text("not overwritten"));
  CHECK(shell("sed -i '5s/:/;/' runs/*/*/gpu1/samples.jsonl; warpgauge redact runs -o out").code ==
        2);
  CHECK(shell("ls out").code != 0);
}

TEST_CASE("a host that is named like a parameter changes no parameter") {
  Json line =
      parse_json(R"({"host":{"name":"read"},"params":{"op":"read"},"reason":"already read"})");
  Pseudonyms(line, "key").apply(line);
  CHECK(line["params"]["op"] == "read");
  CHECK(line["reason"] == "already " + line["host"]["name"].get<std::string>());
  CHECK(line["host"]["name"] != "read");
}

}  // namespace warpgauge
