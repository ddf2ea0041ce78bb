// A node or a fleet as the argument of show, get, compare, export and report.
#include "support/planted_fleet.hpp"

namespace warpgauge {
namespace {

// Two hosts of two GPUs. The first has an earlier run, with a card that was slow.
void plant_two_hosts(const PlantedFleet& fleet) {
  fleet.add_node({.host = "n9", .days_ago = 8}, 2,
                 with_value(healthy_h200(), "dram.read_gb_s", 1234));
  for (const char* host : {"n9", "n10"})
    fleet.add_node({.host = host}, 2, with_value(healthy_h200(), "dram.read_gb_s", 4600));
}

}  // namespace

TEST_CASE("show and get give each GPU's newest figures, and say what they leave out") {
  const PlantedFleet fleet;
  plant_two_hosts(fleet);
  const ShellResult got = fleet.shell("warpgauge get runs dram.read_gb_s");
  CHECK(got.out == "n9\t0\t4600\nn9\t1\t4600\nn10\t0\t4600\nn10\t1\t4600\n");
  CHECK_THAT(got.err, has_text("passed over as history"));
  CHECK_THAT(fleet.shell.must("warpgauge show runs"),
             has_text("n10") && has_text("4600 GB/s") && !has_text("1234"));
  CHECK(fleet.shell("warpgauge get runs dram.raed_gb_s").code == 2);
  CHECK(fleet.shell.must("warpgauge get runs/n10 device.serial") ==
        "n10\t0\tSN-GPU-n10-0\nn10\t1\tSN-GPU-n10-1\n");

  fleet.add({.host = "n11"}, with_status(healthy_h200(), "dram.read_gb_s", Status::failed));
  const ShellResult lacking = fleet.shell("warpgauge get runs dram.read_gb_s");
  CHECK(lacking.code == 3);
  CHECK(lacking.out.ends_with("n11\t0\t\n"));
  CHECK_THAT(lacking.err, has_text("n11 gpu0: dram.read_gb_s has no value"));
  std::filesystem::resize_file(fleet.add({.host = "n12"}), GENERATE(0, 9000));
  CHECK(fleet.shell("warpgauge show runs").code == 3);
}

TEST_CASE("one GPU's runs read as its newest profile") {
  const PlantedFleet fleet;
  fleet.add({.host = "a", .days_ago = 8});
  fleet.add({.host = "a"}, with_value(healthy_h200(), "dram.read_gb_s", 4600));
  CHECK(fleet.shell.must("warpgauge get runs dram.read_gb_s") == "4600\n");
}

TEST_CASE("a fleet's CSV rows carry host, UUID and time, and a GPU's own formats refuse a fleet") {
  const PlantedFleet fleet;
  plant_two_hosts(fleet);
  const auto rows = [&](const char* flags) {
    return fleet.shell.must(
        fmt::format(R"sh(warpgauge export runs --to csv {} | python3 -c "import csv, sys
for r in csv.DictReader(sys.stdin):
  if r['key'] == 'dram.read_gb_s' and r['index'] == '1': print(r['host'], r['uuid'], r['start'][-1], r['value'])")sh",
                    flags));
  };
  CHECK(rows("") == "n9 GPU-n9-1 Z 4600\nn10 GPU-n10-1 Z 4600\n");
  CHECK(rows("--all-runs") == "n9 GPU-n9-1 Z 1234\n" + rows(""));
  CHECK(parse_json(fleet.shell.must("warpgauge export runs --to json")).size() == 4);
  CHECK_THAT(fleet.shell("warpgauge export runs --to cpp").err, has_text("describes one GPU"));
  fleet.shell.must("cp runs/n10/*/gpu0/profile.json runs/golden.json");
  CHECK(fleet.shell("warpgauge export runs --to csv -o runs/golden.json").code == 2);
}

TEST_CASE("Prometheus gets each verdict, its cause and the run's age") {
  const PlantedFleet fleet;
  plant_two_hosts(fleet);
  fleet.add({.host = "n11", .days_ago = 2}, slow_reader(0.5));
  const std::string text =
      fleet.shell.must("warpgauge export runs --to prometheus --hosts 'n[9-12]'");
  CHECK_THAT(
      text,
      has_text(R"(warpgauge_verdict{gpu="1",uuid="GPU-n10-1",host="n10"} 0)") &&
          has_text(
              R"(warpgauge_verdict_cause{gpu="0",uuid="GPU-n11-0",host="n11",cause="slow_memory"} 3)") &&
          has_text(R"(warpgauge_host_verdict_cause{host="n12",cause="no_result"} 2)") &&
          has_text(R"(warpgauge_run_age_seconds{gpu="0",uuid="GPU-n11-0",host="n11"} 1728)"));
  CHECK(fleet.shell.must("warpgauge export runs --to prometheus | grep -c 'TYPE warpgauge_info'") ==
        "1\n");
  CHECK_THAT(fleet.shell.must("warpgauge export runs/n11 --to prometheus"),
             has_text(R"(warpgauge_verdict{gpu="0",uuid="GPU-n11-0"} 3)"));
}

TEST_CASE("compare follows each card through two fleets, and misses none") {
  const PlantedFleet fleet;
  const auto compared = [&] { return fleet.shell("warpgauge compare old runs"); };
  for (const char* host : {"n1", "n2", "n3"})
    fleet.add_node({.host = host, .days_ago = 9, .folder = "old"}, 2);
  for (const char* host : {"n1", "n2"}) fleet.add_node({.host = host, .days_ago = 5}, 2);
  CHECK(compared().code == 3);
  CHECK_THAT(compared().out, has_text("it has no new result\n    on n3 gpu[0-1]"));
  fleet.add_node({.host = "n3.example.org", .days_ago = 5}, 2);
  CHECK(compared().code == 0);

  for (const char* host : {"n1", "n2"})
    fleet.add_node({.host = host, .days_ago = 3}, 2, slow_reader(0.8));
  CHECK(compared().code == 1);
  CHECK_THAT(compared().out, has_text("-20.0% (allowed 5.0%)\n    on n[1-2] gpu[0-1]") &&
                                 has_text("6 GPUs, 4 regressed"));
  CHECK(parse_json(
            fleet.shell("warpgauge compare old runs --json").out)["gpus"][0]["changes"][0]["key"] ==
        "dram.read_gb_s");
  CHECK_THAT(fleet.shell("warpgauge compare old/n3/*/gpu0 runs").out,
             has_text("6 GPUs, 4 regressed"));

  fleet.add_node({.host = "n1"}, 2);
  fleet.add_node({.host = "n2"}, 1);
  CHECK(compared().code == 1);
  CHECK_THAT(compared().out, has_text("its host has 1 of 2 GPUs\n    on n2 gpu1"));
}

TEST_CASE("a folder of several runs gets the fleet's report, with check's verdicts") {
  const PlantedFleet fleet;
  for (int week = 0; week < 5; ++week)
    fleet.add({.host = "fading", .days_ago = 1.0 + (7 * week)}, slow_reader(0.96 + (0.02 * week)));
  fleet.add_node({.host = "short", .days_ago = 8}, 2);
  fleet.add({.host = "short"});
  fleet.add({.host = "<img src=x>"}, slow_reader(0.5));
  const std::string page = fleet.shell.must("warpgauge report runs --hosts 'mute[1-4]' -o -");
  CHECK_THAT(page, has_text("<h1>3 GPUs in 7 hosts</h1>") && has_text("badge fail") &&
                       has_text("SN-GPU-short-0") && has_text("no gpu1 (GPU-short-1)") &&
                       has_text("mute[1-4]") &&
                       has_text("id=\"decline-1\"><h3>fading gpu0: dram.read_gb_s") &&
                       has_text("id=\"distribution-1\"") && has_text("id=\"trend-1\"") &&
                       has_text("Signature") && has_text("&#60;img") && !has_text("<img"));
  CHECK_THAT(fleet.shell.must("warpgauge report runs/short -o -"), has_text("1 GPU in 1 host"));
  CHECK_THAT(fleet.shell.must("warpgauge report runs/short/* -o -"),
             has_text("every CUDA programmer"));
}

}  // namespace warpgauge
