// All that a fit may know: the samples and the driver's numeric limits, but not the GPU's name.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "numerics/estimate.hpp"
#include "profile/profile.hpp"
#include "samples/recording.hpp"

namespace warpgauge {

// Why a figure has no value.
struct Absence {
  Status status;
  std::string reason;
  bool read_zero = false;
  bool peer_lost = false;
};

class Evidence {
 public:
  // Leaves out what a failed or disturbed probe had measured, and cases whose median is not
  // positive. `recording` must outlive it.
  explicit Evidence(const Recording& recording);

  // With no name, and no other text.
  const Device device;

  // All the probe's cases, in the order measured.
  [[nodiscard]] const std::vector<const Series*>& cases_of(const Probe& probe) const {
    return records_of(probe).series;
  }

  // Those that have these parameters. None if any case lacks a parameter that the probe needs.
  [[nodiscard]] std::vector<const Series*> select(const Probe& probe,
                                                  const Fields& wanted = {}) const;

  // The last of those.
  [[nodiscard]] std::optional<Estimate> one(const Probe& probe, const Fields& wanted = {}) const;

  // Those cases against the parameter `x`. Of two at one x, the later stands.
  [[nodiscard]] Curve curve(const Probe& probe, const Fields& wanted, const Param<>& x) const;

  // The same where `x` is a size or a count, and so is 1 or more.
  [[nodiscard]] Curve sweep(const Probe& probe, const Fields& wanted, const Param<>& x) const;

  // Whether the probe reached its last case. A fit that speaks of a whole sweep needs that.
  [[nodiscard]] bool finished(const Probe& probe) const;

  // Why the probe lacks cases with these parameters. Of several reasons, a failure comes first, and
  // then that of a case with the `preferred` parameters.
  [[nodiscard]] Absence absence(const Probe& probe, const Fields& wanted = {},
                                const Fields& preferred = {}) const;

  struct Hole {
    Fields params;
    Absence why;
  };
  [[nodiscard]] const std::vector<Hole>& holes_of(const Probe& probe) const {
    return records_of(probe).holes;
  }

 private:
  struct ProbeRecords {
    std::vector<const Series*> series;
    std::vector<Hole> holes;
    const char* lacking = nullptr;
  };

  [[nodiscard]] const ProbeRecords& records_of(const Probe& probe) const;

  const Recording& recording_;
  std::map<std::string, ProbeRecords, std::less<>> probes_;
};

// One of the parameters that the probe needs. Any other may be NaN, which no figure takes.
double param(const Series& series, const Param<>& which);

}  // namespace warpgauge
