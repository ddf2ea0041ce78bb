// Each level's peak rates, and its rate against footprint.
#include <fmt/format.h>

#include "fit/line.hpp"
#include "fit/topics.hpp"
#include "fit/whole_gpu.hpp"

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

}  // namespace

void fit_bandwidth(const Evidence& evidence, Findings& findings) {
  fit_level(evidence, "shared", "bytes_per_cycle", findings);
  fit_level(evidence, "l1", "bytes_per_cycle", findings);
  fit_level(evidence, "l2", "gb_s", findings);
  fit_level(evidence, "dram", "gb_s", findings);
  for (const std::string level : {"shared", "l1"}) {
    for (const Series* peak :
         evidence.select("bandwidth." + level, {{"op", "read"}, {"role", "peak"}})) {
      set_whole_gpu_rate(level + ".read_gb_s", *peak, 1e-9, evidence, findings);
    }
  }
  findings.take("dram.memcpy_gb_s", "bandwidth.dram", {{"op", "memcpy"}});
  for (const std::string path : {"cp_async", "tma"})
    findings.take(path + ".dram_gb_s", "async.bandwidth", {{"path", path}});
}

}  // namespace warpgauge
