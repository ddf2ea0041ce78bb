#include "harness/clean_samples.hpp"

#include "support/catch.hpp"

namespace warpgauge {
namespace {

constexpr Contention kDesktop{.share = 0.035, .turn_seconds = 560e-6, .free_seconds = 0.0154};

// Each sample reads its own length, in microseconds.
CleanSamples judged(const std::vector<double>& lengths, const Contention& others = kDesktop,
                    double tolerance = kDeviceTolerance, bool takes_turns = true) {
  CleanSamples clean(others, tolerance, takes_turns);
  for (const double us : lengths) clean.add({us, 1980, us * 1e-6}, us * 1e-6);
  return clean;
}

using Lengths = std::vector<double>;

}  // namespace

TEST_CASE("field fault 8: interrupted samples are left out, even the first ones and most of them") {
  const Series series = judged({1560, 1570, 1000, 1565, 1040, 2130}).series();
  CHECK(series.samples == Lengths{1000, 1040});
  CHECK(series.sm_mhz.size() == 2);
  CHECK(series.interrupted == 4);
}

TEST_CASE("a short turn is told from jitter by its own length") {
  const Contention brief{.share = 0.01, .turn_seconds = 160e-6, .free_seconds = 0.016};
  CHECK(judged({1000, 1160, 1050}, brief).series().samples == Lengths{1000, 1050});
}

TEST_CASE("a rest before a sample is no interruption") {
  CleanSamples clean(kDesktop, kDeviceTolerance, true);
  for (const double rest : {0.020, 0.023}) clean.add({1, 1, 1e-3, rest}, rest + 1e-3);
  CHECK(clean.series().samples.size() == 2);
}

TEST_CASE("field fault 8: what cannot be had cleanly is disturbed") {
  CHECK_THROWS_WITH(judged({20000, 20010, 20005}).series(), has_text("too long to fit"));
  const Contention slight{.share = 0.01, .turn_seconds = 160e-6, .free_seconds = 0.016};
  CHECK(judged({20000, 20010}, slight).series().samples.size() == 2);

  Lengths lengths(100, 1600);
  lengths.front() = 1000;
  CHECK_THROWS_WITH(judged(lengths), has_text("nearly every sample"));
}

TEST_CASE("slow samples stay where they are the host's doing, or a copy engine's") {
  const Lengths restless{1000, 1600, 1000, 1900};
  CHECK(judged(restless, {}).size() == 2);
  CHECK(judged(restless, {}, kHostTolerance).size() == 4);
  CHECK(judged(restless, kDesktop, kHostTolerance).size() == 2);
  CHECK(judged(restless, kDesktop, kHostTolerance, false).size() == 4);

  Lengths stalling(20, 1600);
  stalling.front() = 1000;
  CHECK(judged(stalling, {}).size() == 20);
}

}  // namespace warpgauge
