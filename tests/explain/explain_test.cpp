// The captures are of an H200, by Nsight Compute 2025.3; `capture` makes them.
#include <fmt/format.h>

#include <random>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "capture/capture.hpp"
#include "support/explained.hpp"
#include "support/planted.hpp"
#include "support/shell.hpp"

namespace warpgauge {
namespace {

struct Capture {
  std::vector<CapturedLaunch> launches;
  std::vector<std::string> warnings;
};

Capture parse_capture(std::string_view text) {
  Capture capture;
  CaptureReader reader([&](const auto& launches) {
    std::ranges::copy(launches, std::back_inserter(capture.launches));
  });
  for (const std::string_view line : split(text, '\n')) reader.add(line);
  capture.warnings = reader.finish();
  return capture;
}

bool has_its_namesake(const KernelReport& kernel) {
  return kernel.name.find("::" + kernel.diagnosis.bottleneck + '_') != std::string::npos;
}

// A raw page of one launch.
std::string raw_page(const std::string& names, const std::string& units,
                     const std::string& values) {
  return fmt::format(
      "\"ID\",\"Process ID\",\"Kernel Name\",{}\n\"\",\"\",\"\",{}\n\"0\",\"7\",\"k(int, "
      "\"\"x\"\")\",{}\n",
      names, units, values);
}

}  // namespace

TEST_CASE("each kernel written to have one bottleneck is found to have it, on either page") {
  for (const char* page : {"kinds-raw", "kinds-details"}) {
    const Explanation explanation = explained(captured(page));
    CHECK(explanation.warnings.empty());
    CHECK(explanation.kernels.size() == 22);
    for (const KernelReport& kernel : explanation.kernels) {
      CAPTURE(page, kernel.name, kernel.diagnosis.bottleneck);
      CHECK(has_its_namesake(kernel));
      CHECK_FALSE(kernel.diagnosis.advice.empty());
      CHECK(kernel.floor_us <= kernel.allowed_us);
      CHECK(kernel.allowed_us <= kernel.time_us);
    }
    CHECK(std::ranges::is_sorted(explanation.kernels, std::greater{},
                                 [](const KernelReport& kernel) { return *kernel.to_win_us(); }));
    CHECK_THAT(explanation.kernels.front().name, has_text("one_counter"));
    CHECK(kernel_named(explanation, "launch_tiny").launches == 3);

    const auto seen = [&](const char* name) { return kernel_named(explanation, name).symptoms; };
    CHECK(seen("bank_conflicts").conflict_degree > 29);
    CHECK(std::abs(seen("strided").sector_use.value_or(0) - (2.0 / 9)) < 0.001);  // 8 of 32 + 4
    CHECK(seen("divergence_switch").lane_use < 0.27);
    CHECK(seen("one_worker").stalls.at("barrier") > 0.8);
    CHECK(seen("thin_copy").occupancy_limiter == "grid");
    CHECK(seen("memory_copy").occupancy_limiter == "warps");
  }
}

TEST_CASE("library kernels are explained too") {
  for (const char* page : {"library-raw", "library-details"}) {
    const Explanation explanation = explained(captured(page));
    for (const auto& [name, bottleneck] : {std::pair{"nvjet", "compute"},
                                           {"gemm_f32", "compute"},
                                           {"CUDAFunctor_add", "memory"},
                                           {"reduce_kernel", "memory"},
                                           {"clamp", "launch"}}) {
      CAPTURE(page, name);
      CHECK(kernel_named(explanation, name).diagnosis.bottleneck == bottleneck);
    }
  }
}

TEST_CASE("advice names the busy pipe and its rate, and says when a kernel is done") {
  for (const char* page : {"library-raw", "library-details"}) {
    CAPTURE(page);
    const Explanation explanation = explained(captured(page));
    const Diagnosis product = kernel_named(explanation, "nvjet").diagnosis;
    CHECK(product.is_done);
    CHECK_THAT(product.why, has_text("in the tensor cores") && has_text("l1, at 94%, feeds it"));
    CHECK_THAT(joined(product.advice, " "), has_text("done") && !has_text("tensor cores"));
    CHECK(kernel_named(explanation, "CUDAFunctor_add").diagnosis.is_done);
    CHECK_THAT(kernel_named(explanation, "gemm_f32").diagnosis.why, has_text("FP32 pipe"));
    CHECK_FALSE(kernel_named(explanation, "gemm_f32").diagnosis.is_done);
  }
  // 2 * 8192^3 FLOP in 1.40 ms, and tiles of 320 rows pad that by 1.6%.
  const Json product = json_of(explained(captured("library-raw")))["kernels"][1];
  CHECK(product["evidence"]["pipe"] == "tensor");
  CHECK(product["evidence"]["tflop_s"].get<double>() ==
        near(2 * std::pow(8192, 3) * 1.016 / 1.40e9, 0.01));

  const Explanation kinds = explained(captured("kinds-raw"));
  CHECK_THAT(kernel_named(kinds, "compute_special").diagnosis.why, has_text("special-function"));
  for (const char* wasteful : {"strided", "bank_conflicts", "divergence_switch", "compute_special"})
    CHECK_FALSE(kernel_named(kinds, wasteful).diagnosis.is_done);
}

TEST_CASE("a verdict accounts for the busiest unit in the evidence below it") {
  for (const char* name : {"kinds-raw", "kinds-details", "kinds-basic-live", "library-details"}) {
    for (const KernelReport& kernel : explained(captured(name)).kernels) {
      const double busiest = largest_first(kernel.symptoms.load).front().second;
      CAPTURE(name, kernel.name, kernel.diagnosis.why, busiest);
      if (busiest < 0.3) continue;
      CHECK_THAT(kernel.diagnosis.why, has_text(percent_text(busiest)));
    }
  }
}

TEST_CASE("the walkthrough's kernels are bound by the pipe of L1, and the tiled one less so") {
  const KernelReport naive = explained(captured("sgemm-naive")).kernels.at(0);
  const KernelReport tiled = explained(captured("sgemm-tiled")).kernels.at(0);
  CHECK_THAT(naive.diagnosis.why, has_text("pipe of L1"));
  CHECK(std::abs(*(naive.floor_us / tiled.floor_us) - 1) < 0.05);  // their products are the same
  CHECK(naive.to_win_us() > 4 * tiled.to_win_us());
}

TEST_CASE("a kernel is held against the profile's ceilings, unless it ran on another GPU") {
  const std::string capture = captured("kinds-raw");
  const auto copy_on = [&](const Profile& profile) {
    return kernel_named(explained(capture, profile), "memory_plain_copy");
  };
  const double share = copy_on(healthy_h200()).symptoms.share("dram");
  CHECK(copy_on(with_share_of(healthy_h200(), "dram.copy_gb_s", 0.7)).symptoms.share("dram") >
        1.3 * share);

  const Profile h100 = read_profile(WARPGAUGE_SOURCE "/results/h100-sxm/profile.json");
  CHECK(copy_on(h100).symptoms.share("dram") < share);
  CHECK_THAT(explained(capture, h100).warnings.at(0), has_text("it is NVIDIA H200, not"));
  CHECK_THAT(explained(captured("kinds-details"), h100).warnings.at(0), has_text("memory clock"));
}

TEST_CASE("a live capture of the basic set is read past other output, and says what it lacks") {
  const Explanation explanation = explained(captured("kinds-basic-live"));
  CHECK(explanation.warnings.empty());
  for (const KernelReport& kernel : explanation.kernels) {
    CAPTURE(kernel.name);
    const bool hidden = matches_glob("*::[ds]*", kernel.name);  // it needs lanes, stalls or atomics
    CHECK((hidden || has_its_namesake(kernel)));
  }
  CHECK_THAT(render_explanation(explanation), has_text("stall reasons"));
  CHECK(json_of(explanation)["command"] == capture_command());
  CHECK(json_of(explained(captured("kinds-raw")))["command"].is_null());
}

TEST_CASE("scaled or base units and any locale's separators give the same numbers") {
  const std::string names =
      R"("gpu__time_duration.sum","dram__bytes.sum","gpc__cycles_elapsed.avg.per_second")";
  for (const auto& [units, values] : std::vector<std::pair<std::string, std::string>>{
           {R"("ns","byte","hz")", R"("1,250,000","2,500,000,000","1,980,000,000.00")"},
           {R"("ns","byte","hz")", R"("1.250.000","2.500.000.000","1.980.000.000,00")"},
           {R"("ns","byte","hz")", "\"1\u202f250\u202f000\",\"2'500'000'000\",\"1980000000\""},
           {R"("ms","Gbyte","Ghz")", R"("1.25","2.5","1.98")"},
           {R"("us","Mbyte","Ghz")", R"("1.250","2.500","1,98")"},
           {R"("usecond","Mbyte","cycle/nsecond")",
            R"x("1,250","2,500 (1,250; 1,250)","1.98")x"}}) {
    CAPTURE(values);
    const CapturedLaunch launch =
        parse_capture("no line end" + raw_page(names, units, values)).launches.at(0);
    CHECK(launch.kernel == "k(int, \"x\")");
    for (const auto& [name, expected] : {std::pair{counter::kDuration, 1.25e6},
                                         {counter::kDramBytes, 2.5e9},
                                         {counter::kSmClock, 1.98e9}})
      CHECK(std::abs((launch[name].value_or(0) / expected) - 1) < 1e-9);
  }
}

TEST_CASE("too thin a capture gives no verdict, exit 3 and the command that collects more") {
  const Shell shell;
  const auto run = [&](const char* bytes) {
    write_atomically(shell.folder() / "thin.csv",
                     raw_page(R"("gpu__time_duration.sum","dram__bytes.sum")", R"("ms","Gbyte")",
                              fmt::format(R"("1","{}")", bytes)));
    return shell("warpgauge explain h200-sxm thin.csv");
  };
  for (const char* bytes : {"0.1", "n/a"}) {
    CHECK(run(bytes).code == 3);
    CHECK_THAT(run(bytes).out, has_text(capture_command()));
  }
  CHECK(run("4.5").code == 0);
  CHECK_THAT(run("4.5").out, has_text("memory: DRAM"));
}

TEST_CASE("fills from system memory are DRAM reads on an integrated GPU, and on no other") {
  const std::string capture =
      raw_page("gpu__time_duration.sum,lts__d_sectors_fill_sysmem.sum", "ms,sector", "1,5000000");
  Profile profile = healthy_h200();
  const auto dram_gb_s = [&] {
    return explained(capture, profile).kernels.at(0).symptoms.dram_gb_s;
  };
  CHECK_FALSE(dram_gb_s());
  profile.device["host_link"] = "integrated";
  CHECK(dram_gb_s() == 160);
}

TEST_CASE("a capture that leaves a level of memory out names none, and never guesses latency") {
  const auto verdict = [](const char* memory, const char* percent) {
    const std::string tail = ".avg.pct_of_peak_sustained_elapsed";
    return explained(raw_page(fmt::format("gpu__time_duration.sum,sm__throughput{0},{1}{0}", tail,
                                          memory),
                              "ms,%,%", fmt::format("1,3,{}", percent)))
        .kernels.at(0)
        .diagnosis;
  };
  CHECK(verdict("gpu__dram_throughput", "1").bottleneck.empty());
  CHECK(verdict("gpu__compute_memory_throughput", "1").bottleneck == "latency");
  CHECK_THAT(verdict("gpu__compute_memory_throughput", "90").why, has_text("some level"));
}

TEST_CASE("rows from a spreadsheet keep their own units, and a damaged one is reported") {
  const Capture capture = parse_capture(
      "ID;Process ID;Kernel "
      "Name;gpu__time_duration.sum\n;;;us\n0;7;a;148,704\n;;;\n;;;ns\n0;7;b;148.704\n1;7;c\n");
  REQUIRE(capture.launches.size() == 2);
  for (const CapturedLaunch& launch : capture.launches)
    CHECK(std::round(launch[counter::kDuration].value_or(0)) == 148'704);
  REQUIRE(capture.warnings.size() == 2);
  CHECK_THAT(capture.warnings[0], has_text("'148,704' is ambiguous"));
  CHECK_THAT(capture.warnings[1], has_text("line 7"));
}

TEST_CASE(
    "a capture that pandas or an editor saved again is read, and a lost capability is unknown") {
  const Capture capture = parse_capture(
      "ID, Process ID, Kernel Name, CC, gpu__time_duration.sum\n,,,,us\n"
      "0.0,7.0,a,9.00E+00,1.5\n1.0,7.0,b,#N/A,1.5\n");
  REQUIRE(capture.launches.size() == 2);
  CHECK(capture.launches[0].compute_capability == "9.0");
  CHECK(capture.launches[1].compute_capability.empty());
  CHECK(std::round(capture.launches[0][counter::kDuration].value_or(0)) == 1500);
}

TEST_CASE("what is no capture is refused with its cause, and a damaged row is reported") {
  CHECK_THROWS_WITH(explained("==ERROR== ERR_NVGPUCTRPERM - no"), has_text("not allowed"));
  CHECK_THROWS_WITH(explained("==WARNING== No kernels were profiled."), has_text("no kernel"));
  CHECK_THROWS_WITH(explained("size,latency\n1,2\n"), has_text("--csv"));
  CHECK_THROWS_WITH(explained("ID,Kernel Name,gpu__time_duration.sum\n0,k,5\n"), has_text("units"));
  const std::string whole = captured("library-raw");
  const Capture cut = parse_capture(whole.substr(0, whole.size() - 2000));
  CHECK(cut.launches.size() == 6);
  CHECK_THAT(cut.warnings.at(0), has_text("line 9"));
}

TEST_CASE("a capture with any bytes changed is explained or refused") {
  const std::string whole = captured("library-details").substr(0, 30'000);
  std::mt19937_64 random(3);  // NOLINT(bugprone-random-generator-seed)
  int explained_count = 0;
  for (int round = 0; round < 60; ++round) {
    std::string text = whole;
    for (int i = 0; i < 40; ++i)
      text[random() % text.size()] = std::string_view("\",.09e-\n\x1b\xff")[random() % 10];
    try {
      const Explanation explanation = explained(text);
      CHECK(render_explanation(explanation).find('\x1b') == std::string::npos);
      CHECK_NOTHROW(parse_json(pretty(json_of(explanation))));
      ++explained_count;
    } catch (const InputError& error) {
      CHECK(std::string_view(error.what()).size() > 10);
    }
  }
  CHECK(explained_count > 30);
}

}  // namespace warpgauge
