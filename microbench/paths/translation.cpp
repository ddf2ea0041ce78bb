// How far address translation reaches. A few thousand lines, which L2 holds, are spread over ever
// more memory, so whatever latency gains is the translation's. L1 is bypassed: it needs none.
#include <algorithm>

#include "harness/plan.hpp"
#include "memory/chase.hpp"
#include "topics/paths.hpp"

namespace warpgauge {
namespace {

constexpr std::size_t kPageBytes = 2 * kMiB;
constexpr std::size_t kLeastLines = 4096;

// Most of the free memory, unless others may need it, --max-memory forbids it, or the workspace is
// larger.
std::size_t spare_bytes(const Target& target) {
  if (target.shares_memory() || target.others.is_present()) return 0;
  std::size_t bytes = target.free_bytes / 10 * 9;
  if (target.memory_limit != 0)
    bytes = std::min(bytes, target.memory_limit - target.workspace_bytes);
  return bytes > target.workspace_bytes ? bytes / kPageBytes * kPageBytes : 0;
}

}  // namespace

template <>
Plan plan_of<paths::kTranslation>(const Target& target) {
  const std::size_t spare = spare_bytes(target);
  const std::size_t largest = std::max(spare, target.workspace_bytes) / kPageBytes * kPageBytes;
  auto spans = geometric_sizes(kPageBytes, largest - 1, target.by_effort(1, 2, 4), kPageBytes);
  spans.push_back(largest);

  const Shared<Buffer> buffer;
  Plan plan;
  for (const std::size_t span : spans) {
    const auto prepare = [=](Gpu& gpu) {
      const Region memory =
          spare == 0 ? gpu.workspace()
                     : buffer.get([&] { return Buffer::on_device(gpu.index, spare); }).region();
      const std::size_t lines = std::max(kLeastLines, span / kPageBytes);
      const auto slot_bytes = static_cast<std::uint32_t>(span / lines);
      const Ring ring(lines, slot_bytes, Ring::kLineBytes, Ring::kLineBytes);
      return Trial{l2_chase(gpu, memory, ring, first_sm(gpu), 1024), {paths::kLines(lines)}};
    };
    plan.add({paths::kSpan(span)}, prepare, 2 * kDeviceTolerance);
  }
  return plan;
}

}  // namespace warpgauge
