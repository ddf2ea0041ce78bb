#include "base/hostlist.hpp"

#include <random>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "support/catch.hpp"

namespace warpgauge {

TEST_CASE("host ranges read as Slurm reads them") {
  const auto expanded = [](const char* text) { return joined(expand_hostlist(text), " "); };
  CHECK(expanded("n[08-10,12],login") == "n08 n09 n10 n12 login");
  CHECK(expanded("n[9-10] r[1-2]x[1-2].org") == "n9 n10 r1x1.org r1x2.org r2x1.org r2x2.org");
  for (const char* wrong : {"n[1-", "n]1[", "n[3-1]", "n[a-b]", "n[]", "n[1-2-3]", "n*",
                            "n[0-999999999]", "a[0-999]b[0-999]"}) {
    CAPTURE(wrong);
    CHECK_THROWS_AS(expand_hostlist(wrong), InputError);
  }
}

TEST_CASE("a compressed range expands to the same hosts") {
  CHECK(compress_hostlist({"n10", "n08", "n09", "n12", "login", "n09"}) == "login,n[08-10,12]");
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    std::mt19937_64 dice(seed);
    std::set<std::string> hosts;
    while (hosts.size() < 20) {
      hosts.insert(std::array{"n", "n0", "n00", "r1n"}[dice() % 4] + std::to_string(dice() % 13) +
                   std::array{"", "", ".dc2", "-ib"}[dice() % 4]);
    }
    const auto back = expand_hostlist(compress_hostlist({hosts.begin(), hosts.end()}));
    CHECK(std::multiset(back.begin(), back.end()) == std::multiset(hosts.begin(), hosts.end()));
  }
}

TEST_CASE("durations need their units") {
  CHECK(parse_duration("1h30m") == 5400);
  CHECK(parse_duration("8 days") == 8 * kDay);
  for (const char* wrong : {"", "90", "1h30", "2 months", "h"}) CHECK_FALSE(parse_duration(wrong));
}

}  // namespace warpgauge
