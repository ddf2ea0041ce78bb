#include "base/error.hpp"
#include "base/files.hpp"
#include "base/json.hpp"
#include "base/json_skim.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

namespace warpgauge {

TEST_CASE("sizes tell binary from decimal units") {
  CHECK(parse_size("1GiB") == 1073741824);
  CHECK(parse_size("1.5 GB") == 1500000000);
  CHECK(parse_size("4096") == 4096);
  for (const char* bad : {"", "GiB", "-1MiB", "1GiBs", "nan", "1e30"}) {
    CHECK_THROWS_AS(parse_size(bad), InputError);
  }
  CHECK(format_bytes(26004684) == "24.8 MiB");
}

TEST_CASE("a median's interval comes from order statistics") {
  CHECK(median({9, 1, 5, 3}) == 4);
  std::vector<double> values;
  for (int i = 1; i <= 100; ++i) values.push_back(i);
  const Interval interval = median_interval(values);
  CHECK(interval.low == Approx(40).margin(1));
  CHECK(interval.high == Approx(61).margin(1));
}

TEST_CASE("numbers are stored to six digits, and never as NaN") {
  CHECK(compact(rounded(4594.123456)) == "4594.12");
  CHECK(compact(rounded(32.0)) == "32");
  CHECK(rounded(std::nan("")).is_null());
}

TEST_CASE("JSON that would exhaust the stack is refused") {
  CHECK_THROWS_WITH(parse_json(std::string(100000, '[')), has_text("nested"));
}

TEST_CASE("members are cut out of JSON whatever their strings hold, and damage is noticed") {
  const auto without_b = [](std::string_view text) {
    return without_members(text, [](std::string_view, std::string_view key) { return key == "b"; })
        .value_or("damaged");
  };
  CHECK(without_b(R"( {"b":[{"]":"\\"}], "a": {"c":{"b":1}, "b":"\",:}"}, "d":{} } )") ==
        R"({"a":{"c":{"b":1}},"d":{}})");
  for (const char* text :
       {"", "[1]", R"({"b":[1})", R"({"b":"})", R"({"a":1,})", R"({"a" 1})", R"({"b":1:2})"}) {
    CHECK(without_b(text) == "damaged");
  }
}

TEST_CASE("control characters are spelt out") {
  CHECK(printable("a\x1b[2Jb\n").find_first_of("\x1b\n") == std::string::npos);
  CHECK(printable("Größe") == "Größe");
}

TEST_CASE("text is read however it was saved") {
  const Shell shell;
  shell.must(R"(printf '\xef\xbb\xbfa\r\nb\r' >bom; printf '\xff\xfea\0\n\0b\0\n\0' >wide)");
  CHECK(read_text(shell.folder() / "bom") == "a\nb\n");
  CHECK(read_text(shell.folder() / "wide") == "a\nb\n");
  CHECK_THROWS_WITH(read_text(shell.folder() / "absent"), has_text("No such file"));
}

TEST_CASE("a failed write leaves no draft behind") {
  const Shell shell;
  shell.must("mkdir -p out/taken");
  CHECK_THROWS_AS(write_atomically(shell.folder() / "out/taken", "text"), InputError);
  CHECK(shell.must("ls out") == "taken\n");
}

}  // namespace warpgauge
