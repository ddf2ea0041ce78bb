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

TEST_CASE("a BOM, CRLF, UTF-16 and gzip change no result") {
  const Shell shell;
  shell.must(kSetUp);
  for (const auto& [command, file] :
       {std::pair{"fit", "samples.jsonl"}, {"show", "profile.json"}, {"fit-curve", "curve.csv"}}) {
    const std::string clean = shell.must(fmt::format("warpgauge {} {}", command, file));
    for (const char* save :
         {R"((printf '\xef\xbb\xbf'; cat))", R"(sed 's/$/\r/')", R"(tr '\n' '\r')",
          R"(sed 's/$/\r/' | iconv -t UTF-16)", R"((printf '\xfe\xff'; iconv -t UTF-16BE))",
          "iconv -t UTF-16LE", "gzip", "iconv -t UTF-16 | gzip"}) {
      CAPTURE(file, save);
      CHECK(
          (shell.must(fmt::format("cat {} | {} | warpgauge {} -", file, save, command)) == clean));
    }
  }
}

TEST_CASE(
    "a run whose files were gzipped is found and read, and a copy beside its file counts once") {
  const Shell shell;
  shell.must("cp -r '" WARPGAUGE_SOURCE
             "/results/h100-sxm' plain && cp -r plain packed && cp -r plain both && gzip packed/* "
             "&& gzip -k both/* && mkdir lone && cp packed/samples* lone");
  for (const char* command :
       {"show $run", "fit $run", "check $run --line", "verify $run --measured $run",
        "report $run -o -", "redact $run -o $run.out && cat $run.out/*"}) {
    CAPTURE(command);
    const auto on = [&](const char* run) {
      return shell.must(fmt::format("run={}; warpgauge {}", run, command));
    };
    CHECK((on("packed") == on("plain")));
    CHECK((on("both") ==
           shell.must(fmt::format("rm -rf plain.out; run=plain; warpgauge {}", command))));
  }
  CHECK(shell.must("warpgauge check lone --line") == shell.must("warpgauge check plain --line"));
}

TEST_CASE("check passes no profile that is not JSON") {
  const Shell shell;
  for (const char* damage : {R"(s/"residual":/"residual"/)", R"(/"sync.warp_ns"/s/"ok"/ok/)"}) {
    shell.must(fmt::format("warpgauge export h100-sxm --to json | sed '{}' >profile.json", damage));
    const ShellResult named = shell("warpgauge check profile.json");
    CHECK(named.code == 2);
    CHECK_THAT(named.err, has_text("not JSON"));
    CHECK(shell("warpgauge check .").code == 3);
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
  CHECK_THAT(shell("warpgauge fit indented.jsonl").err, has_text("one object per line"));
  CHECK_THAT(shell("tac samples.jsonl | warpgauge fit -").err, has_text("not a header"));
}

TEST_CASE("a file beyond the limits is refused at once") {
  const Shell shell;
  const auto [source, cause] = GENERATE(table<std::string, std::string>({
      {"yes", "over the limit of 64 MiB"},
      {"yes | gzip -1", "over the limit of 64 MiB"},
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
