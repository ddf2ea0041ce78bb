#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/shell.hpp"

namespace warpgauge {

TEST_CASE("the metric reference is the catalogue's") {
  INFO("after a change to the catalogue: tools/metric-reference build/warpgauge >docs/metrics.md");
  const bool same = Shell().must("'" WARPGAUGE_SOURCE "/tools/metric-reference' warpgauge") ==
                    read_text(WARPGAUGE_SOURCE "/docs/metrics.md");
  CHECK(same);
}

TEST_CASE("side-by-side prints each ratio, and fails on a missed target or an unreadable tool") {
  const Shell shell;
  const auto against = [&](const char* flag, const std::string& printed) {
    write_atomically(shell.folder() / "printed", printed);
    shell.must("printf '#!/bin/sh\\ncat printed\\n' >peer && chmod +x peer");
    return shell(
        fmt::format("'" WARPGAUGE_SOURCE
                    "/tools/side-by-side' --rounds 2 --warpgauge warpgauge-scripted {} ./peer",
                    flag));
  };
  const auto copying_at = [&](double gb_s) {
    return against("--babelstream",
                   fmt::format("a title\nfunction,min_runtime\nCopy,{}\n", 2.147483648 / gb_s));
  };
  const ShellResult slow = copying_at(100);
  CHECK(slow.code == 0);
  CHECK_THAT(slow.out, has_text("| BabelStream, copy | 100 (100 to 100) |"));
  const ShellResult fast = copying_at(9000);
  CHECK(fast.code == 1);
  CHECK_THAT(fast.out, has_text("1.03, missed"));
  CHECK(against("--nvbandwidth", "not JSON").code == 2);
}

}  // namespace warpgauge
