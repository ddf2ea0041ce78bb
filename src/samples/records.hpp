// The lines of samples.jsonl as plain values.
#pragma once

#include <string>
#include <vector>

#include "topics/probe.hpp"

namespace warpgauge {

inline constexpr int kSamplesSchema = 1;

// One case's readings.
struct Series {
  std::string probe{};
  Fields params{};
  std::string unit{};
  std::vector<double> samples{};
  std::vector<double> sm_mhz{};  // one for each sample, or none
  bool stable = true;
  bool search = false;         // tuning, which the fit ignores
  double attempt = 1;          // at its task; a later one replaces all that an earlier one recorded
  double round = 0;            // from 1, where the probe is spread over the run
  double interrupted = 0;      // samples that were left out for that
  bool beside_copies = false;  // of another process
};

// Why a probe, or those of its cases that include `params`, gave no readings.
struct Gap {
  // The errors come last.
  enum class Cause {
    not_applicable,
    skipped,
    peer_lost,  // the GPU at the far end could not be used, and its own samples say why
    unproven,   // one case went wrong, in code that may itself be at fault
    failed,
    corrupted,
    disturbed,
    hung,
    uncorrectable,  // an ECC or NVLink error
  };

  std::string probe{};
  Fields params{};
  Cause cause = Cause::failed;
  std::string reason{};
  double attempt = 1;
  double round = 0;

  [[nodiscard]] bool is_error() const { return cause >= Cause::failed; }
};

// Whether it shows that the hardware is at fault.
inline bool condemns(Gap::Cause cause) {
  return cause == Gap::Cause::corrupted || cause == Gap::Cause::uncorrectable;
}

std::string_view name_of(Gap::Cause cause);
// A word of a later release reads as `failed`.
Gap::Cause error_named(std::string_view word);
// Up to release 0.2.0, only a failure's reason told a hang or a hardware error from the rest.
Gap::Cause error_in_reason(std::string_view reason);

// What NVML said right after a probe.
struct Telemetry {
  std::string probe{};
  Fields readings{};
  double attempt = 1;
};

// What fails or is tried again as one: a probe, or a probe toward one peer.
using TaskKey = std::pair<std::string, std::optional<double>>;

template <class Record>
TaskKey task_of(const Record& record) {
  return {record.probe, field<double>(record.params, kPeer.name)};
}

// Each is one line of JSON, with its line end.
std::string to_line(const Series& series);
std::string to_line(const Gap& gap);
std::string to_line(const Telemetry& telemetry);

}  // namespace warpgauge
