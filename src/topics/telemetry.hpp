// What a worker notes of the GPU's state and of its own place, and a profile's "run" sums up.
#pragma once

#include "topics/probe.hpp"

namespace warpgauge::telemetry {

inline constexpr Param kSmMhz{"sm_mhz"}, kMemoryMhz{"memory_mhz"}, kTemperature{"temperature_c"},
    kPower{"power_w"}, kNumaNodes{"numa_nodes"}, kOthersShare{"others_share"};
inline constexpr Param<std::string> kThrottleReasons{"throttle_reasons"}, kCpus{"cpus"};
inline constexpr Param<bool> kCpusNearGpu{"cpus_near_gpu"};

}  // namespace warpgauge::telemetry
