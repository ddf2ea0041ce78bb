// One fit for each topic, in the order they run: a later one may use what an earlier one found.
#pragma once

#include "fit/evidence.hpp"
#include "fit/findings.hpp"

namespace warpgauge {

void fit_latency(const Evidence& evidence, Findings& findings);
void fit_granules(const Evidence& evidence, Findings& findings);
void fit_bandwidth(const Evidence& evidence, Findings& findings);
void fit_banks(const Evidence& evidence, Findings& findings);
void fit_coalescing(const Evidence& evidence, Findings& findings);
void fit_layout(const Evidence& evidence, Findings& findings);
void fit_instructions(const Evidence& evidence, Findings& findings);
void fit_tensor(const Evidence& evidence, Findings& findings);
void fit_divergence(const Evidence& evidence, Findings& findings);
void fit_latency_hiding(const Evidence& evidence, Findings& findings);
void fit_occupancy(const Evidence& evidence, Findings& findings);
void fit_synchronisation(const Evidence& evidence, Findings& findings);
void fit_paths(const Evidence& evidence, Findings& findings);
void fit_host_link(const Evidence& evidence, Findings& findings);
void fit_peers(const Evidence& evidence, Findings& findings);
void fit_launch(const Evidence& evidence, Findings& findings);
void fit_limits(const Evidence& evidence, Findings& findings);
void fit_roofline(const Evidence& evidence, Findings& findings);

}  // namespace warpgauge
