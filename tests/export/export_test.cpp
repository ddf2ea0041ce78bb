#include "export/export.hpp"

#include "support/planted_node.hpp"
#include "support/shell.hpp"

namespace warpgauge {
namespace {

Profile with_hostile_text() {
  Profile profile = with_status(healthy_h200(), "l2.read_gb_s", Status::failed);
  profile.device["name"] = "=A\"1,\\\n#error <b>|?\?/\x1b";
  profile.host["name"] = "*/ \\";
  metric_in(profile, "l2.read_gb_s").reason = "@x\n#error y\\";
  profile.metrics.push_back({"a;b.c\n", Status::ok, 1, "x"});
  return with_status(profile, "fp64.tflop_s", Status::lower_bound);
}

// Round numbers, and a peer.
Profile known_profile() {
  Profile profile = healthy_h200();
  for (const auto& [key, value] : NumbersByName{{"l1.latency_cycles", 30},
                                                {"l2.near_latency_cycles", 280},
                                                {"dram.latency_cycles", 660},
                                                {"dram.read_gb_s", 4000},
                                                {"instruction.exp2.op_per_cycle", 16.01},
                                                {"fp32.flop_per_cycle", 254},
                                                {"tensor.fp16.tflop_s", 1081.344},
                                                {"tensor.fp16.flop_per_cycle", 4096},
                                                {"sm.clock_mhz", 1978},
                                                {"l2.read_gb_s", 9000}}) {
    profile = with_value(profile, key, value);
  }
  return profile;
}

constexpr const char* kAccelSimBase = R"(# theirs
-gpgpu_l1_latency 39
-gpgpu_l2_rop_latency X
-dram_latency 254  # a remark
-ptx_opcode_initiation_sfu 1
-ptx_opcode_initiation_fp 9,9,9,9,9,7
-gpgpu_clock_domains 1132:1100:1200:850
-gpgpu_n_mem 32
-gpgpu_memory_partition_indexing 2
-gpgpu_n_sub_partition_per_mchannel 2
-gpgpu_dram_buswidth 16
-gpgpu_dram_return_queue_size 192
-dram_data_command_freq_ratio 2
-gpgpu_cache:dl2 S:32:128:24,L:B:m:L:P,A:192:4
-gpgpu_shmem_option 0,8,96
-gpgpu_dram_timing_opt "nbk=16:CCD=1:
    CL=12"
)";

constexpr const char* kCompassBase = R"({"name":"x","device_count":4,
  "interconnect":{"link":{"bandwidth_per_direction_byte":25e9,"bandwidth_both_directions_byte":50e9,"latency_second":1e-5},"link_count_per_device":10},
  "device":{"compute_chiplet_count":1,"compute_chiplet":{"core":{
    "systolic_array":{"array_width":16,"array_height":16,"data_type":"fp16"},"vector_unit":{"vector_width":32,"data_type":"fp16"}}},
    "io":{"memory_channel_active_count":5,"pin_count_per_channel":1000}}})";

}  // namespace

TEST_CASE("the C++ header compiles whatever the names hold, and has no constant for a null") {
  const Shell shell;
  write_atomically(
      shell.folder() / "gpu.hpp",
      export_profile(with_hostile_text(), "cpp", {.given = {{"namespace", "my::gpu"}}}).text);
  const auto compiles = [&](const std::string& condition) {
    write_atomically(
        shell.folder() / "use.cpp",
        "#include \"gpu.hpp\"\nusing namespace my::gpu;\nstatic_assert(" + condition + ");\n");
    return shell("c++ -std=c++17 -trigraphs -Wall -Wextra -Werror -fsyntax-only use.cpp").code == 0;
  };
  CHECK(
      compiles("shared_banks % 32 == 0 && dram_read_gb_s > 4000 && device_sm_count == 132 && "
               "fp64_tflop_s_at_least > 30 && "
               "compute_capability == 90 && compute_capability_major == 9 && "
               "device_name[2] == '\"' && sizeof device_name == 23"));
  CHECK_FALSE(compiles("l2_read_gb_s >= 0"));
  CHECK_FALSE(compiles("fp64_tflop_s >= 0"));
  CHECK_THROWS_WITH(export_profile({}, "cpp", {.given = {{"namespace", "a{b"}}}),
                    has_text("no namespace"));
}

