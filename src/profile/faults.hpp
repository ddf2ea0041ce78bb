// A run's wrong results, hangs and uncorrectable errors.
#pragma once

#include "profile/profile.hpp"
#include "samples/records.hpp"

namespace warpgauge {

struct Fault {
  Gap::Cause cause;
  std::string reason;
  bool of_a_pair = false;
  Number peer{};  // up to release 0.2.0, a profile did not say which

  // Over PCIe, the IOMMU and ACS can swallow or misdirect a peer's traffic.
  [[nodiscard]] bool blames_host(const Peer& other) const {
    return other.link == PeerLink::pcie && cause != Gap::Cause::uncorrectable;
  }
  [[nodiscard]] bool condemns_gpu() const { return condemns(cause) && !of_a_pair; }
  // Of the profile's member that lists it.
  [[nodiscard]] const char* key() const {
    return cause == Gap::Cause::corrupted ? "run.wrong_results" : "run.faults";
  }
  bool operator==(const Fault&) const = default;
};

// The member of a profile's "run" that lists them.
inline constexpr const char* kFaults = "faults";

std::vector<Fault> faults_in(const std::vector<Gap>& gaps);
Json json_of(const Fault& fault);

std::vector<Fault> faults_of(const Profile& profile);

}  // namespace warpgauge
