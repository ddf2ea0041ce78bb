// The soak. Products and DRAM traffic take turns of milliseconds, which the power controller sees
// as one load, while each rate stays that of its own part of the chip. Each window is a case, so a
// soak that is cut short keeps what it saw.
#include "topics/soak.hpp"

#include <fmt/format.h>

#include <set>

#include "base/statistics.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "harness/plan.hpp"
#include "soak/march.hpp"
#include "soak/products.hpp"

namespace warpgauge {
namespace {

constexpr double kMostWindows = 600;

// NVML's readings over a window: the median power, the highest temperature and every reason.
class WindowState {
 public:
  void add(const Fields& now) {
    if (const Number watts = telemetry::kPower.in(now)) watts_.push_back(*watts);
    hottest_ = larger(hottest_, telemetry::kTemperature.in(now));
    if (const auto names = telemetry::kThrottleReasons.in(now)) {
      for (const std::string_view name : split(*names, ',')) reasons_.emplace(name);
    }
  }

  [[nodiscard]] Fields fields() const {
    Fields all;
    if (!watts_.empty()) all.insert(telemetry::kPower(median(watts_)));
    if (hottest_) all.insert(telemetry::kTemperature(*hottest_));
    if (!reasons_.empty())
      all.insert(
          telemetry::kThrottleReasons(joined({reasons_.upper_bound(""), reasons_.end()}, ",")));
    return all;
  }

 private:
  std::vector<double> watts_;
  Number hottest_;
  std::set<std::string> reasons_;
};

class SoakLoad {
 public:
  explicit SoakLoad(const Gpu& gpu)
      : gpu_(gpu),
        products_(prepare_products(gpu)),
        march_(gpu, products_.bytes, fresh_random_pattern()) {}

  // Medians leave out the turns that a desktop interrupts. The clock is a mean, so that a brief
  // slowdown counts.
  Trial run_until(double end) {
    std::vector<double> work;
    std::vector<double> dram_rates;
    double mhz_sum = 0;
    WindowState state;
    const Stopwatch window;
    do {
      const std::string when = fmt::format("after {:.0f} s of the soak", watch_.seconds());
      products_.exact(when);
      const double second_ends = std::min(end, watch_.seconds() + 1);
      do {
        const Reading reading = products_.random(when);
        work.push_back(reading.value);
        mhz_sum += reading.sm_mhz;
        dram_rates.push_back(march_.step(fresh_random_pattern(), when).value);
      } while (watch_.seconds() < second_ends);
      state.add(gpu_.nvml.state());
    } while (watch_.seconds() < end);

    const Reading reading{median(work), mhz_sum / static_cast<double>(work.size()),
                          window.seconds()};
    const Fields seen{soak::kAt(std::round(100 * watch_.seconds()) / 100),
                      soak::kDramRate(std::round(10 * median(dram_rates)) / 10),
                      kFootprint(static_cast<double>(march_.bytes()))};
    return {[reading] { return reading; },
            merged(merged(products_.instruction, state.fields()), seen)};
  }

 private:
  const Gpu& gpu_;
  Products products_;
  March march_;
  Stopwatch watch_;
};

// Every bit holds each value beside each value of its neighbours in a byte. Random words tell
// addresses apart.
std::vector<std::pair<std::string, WordPattern>> test_patterns() {
  constexpr std::uint64_t kEveryByte = 0x0101010101010101;
  std::vector<std::pair<std::string, WordPattern>> patterns;
  for (const unsigned byte : {0x00, 0x55, 0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80}) {
    for (const unsigned shown : {byte, byte ^ 0xffU})
      patterns.push_back({fmt::format("{:#04x}", shown), {.flipped = shown * kEveryByte}});
  }
  WordPattern random = fresh_random_pattern();
  patterns.emplace_back("random", random);
  random.flipped = ~random.flipped;
  patterns.emplace_back("inverted", random);
  return patterns;
}

}  // namespace

template <>
Plan plan_of<soak::kLoad>(const Target& target) {
  const double windows = std::clamp(std::floor(target.soak_seconds), 1.0, kMostWindows);
  const auto window = [windows, seconds = target.soak_seconds,
                       load = Shared<std::unique_ptr<SoakLoad>>()](std::size_t before) {
    const auto prepare = [=](Gpu& gpu) {
      require_room_for_load(gpu);
      return load.get([&] { return std::make_unique<SoakLoad>(gpu); })
          ->run_until(seconds * static_cast<double>(before + 1) / windows);
    };
    return before < static_cast<std::size_t>(windows)
               ? std::vector{Case{.params = {}, .prepare = prepare, .items = 1}}
               : std::vector<Case>{};
  };
  return {.cases = window(0),
          .refine = [window](const std::vector<Outcome>& done) { return window(done.size()); },
          .is_watched = false};
}

template <>
Plan plan_of<soak::kMemory>(const Target& /*target*/) {
  const auto patterns = test_patterns();
  const Shared<std::unique_ptr<March>> shared;
  Plan plan{.is_watched = false};
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    const auto prepare = [=](Gpu& gpu) {
      March& march =
          *shared.get([&] { return std::make_unique<March>(gpu, 0, patterns[i].second); });
      const auto pass = [=, &march] {
        double seconds = 0;
        do {
          seconds += march
                         .step(patterns[(i + 1) % patterns.size()].second,
                               "in the pattern " + patterns[i].first)
                         .seconds;
        } while (!march.is_between_passes());
        return Reading{2e-9 * static_cast<double>(march.bytes()) / seconds, 0, seconds};
      };
      return Trial{pass, {kFootprint(static_cast<double>(march.bytes()))}};
    };
    plan.cases.push_back(
        {.params = {soak::kPattern(patterns[i].first)}, .prepare = prepare, .items = 1});
  }
  return plan;
}

}  // namespace warpgauge
