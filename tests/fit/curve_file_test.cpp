#include "fit/curve_file.hpp"

#include "support/catch.hpp"
#include "support/shell.hpp"

namespace warpgauge {

TEST_CASE("a curve is read in each usual layout") {
  const std::string text =
      GENERATE("footprint_kib,latency_cycles\n2,33.5\n4,40\n",
               "footprint_bytes, latency_cycles\n2048, 33.5\n\n4096, 40,\n",
               "Latency;Size (KiB)\n33,5;2\n40;4\n",
               "A title, with 2 commas, even\n# a comment\n\"size "
               "[KiB]\"\t\"cycles\"\n2\t33.5\n4\t40 # last\n",
               "# size (KiB)  latency (cycles)\n   2   33.5\n   4   40\n",
               "stride_bytes,sizeKiB,clock_mhz,latency\n128,2,1410,33.5\n128,4,1410,40\n",
               "| size | latency |\n|---|---|\n| 2 KiB | 33.5 |\n| 4KiB | 40 |\n",
               "size_kib,cycles\n,30\nn/a,31\n2,33.5\n4,40\n", "size_kib,4090\n2,33.5\n4,40\n",
               "2048 33.5\n4.096e3 40\n", "size\tcycles\n2,048\t33.5\n4,096\t40\n",
               "size;cycles\n2.048;33,5\n4.096;40\n",
               "size_kib,cycles\n2,33.5\nsize_kib,cycles\n3,NaN\n4,40");
  CAPTURE(text);
  const CurveFile file = parse_curve(text);
  REQUIRE(file.points.size() == 2);
  CHECK(file.points[0].x == 2048);
  CHECK(file.points[0].y.value == 33.5);
  CHECK(file.points[1].x == 4096);
  CHECK(file.unit == "cycles");
}

TEST_CASE("a curve keeps its latency unit, and says what it assumed") {
  const CurveFile stated = parse_curve("size_mib,latency_ns\n1,20\n");
  CHECK(stated.unit == "ns");
  CHECK(stated.warnings.empty());
  CHECK(parse_curve("1,20\n").warnings.size() == 2);
  CHECK_THAT(parse_curve("size_kb,ns\n1,20\n").warnings.at(0), has_text("1000 bytes"));
}

TEST_CASE("hints settle what a curve's file does not") {
  const CurveFile file = parse_curve("7 1410 2 33\n", {{"3", "4"}, "MiB"});
  CHECK(file.points.at(0).x == 2 * 1024 * 1024);
  CHECK(file.points.at(0).y.value == 33);
  CHECK(parse_curve("size,latency\n4KB,30\n", {.size_unit = "KiB"}).points.at(0).x == 4096);
  CHECK(parse_curve("size,latency\n4,0.03 µs\n").points.size() == 1);
}

TEST_CASE("a doubtful curve is refused") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"", "empty"},
      {"size,latency\n", "two numbers"},
      {"1 2 3\n", "--columns"},
      {"size_KiB,clk_mhz,time\n4,1500,30\n", "--columns"},
      {"size,latency\n1,2\n2,fast\n", "line 3: 'fast'"},
      {"size,latency\n1,x\n2,3\n", "line 2: 'x'"},
      {"size,latency\nx,2\n2,3\n", "line 2: 'x'"},
      {"size,latency\n1,2\n2,-3\n", "line 3"},
      {"size,latency\n1,2\n2,3,5\n", "3 cells"},
      {"size\tlatency\n8,192\t32\n", "thousands"},
      {"size_kib;latency_ns\n2;20\n4;20\n8;20\n16;20\n32;20\n64;20\n128;90\n256;90\n512;90\n1.024;"
       "90\n2.048;90\n4.096;90\n8.192;90\n",
       "'1.024' is ambiguous"},
      {"size,latency\n1,2ns\n2,3us\n", "in ns and in us"},
  }));
  CHECK_THROWS_WITH(parse_curve(text), has_text(cause));
}