TEST_CASE("CSV and Markdown keep names as text, and say where each figure is from") {
  const Shell shell;
  write_atomically(shell.folder() / "p.csv", export_profile(with_hostile_text(), "csv", {}).text);
  CHECK(
      shell.must(
          R"sh(python3 -c "import csv; r = {x['key']: x for x in csv.DictReader(open('p.csv', newline=''))}
for k in 'l2.read_gb_s', 'shared.banks', 'dram.pin_rate_gb_s': print(r[k]['gpu'][:3], r[k]['value'][:2], r[k]['source'], r[k]['reason'][:2])")sh") ==
      "'=A   '@\n'=A 32 measured \n'=A 48 driver \n");
  const std::string page = export_profile(with_hostile_text(), "markdown", {}).text;
  CHECK_THAT(page, has_text(R"(\<b\>\|)") && !has_text("\n#error") &&
                       has_text("| `shared.banks` | 32 | measured |"));
}

TEST_CASE("the Prometheus file has base units, and passes promtool") {
  const Shell shell;
  write_atomically(shell.folder() / "p.json",
                   to_text(with_value(with_hostile_text(), "dram.read_gb_s", 4000)));
  const std::string text = shell.must("warpgauge export - --to prometheus <p.json");
  CHECK_THAT(text, has_text("source=\"measured\"} 4000000000000\n") &&
                       has_text("bound=\"lower\"") && !has_text("l2_read_bytes_per_second"));
  if (shell("command -v promtool || [[ -n $WARPGAUGE_NO_SKIPS ]]").code != 0) {
    WARN("promtool is not installed");
    return;
  }
  write_atomically(shell.folder() / "a.prom", text);
  CHECK(shell.must("promtool check metrics <a.prom 2>&1").empty());
  shell.must(
      R"(SCRIPT='{"gpus":2}' warpgauge-scripted run; warpgauge export runs/*/*/gpu1 --to prometheus | promtool check metrics)");
  shell.must("set -o pipefail; warpgauge export runs --to prometheus | promtool check metrics");
}

TEST_CASE("Accel-Sim's options get differences of latencies, and keep what is not measured") {
  const std::string text = export_profile(known_profile(), "accel-sim", {kAccelSimBase}).text;
  for (const char* line :
       {"# warpgauge: measured (l1.latency_cycles)\n-gpgpu_l1_latency 30\n",
        "-gpgpu_l2_rop_latency 250\n", "-dram_latency 380\n", "-ptx_opcode_initiation_sfu 8\n",
        "-ptx_opcode_initiation_fp 1,1,1,1,", ",7\n", ":5108:2992:3201\n",
        "driver (device.memory_bus_bits)\n-gpgpu_n_mem 47\n", "S:32:128:163,L:B:m:L:P,A:534:4\n",
        "-gpgpu_shmem_option 0,8,96,228\n",
        "-gpgpu_dram_timing_opt \"nbk=16:CCD=1:\n    CL=12\"\n"}) {
    CHECK_THAT(text, has_text(line));
  }
  CHECK_THAT(text, !has_text("gpgpu_smem_latency"));
  CHECK(export_profile(known_profile(), "accel-sim", {text}).text == text);
}

TEST_CASE("Accel-Sim gets an address hash that it can run, a fast L2, and queues for the latency") {
  const auto exported = [](ExportOptions options) {
    options.base = kAccelSimBase;
    return export_profile(known_profile(), "accel-sim", options);
  };
  const Exported own = exported({});
  CHECK_THAT(own.text, has_text("-gpgpu_memory_partition_indexing 0\n"));
  CHECK_THAT(joined(own.notes, "\n"), !has_text("warning"));
  // 3201 sectors per us in each channel, for 660 cycles at 1978 MHz.
  CHECK_THAT(own.text, has_text("-gpgpu_dram_return_queue_size 1068\n"));
  // Fewer channels keep the hash, and run faster for the same bandwidths.
  CHECK_THAT(exported({.given = {{"gpgpu_n_mem", "32"}}}).text,
             has_text("-gpgpu_memory_partition_indexing 2\n") && has_text(":7502:4395:4701"));
  CHECK_THAT(joined(exported({.given = {{"gpgpu_clock_domains", "1:1100:1200:3201"}}}).notes, "\n"),
             has_text("L2 peaks at 3309 GB/s in this file, below DRAM's 4814"));
}

