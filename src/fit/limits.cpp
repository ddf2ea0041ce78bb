// A rate above what this device can physically do is a wrong measurement. The limits are the
// driver's, and the widths that other probes found.
#include <fmt/format.h>

#include "fit/topics.hpp"
#include "hardware/laws.hpp"
#include "topics/compute.hpp"
#include "topics/link.hpp"
#include "topics/memory.hpp"
#include "topics/paths.hpp"

namespace warpgauge {
namespace {

// A figure in cycles is a difference of two timings, and can land just above an exact width.
constexpr double kCycleSlack = 1.02;

// Returns whether it was above.
bool reject_above(const FigureInfo& figure, double limit, const std::string& what,
                  Findings& findings) {
  const auto found = findings.get(figure);
  if (!found || found->value <= limit) return false;
  findings.withhold(figure, {Status::invalid, "above " + what}, found->value);
  return true;
}

void hold_to_pin_rate(const Evidence& evidence, Findings& findings) {
  // GB10 gives the data rate, and Jetson a fraction of it.
  if (evidence.device.is_integrated()) {
    return findings.withhold(
        memory::kPinRate,
        {Status::not_applicable, "an integrated GPU's memory clock does not give its data rate"});
  }
  const Number rate = evidence.device.pin_rate_gb_s();
  if (!rate)
    return findings.withhold(memory::kPinRate,
                             {Status::skipped, "the driver gave no memory clock or bus width"});
  const double pin_rate = *rate;
  findings.set(memory::kPinRate, pin_rate);
  for (const FigureInfo& figure :
       Figures{memory::kDramRead, memory::kDramWrite, memory::kDramCopy, memory::kDramMemcpy,
               paths::kCpAsyncRate, paths::kTmaRate}) {
    reject_above(figure, pin_rate, fmt::format("the pin rate of {:.0f} GB/s", pin_rate), findings);
  }
}

// The best that the link can be, since it may change its state between probes.
void hold_to_pcie_rate(const Evidence& evidence, Findings& findings) {
  const Device& gpu = evidence.device;
  const Number rate = pcie_gb_s(gpu.pcie_max_generation, gpu.pcie_max_width);
  if (!rate || gpu.host_link != HostLink::pcie) return;
  for (const FigureInfo& figure : link::topic.figures) {
    if (figure.source.probe->joins_gpus() || figure.quantity.unit != kRate.unit) continue;
    const double limit =
        *rate * (&figure == &link::kDuplex || &figure == &link::kKernelDuplex ? 2 : 1);
    reject_above(figure, limit,
                 fmt::format("the {:.1f} GB/s of PCIe Gen{} x{}", limit, *gpu.pcie_max_generation,
                             *gpu.pcie_max_width),
                 findings);
  }
}

// `per_second` is the same figure on the whole GPU, and falls with it.
void hold_to_width(const FigureInfo& per_cycle, const FigureInfo* per_second, double width,
                   const std::string& what, Findings& findings) {
  const std::string limit = fmt::format("the {} per cycle that the SM's {} allow", width, what);
  if (reject_above(per_cycle, kCycleSlack * width, limit, findings) && per_second != nullptr)
    reject_above(*per_second, 0, limit, findings);
}

void hold_to_sm_widths(Findings& findings) {
  if (const auto lanes = findings.get(compute::kFp32Lanes)) {
    for (const auto* fma : {&compute::kFp32, &compute::kFp64})
      hold_to_width(fma->per_cycle, fma->tflop_s, 2 * lanes->value, "lanes", findings);
  }
  const auto banks = findings.get(memory::kBanks);
  const auto bank_bytes = findings.get(memory::kBankWidth);
  if (!banks || !bank_bytes) return;
  const double width = banks->value * bank_bytes->value;
  hold_to_width(memory::kSharedRead, &memory::kAllSharedRead, width, "banks", findings);
  hold_to_width(memory::kSharedWrite, nullptr, width, "banks", findings);
}

}  // namespace

void hold_to_limits(const Evidence& evidence, Findings& findings) {
  hold_to_pin_rate(evidence, findings);
  hold_to_pcie_rate(evidence, findings);
  hold_to_sm_widths(findings);
}

}  // namespace warpgauge
