// The SMs, their clock, and what lowers it: power and heat.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "check/examination.hpp"
#include "profile/models.hpp"
#include "topics/compute.hpp"
#include "topics/layout.hpp"
#include "topics/memory.hpp"
#include "topics/telemetry.hpp"

namespace warpgauge {
namespace {

// The shares of the boost clock that a healthy card is estimated to hold. One that has only its
// slot's power gives up much of it.
struct PowerClass {
  double most_watts;
  double light_load;
  double full_load;
};
constexpr std::array kPowerClasses{PowerClass{100, 0.85, 0.55}, PowerClass{350, 0.95, 0.8},
                                   PowerClass{INFINITY, 0.95, 0.9}};

Number default_watts(const Examination& gpu) {
  return gpu.device.default_power_limit_w.otherwise(gpu.sheet.power_w);
}

const PowerClass& power_class(const Examination& gpu) {
  const double watts = default_watts(gpu).value_or(gpu.device.is_integrated() ? 0 : INFINITY);
  return *std::ranges::lower_bound(kPowerClasses, watts, {}, &PowerClass::most_watts);
}

// Voltage falls with the clock, so the clock falls no faster than the root of the power. A locked
// clock has given up some of that already.
double power_derating(const Examination& gpu) {
  const double share = (gpu.policy.power_limit_w / default_watts(gpu)).value_or(1);
  return std::min(1.0, std::sqrt(share) * (gpu.boost_mhz() / gpu.due_mhz()).value_or(1));
}

bool has_low_power_limit(const Examination& gpu) {
  return gpu.fell_short(&Device::power_limit_w) || gpu.throttled_by("hw_power_brake");
}

void examine_sm_count(Examination& gpu) {
  const Number expected = gpu.device.is_whole() ? gpu.due_sms() : Number();
  const Number seen = gpu.value(layout::kSmCount);
  const Number count = seen ? smaller(seen, gpu.device.sm_count) : seen;
  Ruling& ruling = gpu.hold_count(layout::kSmCount, expected, count, Cause::missing_sms);
  ruling.datasheet = gpu.sheet.sm_count;
  ruling.required = true;
  if (!count) return rule_on_absence(ruling, gpu.profile.find(ruling.key));
  if (*count <= 0) ruling.conclude(Verdict::fail, Cause::zero, "no SM ran a block");
  if (seen > expected && count >= expected) {
    ruling.conclude(Verdict::inconclusive, Cause::impossible,
                    fmt::format("{} where the GPU has {}", *seen, *expected));
  }
}

void examine_slowest_sm(Examination& gpu, const FigureInfo& figure, const Expected& expected,
                        const Param<>& column) {
  Ruling& ruling = gpu.hold(figure, expected, Cause::slow_sm);
  if (!is_short(ruling, Cause::slow_sm)) return;
  const Points rates = read_curve(gpu.profile, {layout::kSms, layout::kSms.sm, column});
  if (!rates.empty())
    ruling.detail +=
        fmt::format(", on SM {}", std::ranges::min(rates, {}, &Points::value_type::second).first);
}

// It is taken first of all, when a GPU may still be waking up. FP32's clock then shows that.
void examine_clock(Examination& gpu) {
  const Expected expected = with_clock_factors(
      gpu, {.datasheet = gpu.sheet.boost_mhz, .ceiling = gpu.due_mhz(), .estimate = 1}, false);
  const Cause cause = why_clock_is_low(gpu, false);
  Ruling& ruling = gpu.hold(memory::kSmClock, expected, cause);
  const Metric* later = gpu.profile.find(compute::kFp32.tflop_s->key);
  if (!is_short(ruling, cause) || later == nullptr || !later->sm_mhz) return;
  const Metric clock{.status = Status::ok, .value = later->sm_mhz, .unit = ruling.unit.str()};
  if (gpu.ruling_on(memory::kSmClock, &clock, expected, cause).verdict != Verdict::pass) return;
  ruling.conclude(
      Verdict::warn, Cause::unsettled,
      fmt::format("{}, but later probes ran at {:.0f} MHz", ruling.detail, *later->sm_mhz));
  ruling.is_settled = false;
}

}  // namespace

// A healthy GPU meets its power cap under tensor load too, so that reason alone says little.
Cause why_clock_is_low(const Examination& gpu, bool under_load) {
  if (gpu.is_hot()) return Cause::heat;
  if (has_low_power_limit(gpu)) return Cause::power_cap;
  const bool only_under_load = under_load && !gpu.fell_short(memory::kSmClock);
  return only_under_load && gpu.throttled_by("power_cap") ? Cause::power_cap : Cause::low_clock;
}

Expected with_clock_factors(const Examination& gpu, Expected expected, bool under_load) {
  const PowerClass& power = power_class(gpu);
  expected.estimate = expected.estimate * (under_load ? power.full_load : power.light_load);
  expected.confirmed = gpu.is_hot() || has_low_power_limit(gpu);
  expected.derating = under_load ? power_derating(gpu) : 1;
  return expected;
}

void examine_sms(Examination& gpu) {
  examine_sm_count(gpu);
  examine_slowest_sm(gpu, layout::kSlowestFp32, {.ceiling = 1, .estimate = 0.98},
                     layout::kSms.fp32_rate);
  examine_slowest_sm(gpu, layout::kSlowestL2Read, {.ceiling = 1}, layout::kSms.l2_rate);

  // A site may lower the limit on purpose. The rates say whether that costs too much.
  Ruling& power = gpu.hold(&Device::power_limit_w, "W",
                           {.datasheet = gpu.sheet.power_w,
                            .ceiling = gpu.policy.power_limit_w.otherwise(default_watts(gpu)),
                            .estimate = 1},
                           Cause::power_cap);
  power.verdict = std::min(power.verdict, Verdict::warn);
  if (gpu.overheated()) {
    gpu.remark("run.throttle_reasons", Verdict::warn, Cause::heat,
               "the GPU lowered its clock to keep cool");
  } else if (gpu.throttled_by("hw_power_brake") || gpu.throttled_by("hw_slowdown")) {
    gpu.remark("run.throttle_reasons", Verdict::warn, Cause::hardware_slowdown,
               gpu.throttled_by("hw_power_brake") ? "the power brake was applied"
                                                  : "the hardware cut its clock");
  }
  examine_clock(gpu);
}

}  // namespace warpgauge