TEST_CASE("no control character or noncharacter reaches XML, CSV or Prometheus") {
  const Shell shell;
  const std::string odd = "a\x01\x1b\r\x7f\xc2\x85\xef\xbf\xbf\xef\xbf\xbez";
  Profile profile = with_status(healthy_h200(), "dram.read_gb_s", Status::failed);
  profile.device["name"] = profile.device["uuid"] = profile.host["name"] = odd;
  metric_in(profile, "dram.read_gb_s").reason = odd;
  write_atomically(shell.folder() / "p.json", to_text(profile));
  const std::string command =
      GENERATE("check p.json --junit", "report p.json h100-sxm --plot latency -o -",
               "report p.json -o -", "export p.json --to csv", "export p.json --to prometheus");
  CAPTURE(command);
  const std::string text = shell("warpgauge " + command).out;
  CHECK_THAT(text, has_text("x01"));
  CHECK_FALSE(contains_any(
      text, {"\x01", "\x1b", "\r", "\x7f", "\xc2\x85", "\xef\xbf\xbf", "\xef\xbf\xbe"}));
}

TEST_CASE("field fault 26: no placeholder is left in an Accel-Sim file") {
  const Profile lacking = with_status(known_profile(), "l2.near_latency_cycles", Status::skipped);
  CHECK_THROWS_WITH(export_profile(lacking, "accel-sim", {kAccelSimBase}),
                    has_text("--set OPTION=VALUE for: gpgpu_l2_rop_latency"));
  CHECK_THAT(
      export_profile(lacking, "accel-sim", {kAccelSimBase, {{"gpgpu_l2_rop_latency", "99"}}}).text,
      has_text("given by --set\n-gpgpu_l2_rop_latency 99\n-dram_latency 254  # a remark\n"));
  CHECK_THROWS_WITH(export_profile(lacking, "accel-sim", {kAccelSimBase, {{"nope", "1"}}}),
                    has_text("no such option"));
  CHECK_THROWS_WITH(export_profile(lacking, "accel-sim", {"{}"}), has_text("no option"));
}

TEST_CASE("llm-analysis asks for what the profile lacks, and gets no other key") {
  CHECK_THROWS_WITH(
      export_profile(known_profile(), "llm-analysis", {}),
      has_text("intra_node_bandwidth_in_GB_per_sec (the profile lacks peer.read_gb_s)"));
  const ExportOptions options{
      R"({"intra_node_min_message_latency":8e-6,"hbm_bandwidth_in_GB_per_sec":1})",
      {{"intra_node_bandwidth_in_GB_per_sec", "370"}}};
  const Exported exported = export_profile(known_profile(), "llm-analysis", options);
  const Json json = parse_json(exported.text);
  CHECK(json.size() == 7);
  CHECK(json["hbm_bandwidth_in_GB_per_sec"] == 4000);
  CHECK(json["intra_node_bandwidth_in_GB_per_sec"] == 370);
  CHECK(json["mem_per_GPU_in_GB"].get<double>() == near(140));
  CHECK_THAT(joined(exported.notes, "\n"), has_text("latency: inherited") &&
                                               has_text("GB: driver") &&
                                               has_text("peak_i4_TFLOPS: left out"));
  CHECK_THROWS_WITH(
      export_profile(with_status(known_profile(), "tensor.fp16.tflop_s", Status::lower_bound),
                     "llm-analysis", options),
      has_text("peak_fp16_TFLOPS"));
  CHECK_THROWS_WITH(
      export_profile(known_profile(), "llm-analysis", {{}, {{"peak_fp16_TFLOPS", "fast"}}}),
      has_text("not a positive number"));
}

TEST_CASE("a consumer gets all that a GPU can send, on a mesh as behind a switch") {
  auto [node, egress] = GENERATE(table<PlantedNode, double>(
      {{switched_node(8), 371}, {switched_node(4), 371}, {mesh_node(), 390}}));
  node.has_topology = GENERATE(true, false);
  const auto intra_node = [](const Profile& profile) {
    const ExportOptions options{.given = {{"intra_node_min_message_latency", "8e-6"}}};
    return parse_json(export_profile(profile, "llm-analysis", options).text)
        .at("intra_node_bandwidth_in_GB_per_sec")
        .get<double>();
  };
  CHECK(intra_node(node.profile(0)) == near(egress));
  CHECK(intra_node(with_value(node.profile(0), "peer.kernel_one_to_all_gb_s", 360)) ==
        near(egress == 390 ? 360 : egress));

  // LLMCompass adds 16 bytes to every 256, and must then arrive at what was measured.
  Json base = parse_json(kCompassBase);
  base["interconnect"]["link"].update({{"header_size_byte", 16}, {"max_payload_size_byte", 256}});
  const Json links = parse_json(
      export_profile(node.profile(0), "llmcompass", {compact(base)}).text)["interconnect"];
  CHECK(links["link_count_per_device"] == 18);
  CHECK(links["link"]["bandwidth_per_direction_byte"].get<double>() * 18 * 256 / 272 ==
        near(egress * 1e9));
  CHECK(links["link"]["bandwidth_both_directions_byte"].get<double>() * 18 * 256 / 272 ==
        near(2 * egress * 1e9));
}

