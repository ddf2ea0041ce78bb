

#include "numerics/line.hpp"
#include "support/catch.hpp"
#include "support/synthetic.hpp"

namespace warpgauge {

TEST_CASE("a line ignores an outlier wherever it lies") {
  const std::size_t spoilt = GENERATE(range(0, 10));
  std::vector<Point> points;
  for (int power = 0; power < 10; ++power) {
    const double x = 1U << (2U * power);
    points.push_back({x, {5 + (x / 100)}});
  }
  points[spoilt].y.value *= 3;
  const Line line = fit_line(points).value_or(Line{});
  CHECK(line.intercept.value == near(5, 1e-6));
  CHECK(line.slope.value == near(0.01, 1e-6));
  CHECK(line.residuals.at(spoilt) == near(2.0 / 3));
}

TEST_CASE("a line's interval holds the planted slope about as often as it says") {
  int held = 0;
  for (std::uint64_t seed = 1; seed <= 200; ++seed) {
    const SyntheticGpu gpu{.seed = seed, .noise = 0.03};
    std::vector<Point> points;
    for (const Series& series : gpu.measure({find_probe("launch.graph")})) {
      if (!includes(series.params, {{"step", "replay"}})) continue;
      points.push_back({field<double>(series.params, "nodes").value_or(0), estimate_of(series)});
    }
    const auto [low, high] = fit_line(points).value_or(Line{}).slope.interval.value_or(Interval{});
    CHECK(high - low < 0.4 * gpu.graph_node_us);
    held += low <= gpu.graph_node_us && gpu.graph_node_us <= high ? 1 : 0;
  }
  CHECK(held >= 180);
}

TEST_CASE("points that do not decide a line give none") {
  CHECK_FALSE(fit_line({{1, {2}}, {2, {3}}}));
  CHECK_FALSE(fit_line({{4, {2}}, {4, {3}}, {4, {5}}}));
}

}  // namespace warpgauge
