// Tells a case's interrupted samples from the rest. All do the same work, and another process's
// turn takes hundreds of microseconds, so an interrupted one ends that much later than the
// quickest.
#pragma once

#include <vector>

#include "harness/case.hpp"
#include "harness/contention.hpp"

namespace warpgauge {

class CleanSamples {
 public:
  // `tolerance` is the case's. With `takes_turns` false, every sample is kept.
  CleanSamples(const Contention& others, double tolerance, bool takes_turns);

  // `seconds` is all that the sample took by the host's clock. Throws Disturbed where clean
  // samples cannot be had, and MeasureError for a reading that is no number.
  void add(const Reading& reading, double seconds);

  // For one that has proved to be a warm-up.
  void forget_first();

  [[nodiscard]] std::size_t size() const { return taken_.size() - interrupted(); }
  [[nodiscard]] std::size_t interrupted() const;
  [[nodiscard]] bool is_judging() const { return is_judging_; }

  // The samples and their clocks. Throws Disturbed if they are too long to fit between two turns.
  [[nodiscard]] Series series() const;

 private:
  struct Taken {
    Reading reading;
    double seconds;
  };

  [[nodiscard]] bool is_clean(const Taken& sample) const;

  Contention others_;
  double tolerance_;
  bool is_judging_;
  std::vector<Taken> taken_;
  double quickest_ = std::numeric_limits<double>::infinity();
};

}  // namespace warpgauge
