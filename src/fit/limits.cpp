// A rate above what this device can physically do is a wrong measurement. The limits are the
// driver's, and the widths that other probes found.
#include <fmt/format.h>

#include "base/link_rates.hpp"
#include "fit/topics.hpp"
#include "profile/catalogue.hpp"

namespace warpgauge {
namespace {

// A figure in cycles is a difference of two timings, and can land just above an exact width.
constexpr double kCycleSlack = 1.02;

// Returns whether it was above.
bool reject_above(const std::string& key, double limit, const std::string& what,
                  Findings& findings) {
  const auto figure = findings.get(key);
  if (!figure || figure->value <= limit) return false;
  findings.withhold(key, {Status::invalid, "above " + what}, figure->value);
  return true;
}

void hold_to_pin_rate(const Evidence& evidence, Findings& findings) {
  const auto mhz = evidence.limit("max_memory_mhz");
  const auto bits = evidence.limit("memory_bus_bits");
  if (!mhz || !bits) {
    return findings.withhold("dram.pin_rate_gb_s",
                             {Status::skipped, "the driver gave no memory clock or bus width"});
  }
  const double pin_rate = 2 * *mhz * *bits / 8 / 1e3;
  findings.set("dram.pin_rate_gb_s", pin_rate);
  for (const char* key : {"dram.read_gb_s", "dram.write_gb_s", "dram.copy_gb_s", "dram.memcpy_gb_s",
                          "cp_async.dram_gb_s", "tma.dram_gb_s"}) {
    reject_above(key, pin_rate, fmt::format("the pin rate of {:.0f} GB/s", pin_rate), findings);
  }
}

// The best that the link can be, since it may change its state between probes.
void hold_to_pcie_rate(const Evidence& evidence, Findings& findings) {
  const auto generation = evidence.limit("pcie_max_generation");
  const auto lanes = evidence.limit("pcie_max_width");
  const auto rate = generation && lanes ? pcie_gb_s(*generation, *lanes) : std::nullopt;
  if (!rate || !evidence.host_link_is_pcie()) return;
  for (const MetricInfo& info : catalogue()) {
    if (topic_of(info.key) != "host" || info.quantity.unit != "GB/s") continue;
    const double limit = *rate * (info.key.ends_with("duplex_gb_s") ? 2 : 1);
    reject_above(info.key, limit,
                 fmt::format("the {:.1f} GB/s of PCIe Gen{} x{}", limit, *generation, *lanes),
                 findings);
  }
}

// `per_second` is the same figure on the whole GPU, and falls with it.
void hold_to_width(const std::string& per_cycle, const std::string& per_second, double width,
                   const std::string& what, Findings& findings) {
  const std::string limit = fmt::format("the {} a cycle that the SM's {} allow", width, what);
  if (reject_above(per_cycle, kCycleSlack * width, limit, findings) && !per_second.empty()) {
    reject_above(per_second, 0, limit, findings);
  }
}

void hold_to_sm_widths(Findings& findings) {
  if (const auto lanes = findings.get("sm.fp32_lanes")) {
    hold_to_width("fp32.flop_per_cycle", "fp32.tflop_s", 2 * lanes->value, "lanes", findings);
    hold_to_width("fp64.flop_per_cycle", "fp64.tflop_s", 2 * lanes->value, "lanes", findings);
  }
  const auto banks = findings.get("shared.banks");
  const auto bank_bytes = findings.get("shared.bank_width_bytes");
  if (!banks || !bank_bytes) return;
  const double width = banks->value * bank_bytes->value;
  hold_to_width("shared.read_bytes_per_cycle", "shared.read_gb_s", width, "banks", findings);
  hold_to_width("shared.write_bytes_per_cycle", "", width, "banks", findings);
}

}  // namespace

void fit_limits(const Evidence& evidence, Findings& findings) {
  hold_to_pin_rate(evidence, findings);
  hold_to_pcie_rate(evidence, findings);
  hold_to_sm_widths(findings);
}

}  // namespace warpgauge