TEST_CASE("a unit comes only from where a header states one") {
  const auto [header, bytes] = GENERATE(table<std::string, double>({
      {"T4 size (KiB)", 1024},
      {"size on T4", 1},
      {"GB200 size", 1},
      {"size H100 80GB", 1},
      {"M size", 1},
      {"size of G buffer [MiB]", 1024 * 1024},
      {"Working set bytes (KiB)", 1024},
      {"bytes_kib", 1024},
      {"size_k", 1024},
      {"Size in MBytes", 1024 * 1024},
      {"KiB touched", 1024},
  }));
  CAPTURE(header);
  CHECK(parse_curve(header + ",latency (ns)\n1,20\n").points.at(0).x == bytes);
  CHECK(parse_curve("size,MS7 latency\n1,20\n").unit == "cycles");
  CHECK(parse_curve("size,clk-locked latency [ns]\n1,20\n").unit == "ns");
  CHECK(parse_curve("size,cycles\n1,20\n", {.latency_unit = "ns"}).unit == "ns");
  CHECK_THROWS_WITH(parse_curve("1,20\n", {.latency_unit = "parsec"}),
                    has_text("no unit of latency"));
}

TEST_CASE("sweeps that agree are one curve, and sweeps that differ must be chosen from") {
  const auto sweep = [](const std::string& label, double scale) {
    std::string rows;
    for (int octave = 12; octave < 24; ++octave)
      rows += label + std::to_string(1 << octave) + ',' +
              std::to_string((octave < 18 ? 30 : 200) * scale) + '\n';
    return rows;
  };
  CHECK(parse_curve("run,bytes,ns\n" + sweep("1,", 1) + sweep("2,", 1.05)).points.size() == 24);
  const std::string strides = "stride,bytes,ns\n" + sweep("64,", 1) + sweep("128,", 2);
  CHECK_THROWS_WITH(parse_curve(strides), has_text("--series 'stride=64'"));
  CHECK(parse_curve(strides, {.series = {"stride=128"}}).points.at(0).y.value == 60);
  CHECK_THROWS_WITH(parse_curve(strides, {.series = {"256"}}), has_text("no series '256'"));
  for (const char* between : {"", "bytes,ns\n", "\n\"stride=128\n"}) {
    const std::string appended = "bytes,ns\n" + sweep("", 1) + between + sweep("", 2);
    CHECK_THROWS_WITH(parse_curve(appended), has_text("2 series") && has_text("--series 1"));
    CHECK(parse_curve(appended, {.series = {"2"}}).points.size() == 12);
  }
  std::string falling = "bytes,ns\n";
  for (const int cycles : {30, 60}) {
    for (int octave = 24; octave > 12; --octave)
      falling += std::to_string(1 << octave) + ',' + std::to_string(cycles) + '\n';
  }
  CHECK_THROWS_WITH(parse_curve(falling), has_text("2 series"));
}

TEST_CASE("other tools' curves give their levels, or the cause and the flag to use") {
  const Shell shell;
  const auto fit = [&](const std::string& words) {
    return shell("warpgauge fit-curve " WARPGAUGE_SOURCE "/tests/fit/curves/" + words);
  };
  for (const char* file : {"t4.csv", "bytes-in-kib.csv", "kbytes.csv", "comment-after-header.csv",
                           "wide-text.csv", "two-gpus.csv --series A"}) {
    CAPTURE(file);
    CHECK_THAT(fit(file).out, has_text("1.2 ns          33.1 KiB") && has_text("1.04 MiB") &&
                                  has_text("33.1 MiB"));
  }
  for (const char* file : {"markdown.md", "samples-in-row.csv --columns 1,2-",
                           "clock-line.txt --columns 3,5 --size-unit KiB"}) {
    CAPTURE(file);
    CHECK_THAT(fit(file).out, has_text("30 cycles       73.5 KiB") && has_text("200 cycles") &&
                                  has_text("500 cycles"));
  }
  CHECK_THAT(fit("stride-header.txt --size-unit MiB --latency-unit ns").out, has_text("1.5 ns"));
  CHECK_THAT(fit("stride-header.txt --size-unit MiB").out, has_text("1.5 ") && !has_text("cycles"));
  CHECK_THAT(fit("drift.csv").out, has_text("(190 MiB to 210 MiB)"));
  for (const auto& [file, code, cause] : std::vector<std::tuple<std::string, int, std::string>>{
           {"two-gpus.csv", 2, "2 series that differ, by its column 'gpu': A, B"},
           {"region.csv", 2, "pass --size-unit"},
           {"t4.csv --size-unit TiB", 2, "another unit"},
           {"clock-line.txt", 2, "its 5 columns"},
           {"samples-in-row.csv", 2, "several samples"},
           {"narrow-window.csv", 3, "too narrow"},
           {"sparse.csv", 3, "too few points"}}) {
    CAPTURE(file);
    const ShellResult result = fit(file);
    CHECK(result.code == code);
    CHECK_THAT(result.err, has_text(cause));
  }
}

}  // namespace warpgauge
