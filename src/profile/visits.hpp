// An archive's results by host, and each host's by the times that it was measured.
#pragma once

#include <span>

#include "base/units.hpp"
#include "profile/archive.hpp"

namespace warpgauge {

using ResultFiles = std::vector<const ResultFile*>;

// Results this close together are of one sweep.
inline constexpr double kSweepSeconds = kHour;

// Each host's, newest first. A name that gains or changes its domain is the same host's.
std::vector<ResultFiles> by_host(const ResultFiles& dated);

// One run. Where each run of a sweep took other GPUs of the host, all those runs.
struct Visit {
  double start;       // of its newest run
  ResultFiles files;  // which may be unreadable

  [[nodiscard]] std::size_t measured_gpus() const;
  [[nodiscard]] std::size_t visible_gpus() const;
  [[nodiscard]] bool has_card(const ResultFile& file) const;
};

// Newest first, as `files` are.
std::vector<Visit> visits_of(const ResultFiles& files);

}  // namespace warpgauge
