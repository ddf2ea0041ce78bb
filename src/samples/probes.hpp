// The probes by name. Their code is under microbench/; this table is for all that needs no CUDA.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpgauge {

struct ProbeInfo {
  std::string_view name;
  std::string_view method;  // its version rises when figures stop being comparable
  std::string_view unit;    // of every sample
  bool quick;               // part of --quick
  std::string_view summary;
};

// What `warpgauge verify` asks of a worker. It is no probe: no run holds it, and no figure needs
// it.
inline constexpr ProbeInfo kVerifyTask{"verify", "verify/1", "us", false, "ordinary kernels"};

// Below this many times the size of L2, a footprint says nothing sure about DRAM.
inline constexpr unsigned kDramFootprintOverL2 = 4;

// In the order they run.
std::span<const ProbeInfo> all_probes();
std::vector<std::string> probe_names();

// Null for an unknown name.
const ProbeInfo* find_probe(std::string_view name);

// Probes whose cases address another GPU run once for each peer.
inline bool runs_per_peer(std::string_view probe) { return probe.starts_with("peer."); }

inline constexpr std::string_view kAllLinksProbe = "host.together";

// Whether it uses what GPUs share: the host's memory, its processors and the links.
inline bool needs_node_alone(std::string_view probe) {
  return probe.starts_with("host.") || probe.starts_with("launch.") || runs_per_peer(probe);
}

}  // namespace warpgauge
