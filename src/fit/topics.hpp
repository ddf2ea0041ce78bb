// The fits of the figures that are more than one case's median.
#pragma once

#include "fit/findings.hpp"

// clang-format off
namespace warpgauge {

using Fit = void(const Evidence& evidence, Findings& findings);

namespace memory { Fit fit_latency, fit_granules, fit_bandwidth, fit_banks, fit_coalescing; }
namespace layout { Fit fit; }
namespace compute { Fit fit, fit_forms; }
namespace tensor { Fit fit; }
namespace divergence { Fit fit; }
namespace occupancy { Fit fit_latency_hiding, fit; }
namespace sync { Fit fit; }
namespace paths { Fit fit, fit_tlbs; }
namespace caches { Fit fit_capacities, fit_geometry, fit_refresh; }
namespace tiles { Fit fit; }
namespace energy { Fit fit; }
namespace link { Fit fit_host, fit_peers; }
namespace launches { Fit fit; }
namespace soak { Fit fit; }
namespace roofline { Fit fit; }
Fit allow_for_copies, hold_to_limits, hold_to_relations;

// A later one may use what an earlier one found.
inline constexpr std::array kFits{
    memory::fit_latency, memory::fit_granules, memory::fit_bandwidth, memory::fit_banks,
    memory::fit_coalescing, layout::fit, compute::fit, compute::fit_forms, tensor::fit, divergence::fit,
    occupancy::fit_latency_hiding, occupancy::fit, sync::fit, paths::fit, paths::fit_tlbs,
    caches::fit_capacities, caches::fit_geometry, caches::fit_refresh, tiles::fit, link::fit_host,
    link::fit_peers, launches::fit, energy::fit, soak::fit,
    allow_for_copies, hold_to_limits, hold_to_relations, roofline::fit};

}  // namespace warpgauge