TEST_CASE("LLMCompass's factors multiply out to the measured rates") {
  const Json json = parse_json(export_profile(with_value(known_profile(), "peer.read_gb_s", 360),
                                              "llmcompass", {kCompassBase})
                                   .text);
  const Json& device = json["device"];
  CHECK(device["frequency_Hz"].get<double>() == near(2e9, 1e-5));
  CHECK(device["compute_chiplet"]["core_count"] == 132);
  CHECK(device["compute_chiplet"]["core"]["systolic_array"]["mac_per_cycle"] == 2);
  CHECK(device["io"]["global_buffer_bandwidth_per_cycle_byte"] == 4500);
  CHECK(device["io"]["bandwidth_per_pin_bit"] == 6.4e9);
  CHECK(json["interconnect"]["link"]["bandwidth_per_direction_byte"] == 36e9);
  CHECK(json["_warpgauge"]["interconnect.link.latency_second"] == "inherited");
  CHECK(json["_warpgauge"]["device.io.global_buffer_MB"] == "driver (device.l2_bytes)");
  CHECK_THROWS_WITH(export_profile({}, "llmcompass", {kCompassBase}),
                    has_text("device.frequency_Hz"));
}

TEST_CASE("samples gives a row for each reading that the fit would use") {
  const Shell shell;
  shell(
      R"(SCRIPT='{"crash":"latency.register"}' warpgauge-scripted run --only latency.register,latency.sector)");
  const std::string table = shell.must("warpgauge samples runs");
  CHECK(table.starts_with(
      "probe,unit,case,sample,value,sm_mhz,stride_bytes\nlatency.sector,cycles,0,0,"));
  CHECK_THAT(table, !has_text("latency.register"));
  CHECK(std::ranges::count(shell.must("warpgauge samples runs --json"), '\n') ==
        std::ranges::count(table, '\n') - 1);
}

TEST_CASE("no output replaces its input, or a run's files") {
  const Shell shell;
  shell.must(
      "warpgauge-scripted run --only latency.shared; cp runs/*/*/gpu0/* .; cp profile.json p; echo "
      "'-dram_latency 1' >base; echo {} >policy; ln -s samples.jsonl link; md5sum * >.sums || "
      "true");
  for (const char* command :
       {"export p --to csv -o p", "report p -o profile.json", "samples runs -o samples.jsonl",
        "export h100-sxm --to accel-sim --base base -o base", "report p --policy policy -o policy",
        "export - --to csv -o p <p", "export p --to csv -o link",
        "export p --to csv -o /dev/stdout >>p"}) {
    CHECK_THAT(shell(std::string("warpgauge ") + command).err, has_text("would overwrite"));
  }
  shell.must("md5sum --check .sums");
}

TEST_CASE("an output to a descriptor goes after what its log holds") {
  const Shell shell;
  const std::string output =
      GENERATE("/dev/stdout >>log", "/dev/stderr 2>>log", "/dev/fd/5 5>>log", "link 5>>log");
  shell.must("ln -s /dev/fd/5 link; echo before >log; warpgauge export h100-sxm --to csv -o " +
             output);
  CHECK(shell.must("cat log") == "before\n" + shell.must("warpgauge export h100-sxm --to csv"));
}

TEST_CASE("verify's times survive a closed output, or a file that cannot be written") {
  const Shell shell;
  const std::string verify = "warpgauge verify h100-sxm --measured h100-sxm -o ";
  CHECK(shell(verify + "times.json >&-").code == 2);
  CHECK(parse_json(shell.must("cat times.json"))["kernels"].size() == 71);
  const ShellResult unwritten = shell(verify + "missing/times.json");
  CHECK(unwritten.code == 2);
  CHECK_THAT(unwritten.out, has_text("Median error"));
}

TEST_CASE("a file that an output replaces keeps its mode") {
  const std::string mode = GENERATE("600", "664");
  CHECK(Shell().must(
            "umask 022; touch out; chmod " + mode +
            " out; warpgauge export h100-sxm --to csv -o out; test -s out && stat -c %a out") ==
        mode + '\n');
}

}  // namespace warpgauge
