#include "tensor/sustained.hpp"

#include <cmath>
#include <numbers>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "support/catch.hpp"

namespace warpgauge {
namespace {

// A second of launches of equal work, at a clock that swings once about 1550 MHz.
std::vector<Reading> swinging_second(double phase) {
  std::vector<Reading> launches;
  double now = 0;
  while (now < 1) {
    const double mhz = 1550 + (120 * std::sin(2 * std::numbers::pi * (now + phase)));
    launches.push_back({4096, mhz, 0.01 * 1980 / mhz});
    now += launches.back().seconds;
  }
  return launches;
}

}  // namespace

TEST_CASE("a sustained load's clock is its mean, wherever in its swing the timing begins") {
  const auto second = swinging_second(GENERATE(0.0, 0.25, 0.5, 0.75));
  const auto samples = sustained_samples(second, second);
  CHECK(samples.size() == kSustainedSamples);
  CHECK(median(collect(samples, &Reading::sm_mhz)) == near(1550, 0.002));
  CHECK(median(collect(samples, &Reading::value)) == near(4096));
}

TEST_CASE("a sustained load leaves out interrupted launches, and is void if most are") {
  auto heating = swinging_second(0);
  heating[7].value = 5600;
  auto timed = heating;
  for (std::size_t i = 0; i < timed.size(); i += 4) timed[i].value = 3000;
  for (const Reading& sample : sustained_samples(heating, timed)) CHECK(sample.value == near(4096));
  for (Reading& launch : timed) launch.value = 3900;
  CHECK_THROWS_AS(sustained_samples(heating, timed), Disturbed);
}

}  // namespace warpgauge
