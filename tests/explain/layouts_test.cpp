// Nsight Compute's output in the layouts and at the thinness in which people have it.
#include <fmt/format.h>

#include "support/explained.hpp"
#include "support/shell.hpp"

namespace warpgauge {
namespace {

Explanation explained_case(const std::string& name) {
  return explained(read_text(WARPGAUGE_SOURCE "/tests/explain/cases/" + name),
                   bundled_profile("h100"));
}

// A details page of one launch. Each row is "label,unit,value".
std::string details_page(const std::vector<std::string>& rows, const std::string& kernel = "k") {
  std::string page =
      "ID,Process ID,Kernel Name,Metric Name,Metric Unit,Metric Value,Rule Description\n";
  for (const std::string& row : rows) page += fmt::format("0,7,{},{}\n", kernel, row);
  return page;
}

constexpr const char* kConflictsAsText = R"(==PROF== Disconnected from process 9
[9] turn@127.0.0.1
  void turn<32, 8>(float *, int), 2021-Mar-02 10:36:31, Context 1, Stream 7
    Section: GPU Speed Of Light
    ----------------------- ------------- ------------
    Elapsed Cycles                  cycle    1,491,586
    Memory [%]                          %        90.23
    SOL DRAM                            %        21.92
    Duration                      msecond         1.42
    SOL L1/TEX Cache                    %        90.48
    SOL L2 Cache                        %        26.61
    SM Active Cycles                cycle 1,487,113.75
    SM [%]                              %        22.60
    Warp Cycles Per Issued Instruction cycle    158.54
    Avg. Active Threads Per Warp                    32
    ----------------------- ------------- ------------
    WRN   On average, each warp of this kernel spends 83.8 cycles being stalled waiting for the
          MIO instruction queue to be not full. Duration us 5
    ----- ----------------------------------------------------------------------------------
    OPT   This kernel has uncoalesced shared accesses resulting in a total of 65011712 excessive
          wavefronts (94% of the total 69206016 wavefronts).

  other(int) (4, 2, 1)x(32, 2, 1), Context 1, Stream 7, Device 0, CC 9.0
    gpu__time_duration.sum usecond 2.50
    dram__bytes.sum                 (!) n/a
)";

}  // namespace

TEST_CASE("plain text and the GUI's export are read") {
  for (const char* name : {"text.txt", "gui.csv"}) {
    CAPTURE(name);
    const Explanation explanation = explained_case(name);
    CHECK(explanation.same_gpu);
    const KernelReport kernel = kernel_named(explanation, "blend_rows");
    CHECK(kernel.time_us == 512);
    CHECK(kernel.diagnosis.bottleneck == "memory");
    CHECK(kernel.symptoms.share("dram") >= 0.88);
  }
  const Explanation text = explained(kConflictsAsText);
  const KernelReport turn = kernel_named(text, "turn");
  CHECK(turn.name == "void turn<32, 8>(float *, int)");
  CHECK(*turn.time_us == near(1420, 1e-9));
  CHECK(*turn.symptoms.conflict_degree == near(16.5, 0.01));
  CHECK(turn.symptoms.stalls.at("mio_throttle") == near(83.8 / 158.54, 1e-6));
  CHECK(turn.symptoms.lane_use == 1);
  CHECK(kernel_named(text, "other").name == "other(int)");
  CHECK(kernel_named(text, "other").symptoms.blocks == 8);
  CHECK_FALSE(kernel_named(text, "other").symptoms.dram_gb_s);

  for (const char* several :
       {"ID,0,1\nFunction Name,a,b\ngpu__time_duration.sum [ms],1.50,2.00 {4}\n",
        "ID,0,1,,\nFunction Name,a,b,,\ngpu__time_duration.sum [ms],1.50,2.00,,\n",
        "ID,0\nFunction Name,a\nDuration [us],1500\nID,1\nFunction Name,b\nDuration [ms],2\n",
        "ID;Function Name;gpu__time_duration.sum [msecond]\n0;a;1,50\n1;b;2,00\n"}) {
    CAPTURE(several);
    const Explanation explanation = explained(several);
    CHECK(kernel_named(explanation, "a").time_us == 1500);
    CHECK(kernel_named(explanation, "b").time_us == 2000);
  }
}

TEST_CASE("a few metrics give what they can, and nothing from what they lack") {
  const Explanation bytes = explained_case("bytes-only.csv");
  CHECK(kernel_named(bytes, "stream_weights").diagnosis.bottleneck == "memory");
  CHECK(kernel_named(bytes, "stream_weights").symptoms.share("dram") == near(920.0 / 1024, 1e-6));
  CHECK_FALSE(kernel_named(bytes, "bump_counter").allowed_us);
  CHECK_FALSE(kernel_named(bytes, "bump_counter").floor_us);

  const KernelReport loads = explained_case("load-bound.csv").kernels.at(0);
  CHECK_THAT(loads.diagnosis.why, has_text("may be that of loads"));
  CHECK_THAT(joined(loads.diagnosis.advice, ""), !has_text("tensor"));
  CHECK_FALSE(loads.floor_us);

  const Explanation old = explained_case("old-labels.csv");
  CHECK_FALSE(old.same_gpu);
  CHECK_THAT(old.kernels.at(0).diagnosis.why, has_text("DRAM is at 50%"));

  const Json untimed = json_of(explained_case("no-duration.csv"))["kernels"][0];
  CHECK(untimed["bottleneck"] == "memory");
  for (const char* time : {"time_us", "allowed_us", "floor_us", "to_win_us"})
    CHECK(untimed[time].is_null());

  const KernelReport no_dram =
      explained(
          details_page({"Duration,ms,1", "Compute (SM) Throughput,%,9", "Memory Throughput,%,20",
                        "l1tex__throughput.avg.pct_of_peak_sustained_elapsed,%,12",
                        "L2 Cache Throughput,%,20"}))
          .kernels.at(0);
  CHECK(no_dram.diagnosis.bottleneck.empty());
  CHECK_THAT(no_dram.diagnosis.why, has_text("no counters of DRAM"));

  CHECK_FALSE(explained(details_page({"Duration,,1.5"})).kernels.at(0).time_us);
}

