#include "base/json.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

namespace warpgauge {

TEST_CASE("instruction looks forms up by name, opcode, glob or pasted statement") {
  const Shell shell;
  const auto rows = [&](const std::string& words) {
    return parse_json(shell.must("warpgauge instruction --json h100-sxm " +
                                 words))["profiles"][0]["instructions"];
  };
  CHECK(rows("").size() > 200);
  for (const char* word : {"popc.b32", "popc", "POPC", "'pop*'", "'popc.b32 %r2, %r1;'"}) {
    REQUIRE(rows(word).size() == 1);
    CHECK(rows(word)[0]["ptx"] == "popc.b32");
  }
  CHECK(rows("add.f16").size() == 1);
  CHECK(rows("prmt popc prmt.b32").size() == 4);
  CHECK_THAT(
      shell.must("warpgauge instruction h100-sxm popc.b32 h200-sxm"),
      has_text("2: h200-sxm") && has_text("17.0         16.0       17.0         16.0  xu    POPC"));
}

TEST_CASE("instruction says what it lacks") {
  const auto [arguments, code, cause] = GENERATE(table<std::string, int, std::string>({
      {"h100-sxm popcc.b32", 2, "did you mean 'popc.b32'"},
      {"popc.b32", 2, "name a profile"},
      {"h100-smx popc.b32", 2, "no file, folder or bundled result"},
      {"h200-sxm-soak popc.b32", 3, "has no instruction table"},
      {"--measure 'ld.u32 x, [x]'", 2, "address"},
      {"--measure 'popcc.b32 x, x'", 2, "no such instruction"},
      {"--measure 'xor.b32 x, x, a'", 3, "folded"},
      {"--measure brev.b32 --device 5", 2, "5"},
  }));
  const ShellResult result = Shell()("warpgauge-scripted instruction " + arguments);
  CAPTURE(arguments);
  CHECK(result.code == code);
  CHECK_THAT(result.out + result.err, has_text(cause));
}

TEST_CASE("instruction times the user's forms in a worker, under its deadline") {
  const Shell shell;
  CHECK_THAT(shell.must("echo 'brev.b32 y, x;' | warpgauge-scripted instruction --measure -"),
             has_text("brev.b32 y, x;") && has_text("7.00       24.0"));
  const ShellResult hung = shell(
      R"(SCRIPT='{"hang":"instruction.throughput","deadline":0.5}' warpgauge-scripted instruction --measure brev.b32)");
  CHECK(hung.code == 3);
  CHECK(hung.out.empty());
}

}  // namespace warpgauge
