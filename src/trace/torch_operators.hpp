// What PyTorch's operators must read, write and multiply, from their recorded shapes.
#pragma once

#include <optional>

#include "base/json.hpp"
#include "trace/trace.hpp"

namespace warpgauge {

bool is_known_operator(std::string_view name);

// `arguments` are those of a cpu_op event. Nothing where they are not what this operator takes.
std::optional<OperatorNeeds> needs_of_operator(const std::string& name, const Json& arguments);

}  // namespace warpgauge
