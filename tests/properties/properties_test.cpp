// What must hold of the readers and the fits for any input, tried on seeded random ones.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "base/files.hpp"
#include "base/text.hpp"
#include "fit/curve_file.hpp"
#include "fit/fit.hpp"
#include "numerics/levels.hpp"
#include "numerics/line.hpp"
#include "numerics/staircase.hpp"
#include "profile/table.hpp"
#include "support/planted.hpp"
#include "support/synthetic.hpp"

namespace warpgauge {
namespace {

class Dice {
 public:
  explicit Dice(int seed) : random_(static_cast<std::uint64_t>(seed)) {}
  std::size_t below(std::size_t count) { return random_() % count; }
  double between(double low, double high) {
    return std::lerp(low, high, static_cast<double>(random_() >> 11U) * 0x1p-53);
  }
  template <class List>
  auto& one_of(List& list) {
    return list[below(std::size(list))];
  }
  template <class List>
  void shuffle(List& list) {
    for (std::size_t i = list.size(); i > 1; --i) std::swap(list[i - 1], list[below(i)]);
  }

  // Overwrites, cuts out, repeats or inserts a few short stretches.
  std::string damaged(std::string text) {
    static const std::vector<std::string> inserts{
        "\"", "{", "]", ",", "\n", "-", "e99", "null", "\xff", ";", "0", std::string(1, '\0')};
    for (std::size_t edits = 1 + below(3); edits > 0; --edits) {
      const std::size_t at = below(text.size());
      const std::size_t kind = below(4);
      if (kind == 0) text[at] = static_cast<char>(below(256));
      if (kind == 1) text.erase(at, below(12));
      if (kind == 2) text.insert(at, text.substr(below(text.size()), below(40)));
      if (kind == 3) text.insert(at, one_of(inserts));
    }
    return text;
  }

