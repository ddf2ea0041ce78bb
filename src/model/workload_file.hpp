// A workload to and from JSON. The readers throw InputError, naming the member at fault.
#pragma once

#include <warpgauge/workload.hpp>

#include <span>
#include <variant>

#include "base/json.hpp"

namespace warpgauge {

// A member that is one plain value, and so is a flag too.
struct WorkloadKey {
  const char* name;
  const char* type;  // such as "N" or "SIZE", or null for true and false
  const char* help;
};
std::span<const WorkloadKey> workload_keys();

Workload workload_of(const Json& description);
Json json_of(const Workload& work);

// One kernel, or a list of them. The members of `flags` take the place of its own.
using Description = std::variant<Workload, Step>;
Description description_of(Json description, const Json& flags);

}  // namespace warpgauge
