// What a worker notes of the GPU's state and of its own place, and a profile's "run" sums up.
#pragma once

#include "topics/probe.hpp"

namespace warpgauge::telemetry {

inline constexpr Param kSmMhz{"sm_mhz"}, kMemoryMhz{"memory_mhz"}, kTemperature{"temperature_c"},
    kPower{"power_w"}, kNumaNodes{"numa_nodes"}, kOthersShare{"others_share"};
inline constexpr Param<std::string> kThrottleReasons{"throttle_reasons"}, kCpus{"cpus"};
inline constexpr Param<bool> kCpusNearGpu{"cpus_near_gpu"};

// The driver's error counters are read before a run and after it, as records of these names. A
// profile's "run" has both readings of each in kErrorCounters.
inline constexpr const char* kBefore = "before";
inline constexpr const char* kAfter = "after";
inline constexpr const char* kErrorCounters = "error_counters";
inline constexpr Param kEccCorrected{"ecc_corrected"}, kEccUncorrected{"ecc_uncorrected"},
    kRowsCorrected{"remapped_rows_corrected"}, kRowsUncorrected{"remapped_rows_uncorrected"},
    kRemapPending{"remap_pending"}, kRemapFailed{"remap_failed"}, kPcieReplays{"pcie_replays"},
    kNvlinkReplays{"nvlink_replays"}, kNvlinkRecoveries{"nvlink_recoveries"},
    kNvlinkCrcErrors{"nvlink_crc_errors"};

}  // namespace warpgauge::telemetry