 private:
  std::mt19937_64 random_;
};

const Recording& recorded() { return recording_of("h100-sxm"); }

// It is written without NaN, reads back the same, and each figure has a value or a reason.
void check_is_sound(const Profile& profile) {
  const std::string text = to_text(profile);
  const Profile again = parse_profile(text);
  CHECK((to_text(again) == text));
  CHECK(std::ranges::all_of(again.metrics, [](const Metric& metric) {
    return metric.value ? *metric.value >= 0 : !metric.reason.empty();
  }));
}

// Any other exception fails the test, as a crash does.
template <class Read>
int count_refusals(const std::string& text, int tries, Read read) {
  int refused = 0;
  for (int seed = 0; seed < tries; ++seed) {
    CAPTURE(seed);
    try {
      read(Dice(seed).damaged(text));
    } catch (const InputError& error) {
      CHECK_FALSE(trim(error.what()).empty());
      ++refused;
    }
  }
  return refused;
}

Curve random_staircase(Dice& dice, SyntheticGpu& planted) {
  planted.levels.clear();
  double cycles = dice.between(10, 60);
  double capacity = dice.between(16, 200) * kKiB;
  for (std::size_t count = 2 + dice.below(3); count > 0; --count) {
    planted.levels.push_back({cycles, count == 1 ? 0 : capacity});
    cycles *= dice.between(1.6, 5);
    capacity *= dice.between(4, 40);
  }
  Curve curve;
  for (int step = 0; 2048 * std::exp2(step / 8.0) < capacity; ++step) {
    const double bytes = std::round(2048 * std::exp2(step / 8.0));
    curve.push_back({bytes, {planted.latency_at(bytes) * dice.between(0.99, 1.01)}});
  }
  return curve;
}

}  // namespace

TEST_CASE("property: damaged samples are refused with a cause, or fit to a sound profile") {
  std::string text = R"({"kind":"header","schema":1,"device":{"sm_count":20,"l2_bytes":25165824}})"
                     "\n";
  for (const char* probe :
       {"latency.shared", "bandwidth.dram", "latency.sector", "launch.stream"}) {
    for (const Series& series : SyntheticGpu{}.measure({find_probe(probe)}))
      text += to_line(series);
  }
  const int refused = count_refusals(text, 60, [](const std::string& damaged) {
    check_is_sound(fit_profile(parse_recording(damaged)));
  });
  CHECK(refused > 10);
  CHECK(refused < 60);
}

TEST_CASE("property: a damaged profile is refused with a cause, or can be shown") {
  Profile profile = fit_profile(recorded());
  profile.models = Json::object();
  profile.metrics.resize(30);
  const int refused = count_refusals(to_text(profile), 400, [](const std::string& damaged) {
    const std::string table = render_table(parse_profile(damaged), false);
    CHECK(table.find('\x1b') == std::string::npos);
  });
  CHECK(refused > 100);
  CHECK(refused < 400);
}

TEST_CASE("property: a damaged curve is refused with a cause, or gives levels in order") {
  std::string text = "size_kib;latency_ns\n";
  for (int kib = 2; kib < 200; kib += 3) text += fmt::format("{};{},5\n", kib, kib < 60 ? 20 : 90);
  const int refused = count_refusals(text, 600, [](const std::string& damaged) {
    const auto levels = find_levels(parse_curve(damaged).points).levels;
    CHECK(
        std::ranges::is_sorted(levels, {}, [](const Level& level) { return level.latency.value; }));
  });
  CHECK(refused > 100);
  CHECK(refused < 600);
}

TEST_CASE("property: wild readings, parameters and losses still fit to a sound profile") {
  const int seed = GENERATE(range(0, 12));
  CAPTURE(seed);
  Dice dice(seed);
  const std::vector<double> wild{0, -1, 1e-300, 1e-8, 0.5, 1, 4294967296, 1e18, -1e18};
  Recording recording = recorded();
  for (int edit = 0; edit < 40 * (1 + seed); ++edit) {
    Series& series = dice.one_of(recording.series);
    const std::size_t kind = dice.below(4);
    if (kind == 0) std::ranges::fill(series.samples, dice.one_of(wild));
    if (kind == 1) std::ranges::fill(series.sm_mhz, dice.one_of(wild));
    if (kind == 2) series = dice.one_of(recording.series);
    if (kind == 3 && !series.params.empty()) {
      std::next(series.params.begin(), dice.below(series.params.size()))->second =
          dice.one_of(wild);
    }
  }
  check_is_sound(fit_profile(recording));
}

TEST_CASE("property: the order of the cases changes no metric") {
  Dice dice(GENERATE(range(0, 3)));
  Recording recording = recorded();
  dice.shuffle(recording.series);
  dice.shuffle(recording.gaps);
  Profile shuffled = fit_profile(recording);
  const Profile clean = fit_profile(recorded());
  for (const Metric& metric : clean.metrics) {
    CAPTURE(metric.key);
    CHECK(metric_of(shuffled, metric.key).value == metric.value);
    CHECK(metric_of(shuffled, metric.key).status == metric.status);
  }
}

TEST_CASE("property: a staircase comes back from any delimiter, decimal mark, unit and order") {
  const int seed = GENERATE(range(0, 60));
  CAPTURE(seed);
  Dice dice(seed);
  SyntheticGpu planted;
  Curve curve = random_staircase(dice, planted);
  dice.shuffle(curve);

  const char delimiter = std::string_view(",;\t |")[dice.below(5)];
  const bool decimal_comma = delimiter != ',' && dice.below(2) == 0;
  const bool in_kib = dice.below(2) == 0;
  std::string text =
      fmt::format("{}{}{}latency_cycles\n", dice.below(2) == 0 ? "A title\n\n# a remark\n" : "",
                  in_kib ? "size_kib" : "size_bytes", delimiter);
  for (const Point& point : curve) {
    std::string row =
        fmt::format("{}{}{:.5f}\n", point.x / (in_kib ? 1024 : 1), delimiter, point.y.value);
    if (decimal_comma) std::ranges::replace(row, '.', ',');
    text += row;
  }

  const auto levels = find_levels(parse_curve(text).points).levels;
  REQUIRE(levels.size() == planted.levels.size());
  for (std::size_t i = 0; i < levels.size(); ++i) {
    CHECK(levels[i].latency.value == near(planted.levels[i].cycles));
    CHECK(levels[i].capacity.value_or(Estimate{}).value ==
          near(planted.levels[i].capacity_bytes, 0.08));
  }
}

TEST_CASE("property: a line comes back through noise and a few outliers, at any scale") {
  Dice dice(GENERATE(range(0, 40)));
  const double fixed = std::exp(dice.between(-10, 10));
  const double slope = fixed * std::exp(dice.between(-8, -3));
  std::vector<Point> points;
  for (int power = 0; power < 20; ++power) {
    const double x = std::exp2(power);
    points.push_back({x, {(fixed + (slope * x)) * dice.between(0.99, 1.01)}});
  }
  for (int outlier = 0; outlier < 3; ++outlier) dice.one_of(points).y.value *= dice.between(2, 9);
  const Line line = fit_line(points).value_or(Line{});
  CHECK(line.intercept.value == near(fixed, 0.03));
  CHECK(line.slope.value == near(slope, 0.03));
}

TEST_CASE("property: a rising fit rises, and no constant is nearer") {
  Dice dice(GENERATE(range(0, 40)));
  std::vector<double> values(1 + dice.below(200));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = dice.between(0, 50) + (0.1 * i);
  const auto fitted = isotonic_fit(values);
  REQUIRE(fitted.size() == values.size());
  CHECK(std::ranges::is_sorted(fitted));
  CHECK(isotonic_fit(fitted) == fitted);
  const double middle = median(values);
  double gain = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    gain += std::abs(values[i] - middle) - std::abs(values[i] - fitted[i]);
  CHECK(gain > -1e-9);
}

}  // namespace warpgauge
