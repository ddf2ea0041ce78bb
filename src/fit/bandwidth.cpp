// Each level's peak rates, and its rate against footprint.
#include <fmt/format.h>

#include "fit/line.hpp"
#include "fit/topics.hpp"

namespace warpgauge {
namespace {

void fit_level(const Evidence& evidence, const std::string& level, const std::string& unit,
               Findings& findings) {
  const std::string probe = "bandwidth." + level;
  for (const char* op : {"read", "write", "copy"}) {
    findings.take(fmt::format("{}.{}_{}", level, op, unit), probe, {{"op", op}, {"role", "peak"}});
    const Curve sweep = evidence.curve(probe, {{"op", op}}, "footprint_bytes");
    if (!sweep.empty()) {
      findings.models["bandwidth"][level][op] = rows_of(sweep, "footprint_bytes", unit);
    }
  }
}

void hold_to_pin_rate(const Evidence& evidence, Findings& findings) {
  const auto mhz = evidence.limit("max_memory_mhz");
  const auto bits = evidence.limit("memory_bus_bits");
  if (!mhz || !bits) {
    findings.withhold("dram.pin_rate_gb_s",
                      {Status::skipped, "the driver gave no memory clock or bus width"});
    return;
  }
  const double pin_rate = 2 * *mhz * *bits / 8 / 1e3;
  findings.set("dram.pin_rate_gb_s", pin_rate);
  for (const char* key : {"dram.read_gb_s", "dram.write_gb_s", "dram.copy_gb_s", "dram.memcpy_gb_s",
                          "cp_async.dram_gb_s", "tma.dram_gb_s"}) {
    if (const auto rate = findings.get(key); rate && rate->value > pin_rate) {
      findings.withhold(
          key, {Status::invalid, fmt::format("above the pin rate of {:.0f} GB/s", pin_rate)},
          rate->value);
    }
  }
}

}  // namespace

void fit_bandwidth(const Evidence& evidence, Findings& findings) {
  fit_level(evidence, "shared", "bytes_per_cycle", findings);
  fit_level(evidence, "l1", "bytes_per_cycle", findings);
  fit_level(evidence, "l2", "gb_s", findings);
  fit_level(evidence, "dram", "gb_s", findings);
  findings.take("dram.memcpy_gb_s", "bandwidth.dram", {{"op", "memcpy"}});
  for (const std::string path : {"cp_async", "tma"})
    findings.take(path + ".dram_gb_s", "async.bandwidth", {{"path", path}});
  hold_to_pin_rate(evidence, findings);
}

}  // namespace warpgauge
