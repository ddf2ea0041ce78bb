// Any profiler's file, known by what it holds, and explained.
#pragma once

#include <variant>

#include "base/units.hpp"
#include "explain/explanation.hpp"
#include "timeline/timeline.hpp"

namespace warpgauge {

// Of a capture or a trace, unpacked.
inline constexpr std::size_t kMaxProfiledBytes = 4 * kGiB;

using Explained = std::variant<Explanation, Timeline>;

// `projector` may be null. Throws InputError and MeasureError.
Explained explain_file(const Constants& gpu, const std::filesystem::path& path,
                       const Projector* projector = nullptr);

}  // namespace warpgauge
