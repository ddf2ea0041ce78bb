#include "base/csv.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/json.hpp"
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

TEST_CASE("what is left out of a member is still checked") {
  const JsonRules rules{.thinned = "b", .kept = {"k"}};
  CHECK(compact(parse_json(R"({"b":{"x":[{"k":1}],"k":[{"y":{}}],"z":2},"k":3})", rules)) ==
        R"({"b":{"k":[{"y":{}}]},"k":3})");
  CHECK(compact(parse_json(R"({"b":{"]":["\\",{}]}, "a":{"b":{"c":1}}, "d":"b"})", rules)) ==
        R"({"b":{},"a":{"b":{"c":1}},"d":"b"})");
  for (const char* text :
       {R"({"b":{"c":[1}})", R"({"b":{"c":tru}})", R"({"b":{"c" 1}})", "{\"b\":{\"\xff\":1}}"})
    CHECK_THROWS_WITH(parse_json(text, rules), has_text("not JSON"));
}

TEST_CASE("JSON keeps its numbers exact, and its errors say where") {
  const std::string numbers = "[9007199254740993,0.1,-2.2250738585072014e-308,1e+21]";
  CHECK(compact(parse_json(numbers)) == numbers);
  CHECK_THROWS_WITH(parse_json("{\n  \"a\": 1,\n}"), has_text("line 3, column 1"));
  CHECK_THROWS_WITH(parse_json("[9.9e308]"), has_text("out of range"));
}

TEST_CASE("an absent number spreads through arithmetic, and is neither below nor above another") {
  const Number absent;
  CHECK_FALSE((2 * absent + 1).has_value());
  CHECK_FALSE((Number(1) / 0).has_value());
  CHECK_FALSE((absent < 1 || absent >= 1 || absent == 0 || Number(1) / 0 > 1));
  CHECK((larger(absent, -3) == -3 && larger(-3, absent) == -3 && smaller(2, 1) == 1));
}

TEST_CASE("a number's own form shows its decimal mark") {
  for (const auto& [text, value] : {std::pair{"2,5", 2.5},
                                    {"0,125", 0.125},
                                    {"1234,567", 1234.567},
                                    {"1.250.000", 1250000},
                                    {"1,250.5", 1250.5},
                                    {"1.250,500", 1250.5},
                                    {"12,34,567", 1234567},
                                    {"1'250", 1250},
                                    {"1\u202f250", 1250},
                                    {"4,096e3", 4096}}) {
    CAPTURE(text);
    const Numeral numeral = parse_numeral(text).value_or(Numeral{});
    CHECK((numeral.value == value && numeral.doubtful_mark == 0 && numeral.unit.empty()));
  }
  for (const char* text : {"", "n/a", "1.2.3", "2048,", ","}) CHECK_FALSE(parse_numeral(text));
}

TEST_CASE("a doubtful mark is settled by the table, or said to be ambiguous") {
  const auto read = [](const char* doubtful, const char* other, char delimiter,
                       bool is_whole = false) {
    DecimalMarks marks(delimiter);
    marks.see(parse_numeral(other).value_or(Numeral{}));
    const double value = marks.value_of(parse_numeral(doubtful).value_or(Numeral{}), is_whole);
    return compact(exact(value)) + (marks.first_ambiguity ? "?" : "");
  };
  CHECK(read("8,192", "32.1", '\t') == "8192");
  CHECK(read("8,192", "32,1", '\t') == "8.192");
  CHECK(read("8.192", "32,1", ';') == "8192");
  CHECK(read("8.192", "32", ',') == "8.192");
  CHECK(read("8.192", "32", ',', true) == "8192");
  CHECK(read("8,192", "32", ',') == "8192?");
  CHECK(read("8,192", "32", ';') == "8.192?");
  CHECK(read("8.192", "32", ';') == "8.192?");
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
  shell.must(R"(printf '\xb5s,1\n' >latin; gzip -k wide; head -c 25 wide.gz >cut.gz; : >empty)");
  CHECK(read_text(shell.folder() / "latin") == "\xb5s,1\n");
  CHECK(read_text(shell.folder() / "wide.gz") == "a\nb\n");
  CHECK(read_text(shell.folder() / "empty").empty());
  CHECK_THROWS_WITH(read_text(shell.folder() / "cut.gz"), has_text("cut short"));
  CHECK_THROWS_WITH(read_text(shell.folder()), has_text("directory"));
  CHECK_THROWS_WITH(read_text(shell.folder() / "absent"), has_text("No such file"));
}

TEST_CASE("a failed write leaves no draft behind") {
  const Shell shell;
  shell.must("mkdir -p out/taken");
  CHECK_THROWS_AS(write_atomically(shell.folder() / "out/taken", "text"), InputError);
  CHECK(shell.must("ls out") == "taken\n");
}

}  // namespace warpgauge
