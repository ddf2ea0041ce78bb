// The host link. Its state and its rate are judged apart, and confirm each other.
#include <fmt/format.h>

#include <algorithm>

#include "check/examination.hpp"
#include "hardware/laws.hpp"
#include "topics/link.hpp"
#include "topics/telemetry.hpp"

namespace warpgauge {
namespace {

struct Pcie {
  Number generation;
  Number width;

  [[nodiscard]] Number gb_s() const { return pcie_gb_s(generation, width); }
};

Number fastest_copy(const Examination& gpu) {
  return larger(gpu.value(link::kPinnedH2d.rate), gpu.value(link::kPinnedD2h.rate));
}

Pcie published_pcie(const Examination& gpu) {
  return {gpu.sheet.pcie_generation, gpu.sheet.pcie_width};
}

// NVML's highest state is the most that the card and its slot allow together.
Pcie expected_pcie(const Examination& gpu) {
  return {
      gpu.policy.pcie_generation.otherwise(
          smaller(gpu.sheet.pcie_generation, gpu.device.pcie_max_generation)),
      gpu.policy.pcie_width.otherwise(smaller(gpu.sheet.pcie_width, gpu.device.pcie_max_width))};
}

// A Gen6 link often ends at a switch, behind which the host is Gen5.
Number due_gb_s(const Examination& gpu, const Pcie& expected) {
  constexpr double kHostGeneration = 5;
  const Number by_host = Pcie{kHostGeneration, expected.width}.gb_s();
  const bool may_end_at_switch = expected.generation > kHostGeneration &&
                                 !gpu.policy.pcie_generation && !(fastest_copy(gpu) > by_host);
  return may_end_at_switch ? by_host : expected.gb_s();
}

// Returns the cause, if the link has trained low.
Cause examine_link_state(Examination& gpu, const Pcie& expected) {
  const Pcie seen{gpu.value(link::kPcieGeneration), gpu.value(link::kPcieWidth)};
  const Pcie declared{gpu.policy.pcie_generation, gpu.policy.pcie_width};
  const bool disproved = fastest_copy(gpu) > seen.gb_s();
  Cause found = Cause::none;
  for (const auto& [figure, part, cause] :
       {std::tuple{&link::kPcieGeneration, &Pcie::generation, Cause::old_link},
        {&link::kPcieWidth, &Pcie::width, Cause::narrow_link}}) {
    Ruling& ruling = gpu.hold_count(*figure, gpu.device.is_whole() ? expected.*part : Number(),
                                    seen.*part, cause);
    ruling.datasheet = published_pcie(gpu).*part;
    const char* prefix = cause == Cause::old_link ? "Gen" : "x";
    if (ruling.verdict != Verdict::fail) {
      if (!(declared.*part) && !disproved && ruling.ceiling < ruling.datasheet &&
          !(seen.*part >= ruling.datasheet))
        ruling.conclude(Verdict::warn, cause,
                        fmt::format("the slot offers {0}{1}, where the card has {0}{2}", prefix,
                                    ruling.ceiling.value_or(0), ruling.datasheet.value_or(0)));
      continue;
    }
    if (disproved) {
      ruling.conclude(Verdict::unjudged, Cause::none,
                      "copies are faster than that state allows, so it was misread");
      continue;
    }
    ruling.detail = fmt::format("{0}{1} under load, not {0}{2}", prefix,
                                ruling.measured.value_or(0), ruling.ceiling.value_or(0));
    found = cause;
  }
  return found;
}

// Behind a link at full width and speed, a shortfall is the host's, and no reason to take the GPU
// out.
void blame_host(const Examination& gpu, const link::Direction& direction, Ruling& ruling) {
  const double measured = ruling.measured.value_or(0);
  const Number best_node = gpu.value(direction.best_node);
  const bool several_nodes = gpu.value(direction.worst_node).has_value();
  // Under what half of the link would carry, neither its state nor a far socket is an excuse.
  constexpr double kHalfLink = 0.4;
  if (larger(measured, several_nodes ? best_node : Number()) < kHalfLink * ruling.ceiling) return;
  if (member(gpu.profile.run, telemetry::kCpusNearGpu.name) == false ||
      (several_nodes && best_node > 1.1 * measured)) {
    return ruling.conclude(Verdict::warn, Cause::remote_numa, ruling.detail);
  }
  ruling.conclude(Verdict::warn, Cause::slow_host, ruling.detail);
}

}  // namespace

Number expected_pcie_gb_s(const Examination& gpu) { return expected_pcie(gpu).gb_s(); }

Number pcie_limit(const Examination& gpu) {
  return larger(larger(published_pcie(gpu).gb_s(), expected_pcie_gb_s(gpu)),
                pcie_gb_s(gpu.device.pcie_max_generation, gpu.device.pcie_max_width));
}

void examine_host_link(Examination& gpu) {
  Expected rate{.required = true};
  Cause state = Cause::none;
  if (gpu.device.host_link == HostLink::pcie || gpu.device.host_link == HostLink::unknown) {
    const Pcie expected = expected_pcie(gpu);
    state = examine_link_state(gpu, expected);
    rate.datasheet = published_pcie(gpu).gb_s();
    rate.ceiling = due_gb_s(gpu, expected);
    rate.estimate = 0.76;
    rate.confirmed = state != Cause::none;
    rate.physical_limit = pcie_limit(gpu);
  } else {
    rate.datasheet = rate.ceiling = rate.physical_limit = gpu.sheet.c2c_gb_s;
    rate.estimate = 0.65;
  }

  // The host's processor encrypts each copy, and sets its rate.
  if (gpu.device.encrypts_copies()) rate.ceiling = {};

  for (const link::Direction& direction : {link::kH2d, link::kD2h}) {
    Ruling& ruling =
        gpu.hold(direction.pinned.rate, rate, state == Cause::none ? Cause::slow_link : state);
    if (is_short(ruling, Cause::slow_link)) blame_host(gpu, direction, ruling);

    // What GPUs share is the host's design, so it has no ceiling, and is held against siblings
    // alone.
    if (gpu.value(direction.together))
      gpu.hold(direction.together, {.physical_limit = rate.physical_limit}, Cause::slow_host);
  }
}

}  // namespace warpgauge
