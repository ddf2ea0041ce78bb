#include "numerics/levels.hpp"

#include <cmath>
#include <functional>

#include "base/text.hpp"
#include "support/catch.hpp"
#include "support/synthetic.hpp"

namespace warpgauge {
namespace {

Curve sweep(const std::function<double(double)>& latency, int per_octave = 8) {
  Curve curve;
  for (int step = 0; step <= 18 * per_octave; ++step) {
    const double bytes = std::exp2(12 + (static_cast<double>(step) / per_octave));
    curve.push_back({bytes, {latency(bytes)}});
  }
  return curve;
}

Curve measured(const SyntheticGpu& gpu) {
  Curve curve;
  for (const Series& series : gpu.measure({find_probe("latency.global")})) {
    curve.push_back(
        {field<double>(series.params, "footprint_bytes").value_or(0), estimate_of(series)});
  }
  return curve;
}

std::string warnings_of(const Levels& found) { return joined(found.warnings, "\n"); }

}  // namespace

TEST_CASE("one to five levels are recovered through noise and spikes") {
  const std::size_t count = GENERATE(1, 2, 3, 4, 5);
  const double noise = GENERATE(0.0, 0.01, 0.03);
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    CAPTURE(count, noise, seed);
    SyntheticGpu gpu{.seed = seed, .noise = noise, .spikes = 0.03};
    gpu.levels.resize(count);
    const auto levels = find_levels(measured(gpu)).levels;
    REQUIRE(levels.size() == count);
    for (std::size_t i = 0; i < count; ++i) {
      CHECK(levels[i].latency.value == near(gpu.levels[i].cycles, 0.005 + (2 * noise)));
      REQUIRE(levels[i].capacity.has_value() == (i + 1 < count));
      if (const auto& capacity = levels[i].capacity) {
        CHECK(capacity->value == near(gpu.levels[i].capacity_bytes, 0.2));
      }
    }
  }
}

TEST_CASE("a capacity's interval holds the planted one") {
  int held = 0;
  for (std::uint64_t seed = 1; seed <= 50; ++seed) {
    const SyntheticGpu gpu{.seed = seed, .noise = 0.02, .spikes = 0};
    const auto levels = find_levels(measured(gpu)).levels;
    for (std::size_t i = 0; i < 4; ++i) {
      const auto [low, high] =
          levels.at(i).capacity.value_or(Estimate{}).interval.value_or(Interval{});
      CHECK(high < 1.5 * low);
      held += low <= gpu.levels[i].capacity_bytes && gpu.levels[i].capacity_bytes <= high ? 1 : 0;
    }
  }
  CHECK(held >= 190);
}

TEST_CASE("a capacity is a tenth of the way up a gentle rise") {
  const auto found = find_levels(sweep([](double bytes) {
    return 100 + (400 * std::clamp(std::log2(bytes / kMiB) / 2, 0.0, 1.0));
  }));
  REQUIRE(found.levels.size() == 2);
  CHECK(found.levels[0].capacity.value_or(Estimate{}).value == near(kMiB * std::exp2(0.2)));
}

TEST_CASE("a drift is no level") {
  const double per_octave = GENERATE(0.01, 0.02, 0.04);
  const auto found = find_levels(sweep([&](double bytes) {
    return bytes < kMiB ? 30 : 500 * (1 + (per_octave * std::log2(bytes / kMiB)));
  }));
  CHECK(found.levels.size() == 2);
}

TEST_CASE("a slow drift does not end a level") {
  const int per_octave = GENERATE(2, 8, 32);
  const auto found = find_levels(sweep(
      [](double bytes) {
        return bytes > 64 * kMiB ? 780 : 400 + (25 * std::max(0.0, std::log2(bytes / (8 * kMiB))));
      },
      per_octave));
  REQUIRE(found.levels.size() == 2);
  CHECK(found.levels[0].capacity.value_or(Estimate{}).value == near(64 * kMiB, 0.1));
}

TEST_CASE("the long rise of a cache with random replacement is no level") {
  const int per_octave = GENERATE(1, 2, 8, 40);
  const auto found = find_levels(sweep(
      [](double bytes) { return 400 - (370 * std::min(1.0, 64 * kKiB / bytes)); }, per_octave));
  REQUIRE(found.levels.size() == 2);
  CHECK(found.levels[1].latency.value == near(400, 0.02));
}

TEST_CASE("a noisy tail is named, and gives no level") {
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    const auto found = find_levels(sweep(
        [&](double bytes) {
          if (bytes < 32 * kMiB) return bytes < 128 * kKiB ? 30.0 : 250.0;
          return 600 * std::exp2(static_cast<double>(random() % 1000) / 600);
        },
        4));
    CHECK(found.levels.size() == 2);
    CHECK_THAT(warnings_of(found), has_text("noise"));
  }
}

TEST_CASE("a curve that starts or ends on a rise says so") {
  const auto found = find_levels(sweep([](double bytes) {
    return 100 * std::min(1.0, bytes / (32 * kKiB)) * std::max(1.0, bytes / (256 * kMiB));
  }));
  CHECK(found.levels.size() == 1);
  CHECK_THAT(warnings_of(found), has_text("a nearer level") && has_text("a further level"));
}

TEST_CASE("a curve that decides nothing gives no level") {
  CHECK(find_levels({{1024, {30}}, {2048, {30}}}).levels.empty());
  CHECK(find_levels(sweep([](double bytes) { return std::sqrt(bytes); })).levels.empty());
  CHECK(find_levels(sweep([](double bytes) { return std::pow(bytes, 0.15); })).levels.empty());
  // Bandwidth, passed by mistake.
  CHECK(find_levels(sweep([](double bytes) { return bytes < kMiB ? 9000 : 3000; })).levels.empty());
}

}  // namespace warpgauge
