// Names one launch's bottleneck, and what to try.
#pragma once

#include "explain/symptoms.hpp"

namespace warpgauge {

struct Diagnosis {
  // "compute", "memory", "latency", "synchronization", "divergence" or "launch"; empty where the
  // capture is too thin to tell.
  std::string bottleneck;
  std::string why;
  std::vector<std::string> advice{};
  std::string unit{};    // of Symptoms::load, where one binds
  bool is_done = false;  // no tuning is left, but only a change of the work
};

Diagnosis diagnose(const Symptoms& seen);

// Shares of the launch's time, where the capture can tell: for the same instructions and traffic
// at the ceilings, and for the useful arithmetic and DRAM traffic alone.
Number allowed_share(const Symptoms& seen);
Number floor_share(const Symptoms& seen, const Diagnosis& found);

std::vector<std::string> missing_evidence(const Symptoms& seen);

}  // namespace warpgauge
