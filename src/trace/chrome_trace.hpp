// The Chrome trace that PyTorch's profiler writes.
#pragma once

#include "base/streams.hpp"
#include "trace/trace.hpp"

namespace warpgauge {

bool begins_chrome_trace(std::string_view text);

// Throws InputError.
Trace read_chrome_trace(TextStream& text);

}  // namespace warpgauge
