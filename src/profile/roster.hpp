// Which results of an archive speak for the fleet as it is now. A host's state is its newest run.
// Earlier ones show a GPU that has gone, and a card's trend, but stand in for nothing.
#pragma once

#include "profile/visits.hpp"

namespace warpgauge {

struct RosterGpu {
  const ResultFile* now;
  ResultFiles earlier{};  // of its card, in whichever host, newest first
  bool is_in_future = false;
};

// A host that has fewer GPUs than it had.
struct Shortage {
  enum class Kind { moved, unmeasured, vanished };

  std::string host;
  Kind kind;
  std::string detail;
};

// It points into its own archive, so it cannot be copied.
struct Roster {
  // `now` is the time by which a date is in the future. Throws InputError.
  Roster(const std::vector<std::string>& paths, double now,
         std::size_t most_runs = kMostOpenedRuns);
  Roster(const Roster&) = delete;
  Roster& operator=(const Roster&) = delete;
  ~Roster() = default;

  Archive archive;
  std::vector<RosterGpu> gpus;  // in order of host and index
  ResultFiles unreadable;       // those that are not known to be earlier
  std::vector<Shortage> shortages;
  std::vector<PassedOver> passed_over;
  Number newest;  // start that is not in the future
};

}  // namespace warpgauge
