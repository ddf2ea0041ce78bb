#include "samples/recording.hpp"

#include "support/catch.hpp"

namespace warpgauge {
namespace {

constexpr const char* kHeader = R"({"kind":"header","schema":1,"device":{"name":"X"}})"
                                "\n";
constexpr const char* kEnd = "{\"kind\":\"end\",\"seconds\":2}\n";

std::string sample_line() {
  return to_line(Series{"latency.global", {{"footprint_bytes", 8192}}, "cycles", {32, 33}, {9, 9}});
}

}  // namespace

TEST_CASE("records come back as they were written") {
  const Gap gap{"peer.copy", {{"peer", 3}}, Gap::Cause::corrupted, "bad \"copy\"\n"};
  const Recording recording = parse_recording(kHeader + sample_line() + to_line(gap) + kEnd);
  CHECK(recording.complete);
  REQUIRE(recording.series.size() == 1);
  CHECK(to_line(recording.series[0]) == sample_line());
  REQUIRE(recording.gaps.size() == 1);
  CHECK(recording.gaps[0].cause == Gap::Cause::corrupted);
  CHECK(recording.gaps[0].reason == gap.reason);
}

TEST_CASE("tuning records are passed over, and unknown ones with a warning") {
  const std::string search = to_line(Series{.probe = "x", .samples = {1}, .search = true});
  const std::string later = to_line(Series{.probe = "later.probe", .samples = {1}});
  const Recording recording =
      parse_recording(kHeader + search + later + "{\"kind\":\"Sample\"}\n" + kEnd);
  CHECK(recording.series.empty());
  REQUIRE(recording.warnings.size() == 2);
  CHECK_THAT(recording.warnings[0], has_text("kind 'Sample'"));
  CHECK_THAT(recording.warnings[1], has_text("probe 'later.probe'"));
}

TEST_CASE("a file cut anywhere after its header is a partial recording") {
  const std::string body = sample_line() + sample_line();
  for (std::size_t length = 0; length <= body.size(); ++length) {
    const Recording recording = parse_recording(kHeader + body.substr(0, length));
    CHECK_FALSE(recording.complete);
    CHECK_FALSE(recording.warnings.empty());
    CHECK(recording.series.size() == (length + 1) / sample_line().size());
  }
}

TEST_CASE("other damage is refused with its line and its cause") {
  const auto [line, cause] = GENERATE(table<std::string, std::string>({
      {"{\"kind\":\"sam", "line 2: not JSON"},
      {"[1]", "\"kind\" is missing"},
      {R"({"kind":"header","schema":1})", "second header"},
      {R"({"kind":"sample","probe":"p","unit":"u","samples":[]})", "missing or empty"},
      {R"({"kind":"sample","probe":"p","unit":"u","samples":["1"]})", "no reading"},
      {R"({"kind":"sample","probe":"p","unit":"u","samples":[1],"sm_mhz":[1,2]})", "one clock"},
      {R"({"kind":"sample","probe":"latency.global","unit":"ns","samples":[1]})", "in cycles"},
  }));
  CHECK_THROWS_WITH(parse_recording(kHeader + line + '\n' + kEnd), has_text(cause));
}

TEST_CASE("samples of a newer schema are refused by name") {
  CHECK_THROWS_WITH(parse_recording(R"({"kind":"header","schema":7})"), has_text("schema 7"));
}

}  // namespace warpgauge
