// A workload to and from JSON. The readers throw InputError, naming the member at fault.
#pragma once

#include <warpgauge/workload.hpp>

#include <span>

#include "base/json.hpp"

namespace warpgauge {

// A member that is one plain value, and so is a flag too.
struct WorkloadKey {
  const char* name;
  const char* type;  // "N", "SIZE", "NAME", or null for true and false
  const char* help;
};
std::span<const WorkloadKey> workload_keys();

Workload workload_of(const Json& description);
Json json_of(const Workload& work);

// Refuses what describes no work, as a negative count or a width of three bytes.
void check_workload(const Workload& work);

}  // namespace warpgauge
