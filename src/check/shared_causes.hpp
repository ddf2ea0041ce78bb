// A fleet's findings by their cause, so that one which many share is told once.
#pragma once

#include "check/verdict.hpp"

namespace warpgauge {

struct SharedCause {
  struct Case {
    const Subject* subject;
    const Ruling* ruling;  // its worst of this cause
  };

  Verdict verdict;
  Cause cause;
  std::vector<Case> cases;

  // "16 GPUs", "3 hosts"
  [[nodiscard]] std::string extent() const;
  // As places_of has them, and then hosts and files.
  [[nodiscard]] std::vector<std::string> places() const;
  // The first case of each key, for at most three keys.
  [[nodiscard]] std::vector<Case> examples() const;
};

// The gravest first. They point into `subjects`.
std::vector<SharedCause> by_cause(const std::vector<Subject>& subjects);

// "node[01-04] gpu[0-7]", one for each set of indices that some hosts share.
std::vector<std::string> places_of(const std::vector<std::pair<std::string, int>>& gpus);

}  // namespace warpgauge
