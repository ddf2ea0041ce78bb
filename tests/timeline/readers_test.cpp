#include <random>

#include "base/csv.hpp"
#include "base/units.hpp"
#include "support/planted_trace.hpp"
#include "support/shell.hpp"

namespace warpgauge {
namespace {

Timeline timeline_of(const std::string& text) {
  return explained<Timeline>(text, bundled_profile("h100"));
}

std::string report_text(const std::string& name) {
  return read_text(trace_path("h100/reports" + name));
}

}  // namespace

TEST_CASE("every form of one capture gives the launches and times of nsys stats") {
  std::map<std::string, Total> counted;
  const std::string summary = report_text("-cuda_gpu_kern_sum.csv");
  for (const std::string_view line : split(summary, '\n')) {
    const Cells cells = csv_cells(line, ',');
    if (cells.size() == 9 && cells[8] != "Name")
      counted[cells[8]] = {std::stod(cells[2]), std::stod(cells[1]) / 1000};
  }
  REQUIRE(counted.size() == 5);
  for (const char* form : {".sqlite", ".txt", "-cuda_gpu_trace.csv", "-cuda_gpu_kern_sum.csv"}) {
    CAPTURE(form);
    const Timeline timeline = traced(std::string("h100/reports") + form);
    CHECK(timeline.warnings.empty());
    const Json kernels = json_of(timeline)["kernels"];
    REQUIRE(kernels.size() == counted.size());
    for (const Json& kernel : kernels) {
      CHECK(kernel["launches"] == counted.at(kernel["name"]).count);
      CHECK(kernel["time_us"] == counted.at(kernel["name"]).us);
    }
  }
}

TEST_CASE("reports appended to each other complete each other, and count nothing twice") {
  const Timeline whole = traced("h100/reports.sqlite");
  const Timeline appended =
      timeline_of(report_text("-cuda_gpu_kern_sum.csv") + report_text("-cuda_api_trace.csv") +
                  report_text("-cuda_gpu_trace.csv"));
  CHECK(span_of(appended) == near(span_of(whole), 1e-9));
  CHECK(*appended.kernel_us == near(*whole.kernel_us, 1e-9));
  CHECK(*span_after(appended, "pinned") == near(*span_after(whole, "pinned"), 0.01));
  // A report does not say how graphs would be traced, so it gives both prices.
  CHECK_THAT(render_timeline(appended, "", 10),
             has_text(format_microseconds(*span_after(whole, "graph")) +
                      " where their nodes are not traced"));
  CHECK(*appended.copies.at(0).bytes == near(*whole.copies.at(0).bytes, 0.001));
}

TEST_CASE("a summary gives no span, no bottleneck, and no time for what it does not list") {
  const Json kernels_alone = json_of(traced("h100/reports-cuda_gpu_kern_sum.csv"));
  for (const char* key : {"span_us", "idle_us", "copy_us", "bottleneck"})
    CHECK(kernels_alone["timeline"][key].is_null());
  CHECK(kernels_alone["remedies"].empty());
  const Timeline all = traced("h100/reports.txt");
  CHECK(*all.copy_us == near(*traced("h100/reports.sqlite").copy_us, 1e-6));
  CHECK(all.copies.at(0).allowed_us < all.copies.at(0).total.us);
  CHECK_THROWS_WITH(timeline_of(report_text("-cuda_api_trace.csv")),
                    has_text("no times of kernels or copies"));
}

TEST_CASE(
    "summaries of other versions, units and layouts are read, and the host's are passed over") {
  const std::string text = GENERATE(
      "Time (%),Total Time (ms),Instances,Avg (ms),Min (ms),Max "
      "(ms),Name\n100,1.234,4,1,1,1,\"k(int, int)\"\n",
      "Time (%);Total Time (us);Instances;Avg (us);Min (us);Max "
      "(us);Name\n100,0;1234,0;4;1;1;1;k(int, int)\n",
      "Time (%),Total Time (ns),Instances,Avg (ns),Min (ns),Max "
      "(ns),Style,Range\n100,99,1,1,1,1,PushPop,step\n"
      "Time (%),Total Time (ns),Instances,Avg (ns),Min (ns),Max (ns),Category,Operation\n"
      "9,777,4,1,1,1,CUDA_API,cudaLaunchKernel\n91,1234000,4,1,1,1,CUDA_KERNEL,\"k(int, int)\"\n",
      "Time(%)  Time (ns)  Calls  Min (ns)  Max (ns)  Name\n-------  ---------  -----  --------  "
      "--------  ----\n"
      "  100.0        777      4         1         1  cudaMalloc\n\n"
      " Time(%)  Total Time (ns)  Instances  Minimum  Maximum     GridXYZ     Name\n"
      " -------  ---------------  ---------  -------  -------  -------------  -----------\n"
      "   100.0        1,234,000          4        1        1     4    4   1  k(int, int)\n",
      "+----------+-----------------+-----------+-----+-----+-------------+\n"
      "| Time (%) | Total Time (ns) | Instances | Min | Max |    Name     |\n"
      "+----------+-----------------+-----------+-----+-----+-------------+\n"
      "|    100.0 |       1,234,000 |         4 |   1 |   1 | k(int, int) |\n",
      "==7== Profiling "
      "result:\n\"Type\",\"Time(%)\",\"Time\",\"Calls\",\"Avg\",\"Min\",\"Max\",\"Name\"\n,%,s,,ms,"
      "us,ms,\n"
      "\"GPU activities\",100.0,0.001234,4,0.3,300,0.3,\"k(int, int)\"\n\"API "
      "calls\",100.0,9,1,1,1,1,\"cudaMalloc\"\n"
      "==7== NVTX "
      "result:\n\"Type\",\"Time(%)\",\"Time\",\"Calls\",\"Avg\",\"Min\",\"Max\",\"Name\"\n,%,s,,ms,"
      "us,ms,\n"
      "\"GPU activities\",100.0,0.001234,4,0.3,300,0.3,\"k(int, int)\"\n",
      "==7== Profiling "
      "result:\n\"Time(%)\",\"Time\",\"Calls\",\"Avg\",\"Min\",\"Max\",\"Name\"\n%,us,,us,us,us,\n"
      "100.0,1234.000000,4,1,1,1,\"k(int, int)\"\n\n==7== API calls:\n"
      "\"Time(%)\",\"Time\",\"Calls\",\"Avg\",\"Min\",\"Max\",\"Name\"\n%,ms,,ms,ms,ms,\n100.0,9,1,"
      "1,1,1,\"cudaMalloc\"\n");
  CAPTURE(text);
  const Timeline timeline = timeline_of(text);
  CHECK(timeline.warnings.empty());
  REQUIRE(timeline.kernels.size() == 1);
  CHECK(timeline.kernels[0].name == "k(int, int)");
  CHECK(timeline.kernels[0].launches == 4);
  CHECK(*timeline.kernels[0].time_us == near(1234, 1e-9));
}

TEST_CASE("traces of nvprof, an old nsys and an old PyTorch give the same timeline") {
  const std::string text = GENERATE(
      "==7== Profiling result:\n"
      R"("Start","Duration","Grid X","Grid Y","Grid Z","Size","SrcMemType","DstMemType","Device","Stream","Name")"
      "\nms,us,,,,MB,,,,,\n"
      R"x(100.000000,300.000000,,,,1.000000,"Pageable","Device","Tesla V100 (0)","7","[CUDA memcpy HtoD]")x"
      "\n"
      R"x(100.350000,20.000000,,,,,,,,,"cudaLaunchKernel (k [5])")x"
      "\n"
      R"x(100.400000,50.000000,8,1,1,,,,"Tesla V100 (0)","7","k")x",
      "NOTICE: x\nStart (ns),Duration (ns),CorrId,GrdX,GrdY,GrdZ,Bytes (MB),Throughput "
      "(MBps),SrcMemKd,DstMemKd,Device,Ctx,Strm,Name\n"
      "100000000,300000,1,None,None,None,1.049,3495,Pageable,Device,Tesla V100 (0),1,7,[CUDA "
      "memcpy HtoD]\n"
      "100400000,50000,2,8,1,1,None,None,None,None,Tesla V100 (0),1,7,k\n",
      R"x([{"ph":"X","cat":"Kernel","name":"k","pid":0,"tid":"stream 7","ts":1623142623636826,"dur":50,"args":{"grid":[8,1,1]}},
          {"ph":"X","cat":"Memcpy","name":"Memcpy HtoD (Pageable -> Device)","pid":0,"tid":"stream 7",
           "ts":"1623142623636426","dur":300,"args":{"bytes":1048576,"more":{"bytes":1,"name":[{}]}}},])x");
  CAPTURE(text);
  const Timeline timeline = timeline_of(text);
  CHECK(span_of(timeline) == near(450, 1e-9));
  CHECK(*timeline.kernel_us == near(50, 1e-9));
  CHECK(timeline.kernels.size() == 1);
  CHECK(timeline.streams.size() == 1);
  CHECK(timeline.bottleneck() == "copies");
  CHECK(timeline.copies.at(0).what == "host to device, pageable");
  CHECK(*timeline.copies.at(0).bytes == near(kMiB, 0.001));
  CHECK(timeline.same_gpu == !contains(text, "V100"));
  CHECK(timeline.copies.at(0).allowed_us.has_value() == timeline.same_gpu);
}

