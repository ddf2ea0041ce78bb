// Every topic's probes and figures, for code that takes them all or looks one up by a user's word.
#pragma once

#include <span>
#include <vector>

#include "topics/topic.hpp"

namespace warpgauge {

// In the order they run.
std::span<const Probe* const> all_probes();
std::vector<std::string> probe_names();

// In the order of a profile.
const std::vector<const FigureInfo*>& catalogue();
std::vector<std::string> metric_keys();

// Both are null for an unknown word.
const Probe* find_probe(std::string_view name);
const FigureInfo* find_figure(std::string_view key);

// Whether a run spreads it over several rounds.
bool drifts(const Probe& probe);

std::string_view name_of(Origin origin);
std::string_view name_of(Better better);

// "l1" for "l1.latency_cycles".
inline std::string_view group_of(std::string_view key) { return key.substr(0, key.find('.')); }

struct NoiseFloor {
  double share;              // by which runs on one idle GPU may differ
  std::string from;          // the figure whose runs gave it
  bool provisional = false;  // no runs have given one yet
};
NoiseFloor noise_floor(const FigureInfo& figure);

}  // namespace warpgauge
