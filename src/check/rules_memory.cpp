// The sizes of memory and L2, the caches' rates and latencies, and DRAM's rates.
#include <algorithm>

#include "base/units.hpp"
#include "check/examination.hpp"
#include "topics/catalogue.hpp"
#include "topics/layout.hpp"
#include "topics/memory.hpp"
#include "topics/telemetry.hpp"

namespace warpgauge {
namespace {

// Datasheets round the memory's rate by up to 2%.
constexpr double kRounding = 0.97;

// Estimated shares of the pin rate. GDDR keeps its ECC among the data, and LPDDR serves the host
// too.
struct DramShares {
  double read, write, copy;
};

DramShares healthy_shares(const Device& gpu) {
  constexpr double kHbmStackBits = 1024;
  if (gpu.is_integrated()) return {0.7, 0.6, 0.6};
  if (!(gpu.memory_bus_bits < kHbmStackBits)) return {0.88, 0.8, 0.78};
  return gpu.ecc == false ? DramShares{0.85, 0.8, 0.76} : DramShares{0.76, 0.68, 0.66};
}

// L2 and the crossbar slow down with the SMs, and at some point hold DRAM back.
double clock_derating(const Examination& gpu) {
  constexpr double kEnoughOfBoost = 0.7;
  return std::min(1.0, (gpu.due_mhz() / gpu.boost_mhz()).value_or(1) / kEnoughOfBoost);
}

// What slowed the clock, if that is low, also slows what follows it.
Cause clock_cause_or(const Examination& gpu, Cause otherwise) {
  return gpu.fell_short(memory::kSmClock)
             ? std::ranges::find(gpu.rulings, memory::kSmClock.key, &Ruling::key)->cause
             : otherwise;
}

Cause why_dram_is_slow(const Examination& gpu, bool pins_are_slow) {
  if (gpu.overheated()) return Cause::heat;
  const bool clock_fell = !gpu.device.is_integrated() && gpu.highest(telemetry::kMemoryMhz) <
                                                             kRounding * gpu.device.max_memory_mhz;
  if (pins_are_slow || clock_fell) return Cause::memory_clock;
  if (gpu.fell_short(layout::kSmCount)) return Cause::missing_sms;
  return clock_cause_or(gpu, Cause::slow_memory);
}

// The fit leaves an L2 undecided that shows far less than the driver says. Where L2 has two parts,
// the near one must still hold half.
void examine_undecided_l2(Examination& gpu, Ruling& capacity) {
  const Metric* metric = gpu.profile.find(memory::kL2Capacity.key);
  if (metric == nullptr || metric->status != Status::undecided || !capacity.ceiling) return;
  if (metric->rejected_value)
    capacity.conclude(Verdict::warn, Cause::missing_memory, metric->reason);
  if (!gpu.value(memory::kL2NearCapacity)) return;
  Ruling& near = gpu.hold(memory::kL2NearCapacity,
                          {.ceiling = capacity.ceiling / 2, .estimate = capacity.healthy_share},
                          Cause::missing_memory);
  near.method = {};
  // An L2 that was never recorded may have more parts.
  if (gpu.sheet.typical.empty()) near.verdict = std::min(near.verdict, Verdict::warn);
}

// No datasheet gives these, so they are held against what healthy cards of the variant gave. Such
// cards differ by some percent, which is why the bands are an estimate's.
void examine_caches(Examination& gpu) {
  const Cause by_clock = clock_cause_or(gpu, Cause::slow_cache);
  for (const auto& [key, typical] : gpu.sheet.typical) {
    const FigureInfo& figure = *find_figure(key);
    if (!gpu.value(figure)) continue;
    const bool follows_clock = figure.quantity.unit == kRate.unit;
    Ruling& ruling =
        gpu.hold(figure,
                 {.ceiling = typical,
                  .estimate = 1,
                  .confirmed = true,
                  .derating = follows_clock ? (gpu.due_mhz() / gpu.boost_mhz()).value_or(1) : 1,
                  .is_cost = figure.quantity.better == Better::lower},
                 follows_clock ? by_clock : Cause::slow_cache);
    ruling.method = {};
  }
}

}  // namespace

void examine_memory(Examination& gpu) {
  // ECC takes a sixteenth of GDDR, and the driver keeps a little.
  const auto size = gpu.sheet.memory_gib * kGiB;
  gpu.hold(&Device::memory_bytes, "bytes",
           {.datasheet = size, .ceiling = size, .estimate = 0.92, .confirmed = true},
           Cause::missing_memory);

  const auto published_l2 = gpu.sheet.l2_mib * kMiB;
  gpu.hold(&Device::l2_bytes, "bytes",
           {.datasheet = published_l2, .ceiling = published_l2, .estimate = 1, .confirmed = true},
           Cause::missing_memory);
  Ruling& capacity = gpu.hold(memory::kL2Capacity,
                              {.datasheet = published_l2,
                               .ceiling = published_l2.otherwise(gpu.device.l2_bytes),
                               .estimate = 0.85},
                              Cause::missing_memory);
  examine_undecided_l2(gpu, capacity);
  examine_caches(gpu);

  const auto published = gpu.sheet.memory_gb_s;
  // Release 0.2.0 gave an integrated GPU one, from a clock that means something else.
  const auto pin_rate = gpu.device.is_integrated() ? Number() : gpu.value(memory::kPinRate);
  const bool pins_are_slow = pin_rate < kRounding * published;
  const Cause cause = why_dram_is_slow(gpu, pins_are_slow);
  const auto hold_rate = [&](const FigureInfo& rate, double estimate, bool required) {
    gpu.hold(rate,
             {.datasheet = published,
              .ceiling = pins_are_slow ? published : pin_rate.otherwise(published),
              .estimate = estimate,
              .physical_limit = pin_rate.otherwise(published / kRounding),
              .required = required,
              .confirmed = cause == Cause::heat || cause == Cause::memory_clock,
              .derating = clock_derating(gpu)},
             cause);
  };
  const DramShares shares = healthy_shares(gpu.device);
  hold_rate(memory::kDramRead, shares.read, /*required=*/true);
  hold_rate(memory::kDramWrite, shares.write, /*required=*/true);
  hold_rate(memory::kDramCopy, shares.copy, /*required=*/false);
}

}  // namespace warpgauge