TEST_CASE("a version with no rule for bank conflicts is not taken to show atomics") {
  const char* rule =
      ",,,uncoalesced shared accesses resulting in a total of 3100 excessive wavefronts (97% of "
      "the total 3200 wavefronts)";
  std::vector<std::string> rows{"Duration,ms,1",
                                "Compute (SM) Throughput,%,20",
                                "DRAM Throughput,%,10",
                                "L2 Cache Throughput,%,10",
                                "l1tex__throughput.avg.pct_of_peak_sustained_elapsed,%,95",
                                "Warp Cycles Per Issued Instruction,cycle,150",
                                rule};
  const Diagnosis old = explained(details_page(rows)).kernels.at(0).diagnosis;
  CHECK(old.bottleneck == "memory");
  CHECK_THAT(old.advice.at(0), has_text("Pad or swizzle"));
  rows.emplace_back("Maximum Buffer Size,Mbyte,8");
  CHECK(explained(details_page(rows)).kernels.at(0).diagnosis.bottleneck == "synchronization");
}

TEST_CASE("appended captures add up, whatever their layouts and ids") {
  const std::string page = details_page({"Duration,us,100", "DRAM Throughput,%,90"});
  const std::string text = "  k (1, 1, 1)x(1, 1, 1), Context 1, Stream 7\n    Duration ms 0.10\n";
  const std::string no_header = page.substr(page.find('\n') + 1);
  const KernelReport kernel = explained(page + no_header + text + page + text).kernels.at(0);
  CHECK(kernel.launches == 5);
  CHECK(*kernel.time_us == near(500, 1e-9));

  const Explanation mixed = explained(
      captured("sgemm-naive") + read_text(WARPGAUGE_SOURCE "/tests/explain/cases/old-labels.csv"));
  CHECK_FALSE(mixed.same_gpu);
  CHECK(kernel_named(mixed, "sgemm").floor_us ==
        explained(captured("sgemm-naive")).kernels.at(0).floor_us);
}

TEST_CASE("a long capture is read in batches, and refused if its launches are torn apart") {
  const auto rows = [](const char* metric) {
    std::string text;
    for (int id = 0; id < 4500; ++id) text += fmt::format("{},7,k,{}\n", id, metric);
    return text;
  };
  CHECK(explained(details_page({}) + rows("Duration,us,2")).kernels.at(0).launches == 4500);
  CHECK_THROWS_WITH(
      explained(details_page({}) + rows("Duration,us,2") + rows("DRAM Throughput,%,5")),
      has_text("sort the table by ID"));
}

TEST_CASE("what explain does not read is refused as what it is, with the way to convert it") {
  CHECK_THROWS_WITH(explained_case("nvprof.csv"), has_text("nvprof's metrics"));
  CHECK_THROWS_WITH(explained_case("source-page.csv"), has_text("source page"));
  CHECK_THROWS_WITH(explained(std::string("NVR\0\2\0", 6)), has_text("ncu --import"));
  CHECK_THROWS_WITH(explained("NVIDIA Tegra Profiler Report 1."),
                    has_text("nsys export -t sqlite"));
  const Shell shell;
  CHECK_THAT(shell("warpgauge explain h100-sxm \"it's.nsys-rep\"").err,
             has_text(R"(nsys export -t sqlite -o trace.sqlite 'it'\''s.nsys-rep')"));
  const ShellResult huge = shell("truncate -s 5G huge && warpgauge explain h100-sxm huge");
  CHECK(huge.code == 2);
  CHECK_THAT(huge.err, has_text("limit of 4 GiB"));
}

TEST_CASE("a capture opens with its top kernels, and can be filtered and held against another") {
  const Shell shell;
  const std::string folder = WARPGAUGE_SOURCE "/tests/explain/captures/";
  const std::string kinds = "warpgauge explain h200-sxm " + folder + "kinds-raw.csv.gz ";
  const std::string top = shell.must(kinds + "--top 2");
  CHECK(top.starts_with("Kernels\n"));
  CHECK_THAT(top, has_text("and 20 more") && has_text("\n2. ") && !has_text("\n3. "));
  CHECK(parse_json(
            shell.must(kinds + "--kernel 'DIVERGENCE_*ch' --kernel launch_tiny --json"))["kernels"]
            .size() == 2);
  CHECK(shell(kinds + "--kernel nothing").code == 2);

  write_atomically(shell.folder() / "old.csv",
                   details_page({"Duration,us,300", "DRAM Throughput,%,90"}) +
                       details_page({"Duration,us,100", "DRAM Throughput,%,90"}, "gone"));
  write_atomically(shell.folder() / "new.csv",
                   details_page({"Duration,us,100", "DRAM Throughput,%,90"}));
  const std::string both = "warpgauge explain h200-sxm new.csv --before old.csv";
  CHECK_THAT(shell.must(both), has_text("400 us before and 100 us after: a speed-up of 4.00") &&
                                   has_text("3.00  k") && has_text("gone"));
  const Json json = parse_json(shell.must(both + " --json"));
  CHECK(json["kernels"][0]["before_us"] == 300);
  CHECK(json["before"]["kernels"].size() == 2);
}

}  // namespace warpgauge
