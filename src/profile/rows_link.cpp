#include <fmt/format.h>

#include "profile/catalogue_rows.hpp"

namespace warpgauge {
namespace {

constexpr Quantity kLinkRate{"GB/s", "measured", "higher"};
constexpr Quantity kHalfRateSize{"bytes", "fitted", "lower"};
constexpr Quantity kRemoteLatency{"cycles", "measured", "lower"};

// clang-format off
void add_copies(std::vector<MetricInfo>& rows, std::string_view probe, std::string_view memory, const Quantity& rate) {
  for (const auto& [direction, way] : {std::pair{"h2d", "from"}, {"d2h", "to"}}) {
    const std::string key = fmt::format("{}.{}", probe, direction);
    const std::string copy = fmt::format("cudaMemcpy {} {} memory", way, memory);
    rows.push_back({key + "_gb_s", rate, probe, "the largest " + copy});
    rows.push_back({key + "_latency_us", kFittedHostTime, probe, "the fixed cost of each " + copy});
    rows.push_back({key + "_half_rate_bytes", kHalfRateSize, probe, "the size at which that fixed cost is half of the time"});
  }
}

}  // namespace

std::vector<MetricInfo> link_rows() {
  std::vector<MetricInfo> rows{
    {"host.pcie_generation", kQueriedCount, "host.link", "PCIe generation during a copy"},
    {"host.pcie_width", kQueriedCount, "host.link", "PCIe lanes during a copy"},
    {"host.overlap_efficiency", kEfficiency, "host.overlap", "the share of the shorter of a copy and a kernel that hides behind the other"},
    {"host.mapped.latency_cycles", kRemoteLatency, "host.mapped", "a dependent load from mapped host memory"},
  };
  add_copies(rows, "host.pinned", "pinned", kLinkRate);
  rows.insert(rows.end(), {
    {"host.pinned.duplex_gb_s", kLinkRate, "host.pinned", "equal copies both ways at once: their bytes over the time until both end"},
    {"host.pinned.kernel_h2d_gb_s", kLinkRate, "host.pinned", "a kernel's reads of pinned memory"},
    {"host.pinned.kernel_d2h_gb_s", kLinkRate, "host.pinned", "a kernel's writes to pinned memory"},
    {"host.pinned.kernel_duplex_gb_s", kLinkRate, "host.pinned", "both of those at once, summed"},
    {"host.opposed.h2d_gb_s", kLinkRate, "host.opposed", "cudaMemcpy from pinned memory while the other direction is kept busy"},
    {"host.opposed.d2h_gb_s", kLinkRate, "host.opposed", "the same to pinned memory"},
  });
  add_copies(rows, "host.registered", "registered", kLinkRate);
  add_copies(rows, "host.pageable", "pageable", kLinkRate);
  rows.insert(rows.end(), {
    {"host.numa.best_h2d_gb_s", kLinkRate, "host.numa", "copies from the fastest NUMA node"},
    {"host.numa.worst_h2d_gb_s", kLinkRate, "host.numa", "copies from the slowest NUMA node"},
    {"host.numa.best_d2h_gb_s", kLinkRate, "host.numa", "copies to the fastest NUMA node"},
    {"host.numa.worst_d2h_gb_s", kLinkRate, "host.numa", "copies to the slowest NUMA node"},

    {"host.together.h2d_gb_s", kLinkRate, "host.together", "copies from pinned memory while every GPU of the run does so"},
    {"host.together.d2h_gb_s", kLinkRate, "host.together", "the same to pinned memory"},
    {"peer.read_gb_s", kLinkRate, "peer.copy", "copies from the worst peer, by copy engine"},
    {"peer.write_gb_s", kLinkRate, "peer.copy", "copies to the worst peer, by copy engine"},
    {"peer.duplex_gb_s", kLinkRate, "peer.copy", "both at once, summed"},
    {"peer.latency_us", kFittedHostTime, "peer.copy", "the fixed cost of each copy from the worst peer, by copy engine"},
    {"peer.kernel_read_gb_s", kLinkRate, "peer.copy", "a kernel's reads from the worst peer"},
    {"peer.kernel_write_gb_s", kLinkRate, "peer.copy", "a kernel's writes to the worst peer"},
    {"peer.kernel_duplex_gb_s", kLinkRate, "peer.copy", "both at once, summed"},
    {"peer.load_latency_cycles", kRemoteLatency, "peer.latency", "a dependent load from the worst peer's memory"},
    {"peer.nvlink_links", kQueriedCount, "peer.copy", "this GPU's active NVLinks"},
  });
  return rows;
}
// clang-format on

}  // namespace warpgauge