TEST_CASE("times since 1970 keep their nanoseconds") {
  const Timeline timeline = timeline_of(
      R"({"traceEvents":[{"ph":"X","cat":"kernel","name":"k","ts":1712195498123456.001,"dur":1},
                         {"ph":"X","cat":"kernel","name":"k","ts":1712195498123458.124,"dur":1}]})");
  CHECK(span_of(timeline) == near(3.123, 1e-9));
}

TEST_CASE("a trace that another tool has saved again gives the same result") {
  const Shell shell;
  shell.must("zcat '" + trace_path("h100/resnet50.json") + "' >a.json");
  shell.must(
      R"sh(python3 -c "import json; json.dump(json.load(open('a.json'), parse_int=float), open('b.json', 'w'))")sh");
  CHECK(shell.must("warpgauge explain h100-sxm b.json --json") ==
        shell.must("warpgauge explain h100-sxm a.json --json"));

  write_atomically(
      shell.folder() / "moved.csv",
      "Total Time (ns),Time (%),Instances,Min (ns),Max (ns),Name\n9000,100.0,3,1,5,k\n");
  const Json moved = parse_json(shell.must("warpgauge explain h100-sxm moved.csv --json"));
  CHECK(moved["kernels"][0]["time_us"] == 9);
}

TEST_CASE("a trace that is damaged, or of no GPU work, is refused or warned of with its cause") {
  const std::string trace = read_text(trace_path("h100/vit.json"));
  CHECK_THROWS_WITH(timeline_of(trace.substr(0, trace.size() / 2)), has_text("cut short"));
  CHECK_THROWS_WITH(timeline_of(R"({"traceEvents":[{"ph":"X","cat":"cpu_op","ts":1,"dur":1}]})"),
                    has_text("no kernel and no copy"));
  CHECK_THROWS_WITH(timeline_of(R"({"traceEvents":)" + std::string(100'000, '[')),
                    has_text("nested"));
  CHECK_THROWS_WITH(timeline_of("\"Start\",\"Duration\",\"Stream\",\"Name\"\n1,2,7,k\n"),
                    has_text("no unit of time"));
  CHECK_THAT(
      timeline_of(
          "Start (ns),Duration (ns),Strm,Name\n100000,20000,7,kernel\n200000000,2000000000,7\n")
          .warnings.at(0),
      has_text("line 3"));

  const Shell shell;
  const auto changed = [&](const std::string& sql) {
    shell.must(fmt::format(
        R"sh(zcat {} > t.db && python3 -c "import sqlite3; sqlite3.connect('t.db').executescript('{}')")sh",
        trace_path("h100/reports.sqlite"), sql));
    return shell("warpgauge explain h100-sxm t.db");
  };
  CHECK(changed("DROP TABLE CUPTI_ACTIVITY_KIND_RUNTIME; DROP TABLE CUPTI_ACTIVITY_KIND_MEMCPY; "
                "DROP TABLE TARGET_INFO_GPU")
            .code == 0);
  CHECK_THAT(changed("UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET end = 0 WHERE rowid < 4").err,
             has_text("impossible times are left out: 3"));
  CHECK_THAT(changed("DROP TABLE StringIds").err, has_text("no export of Nsight Systems"));
  CHECK_THAT(shell("head -c 50000 t.db > cut.db && warpgauge explain h100-sxm cut.db").err,
             has_text("SQLite cannot read it"));
  CHECK(
      shell("zcat " + trace_path("h100/reports.sqlite") + " | warpgauge explain h100-sxm -").code ==
      0);
}

TEST_CASE("a trace with any bytes changed is explained or refused") {
  PlantedTrace planted;
  for (int step = 0; step < 10; ++step) {
    const double at = 1000.0 * step;
    planted.call("step", at, 900, "user_annotation");
    planted.copy({"HtoD (Pageable -> Device)", 1e6, at, at + 10, 300, at + 320});
    planted.call("aten::mm", at + 390, 50, "cpu_op",
                 R"("Input Dims":[[64,32],[32,16]],"Input type":["float","float"])");
    planted.kernel("gemm", at + 400, at + 406, 20);
    planted.kernel("add", at + 450, at + 456, 2);
    planted.call("cudaStreamSynchronize", at + 460, 5);
  }
  std::mt19937_64 random(5);  // NOLINT(bugprone-random-generator-seed)
  int explained_count = 0;
  for (const std::string& whole :
       {planted.text(), report_text("-cuda_gpu_trace.csv").substr(0, 6000), report_text(".txt")}) {
    for (int round = 0; round < 40; ++round) {
      std::string text = whole;
      for (int changes = 0; changes < 4;) {
        char& letter = text[random() % text.size()];
        if (std::isdigit(static_cast<unsigned char>(letter)) == 0 && round % 2 == 0) continue;
        letter = std::string_view("0999e-.\x1b\xff")[random() % (round % 2 == 0 ? 5 : 9)];
        ++changes;
      }
      try {
        const auto timeline =
            explained<Timeline>(text, bundled_profile("h100"), &bundled_profile("h200"));
        CHECK_FALSE(contains_any(render_timeline(timeline, "H200", 10), {"\x1b", "nan", "inf "}));
        CHECK_NOTHROW(parse_json(pretty(json_of(timeline, "H200"))));
        ++explained_count;
      } catch (const InputError& error) {
        CHECK(std::string_view(error.what()).size() > 10);
      }
    }
  }
  CHECK(explained_count > 60);
}

}  // namespace warpgauge
