// The soak: whether it ran as asked, and whether the GPU kept its rates and its temperature.
#include <fmt/format.h>

#include "base/units.hpp"
#include "check/examination.hpp"
#include "topics/soak.hpp"

namespace warpgauge {
namespace {

// A sound GPU loses a little as it warms, since it then leaks more power.
constexpr double kHeldShare = 0.98;

void examine_extent(Examination& gpu, double asked_seconds) {
  Ruling& time = gpu.hold(soak::kSeconds, {.required = true}, Cause::no_figure);
  if (time.measured < 0.98 * asked_seconds) {
    time.conclude(
        Verdict::inconclusive, Cause::no_figure,
        fmt::format("the soak ended after {:.0f} of {:.0f} s", *time.measured, asked_seconds));
  } else if (time.measured) {
    time.verdict = Verdict::pass;
  }

  Ruling& memory = gpu.hold(soak::kTestedMemory, {}, Cause::no_figure);
  memory.ceiling = gpu.device.memory_bytes;
  // A context and the driver keep up to this much.
  if (memory.measured >= (0.95 * memory.ceiling) - kGiB) {
    memory.verdict = Verdict::pass;
  } else if (memory.ceiling) {
    memory.conclude(Verdict::warn, Cause::untested_memory,
                    memory.measured
                        ? fmt::format("only {} of {} was tested", format_bytes(*memory.measured),
                                      format_bytes(*memory.ceiling))
                        : memory.detail);
  }
}

void examine_temperature(Examination& gpu) {
  if (!gpu.value(soak::kTemperature)) return;
  Ruling& ruling = gpu.hold(soak::kTemperature, {}, Cause::heat);
  ruling.ceiling = gpu.throttle_temperature();
  ruling.conclude(Verdict::pass, Cause::none, "");
  if (ruling.measured >= ruling.ceiling)
    ruling.conclude(Verdict::warn, Cause::heat,
                    fmt::format("it reached {} C, and slows down from {} C", *ruling.measured,
                                *ruling.ceiling));
}

}  // namespace

void examine_soak(Examination& gpu) {
  const Number asked_seconds = number_of(member(gpu.profile.run, soak::kAskedSeconds));
  if (!asked_seconds) return;
  examine_extent(gpu, *asked_seconds);
  examine_temperature(gpu);
  // Nothing else can explain a rate that falls under one load, so these need no other evidence.
  const Cause cause = gpu.is_hot() ? Cause::heat : Cause::sag;
  for (const FigureInfo* held : {&soak::kTensorHeld, &soak::kDramHeld}) {
    Ruling& ruling = gpu.hold(
        *held, {.ceiling = 1, .estimate = kHeldShare, .required = true, .confirmed = true}, cause);
    if (is_short(ruling, cause))
      ruling.detail =
          fmt::format("it sagged by {:.0f}% during the soak", 100 * (1 - *ruling.measured));
  }
}

}  // namespace warpgauge
