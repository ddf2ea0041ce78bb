// Copies one way over one link: time = latency + bytes / rate.
#pragma once

#include <optional>
#include <string>

#include "fit/findings.hpp"
#include "fit/line.hpp"

namespace warpgauge {

struct LinkFit {
  Curve times;              // microseconds against bytes; not empty
  Estimate peak_gb_s;       // at the largest size
  std::optional<Line> law;  // where it holds
  bool saturated;           // whether the largest size is enough to show the link's rate

  [[nodiscard]] std::optional<Estimate> latency_us() const;
  [[nodiscard]] std::optional<Estimate> half_rate_bytes() const;
  [[nodiscard]] Json model() const;
};

// Nothing without such cases. A duplex case moves its bytes each way.
std::optional<LinkFit> fit_link(const Evidence& evidence, const std::string& probe,
                                const Fields& wanted);

// Sets the key to the peak rate, as a lower bound where the link was not saturated.
void set_peak(const std::string& key, const LinkFit& link, Findings& findings);

inline constexpr const char* kNoLinkLaw = "copy times do not follow latency plus bytes over rate";

}  // namespace warpgauge
