// Files as editors, spreadsheets and other tools save them, and files beyond the limits.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

namespace warpgauge {
namespace {

constexpr const char* kSetUp = R"(
  warpgauge-scripted run --only 'latency.*,bandwidth.dram' >/dev/null; cp runs/*/*/gpu0/*.json* .
  (echo 'size_kib,latency_ns'; for k in $(seq 2 2 400); do echo $k,$((k > 64 ? 90 : 20)).5; done) >curve.csv)";

}  // namespace

TEST_CASE("a BOM, CRLF and UTF-16 change no result") {
  const Shell shell;
  shell.must(kSetUp);
  for (const auto& [command, file] :
       {std::pair{"fit", "samples.jsonl"}, {"show", "profile.json"}, {"fit-curve", "curve.csv"}}) {
    const std::string clean = shell.must(fmt::format("warpgauge {} {}", command, file));
    for (const char* save :
         {R"((printf '\xef\xbb\xbf'; cat))", R"(sed 's/$/\r/')", R"(tr '\n' '\r')",
          R"(sed 's/$/\r/' | iconv -t UTF-16)", R"((printf '\xfe\xff'; iconv -t UTF-16BE))"}) {
      CAPTURE(file, save);
      CHECK(
          (shell.must(fmt::format("cat {} | {} | warpgauge {} -", file, save, command)) == clean));
    }
    const ShellResult unmarked =
        shell(fmt::format("iconv -t UTF-16LE {} | warpgauge {} -", file, command));
    CHECK(unmarked.code == 2);
    CHECK_THAT(unmarked.err, has_text("UTF-16"));
  }
}

TEST_CASE("sorted keys and other spacing change no result") {
  const Shell shell;
  shell.must(kSetUp);
  // This kind of JSON value sorts its keys.
  const auto resaved = [](std::string_view text, int indent) {
    return nlohmann::json::parse(text).dump(indent) + '\n';
  };
  write_atomically(shell.folder() / "sorted.json",
                   resaved(read_text(shell.folder() / "profile.json"), 4));
  CHECK(shell.must("warpgauge show sorted.json") == shell.must("warpgauge show profile.json"));

  const std::string samples = read_text(shell.folder() / "samples.jsonl");
  std::string lines;
  std::string indented;
  for (const std::string_view line : split(trim(samples), '\n')) {
    lines += "\n  " + resaved(line, -1);
    indented += resaved(line, 2);
  }
  write_atomically(shell.folder() / "sorted.jsonl", lines);
  write_atomically(shell.folder() / "indented.jsonl", indented);
  CHECK(shell.must("warpgauge fit sorted.jsonl | warpgauge show -") ==
        shell.must("warpgauge show profile.json"));
  CHECK_THAT(shell("warpgauge fit indented.jsonl").err, has_text("one object a line"));
  CHECK_THAT(shell("tac samples.jsonl | warpgauge fit -").err, has_text("not a header"));
}

TEST_CASE("a file beyond the limits is refused at once") {
  const Shell shell;
  const auto [source, cause] = GENERATE(table<std::string, std::string>({
      {"yes", "over the limit of 64 MiB"},
      {"head -c 4000000 /dev/zero | tr '\\0' '['", "nested more than 32"},
      {"(echo -n '{'; seq -f '\"%g\":1,' 99999 | tr -d '\\n'; echo '\"\":1}')",
       "more than 2048 keys"},
  }));
  for (const char* command : {"fit", "show"}) {
    const ShellResult result =
        shell(fmt::format("{} | timeout 20 warpgauge {} -", source, command));
    CHECK(result.code == 2);
    CHECK_THAT(result.err, has_text(cause));
  }
}

}  // namespace warpgauge
