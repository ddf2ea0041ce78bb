// How far address translation reaches. A few thousand lines, which L2 holds, are spread over ever
// more memory, so whatever latency gains is the translation's. L1 is bypassed: it needs none.
#include <algorithm>

#include "harness/registry.hpp"
#include "harness/sweep.hpp"
#include "memory/chase.hpp"

namespace warpgauge {
namespace {

constexpr std::size_t kPageBytes = 2 * kMiB;
constexpr std::size_t kLeastLines = 4096;

// Most of the free memory, unless --max-memory forbids it or the workspace is larger.
std::size_t spare_bytes(const Gpu& gpu) {
  if (includes(gpu.description, {{"host_link", "integrated"}}))
    return 0;  // it is the host's memory
  std::size_t bytes = free_device_bytes() / 10 * 9;
  if (gpu.memory_limit != 0) bytes = std::min(bytes, gpu.memory_limit - gpu.workspace().bytes);
  return bytes > gpu.workspace().bytes ? bytes / kPageBytes * kPageBytes : 0;
}

}  // namespace

Plan probes::latency_translation(Gpu& gpu) {
  const std::size_t spare = spare_bytes(gpu);
  const std::size_t largest = std::max(spare, gpu.workspace().bytes) / kPageBytes * kPageBytes;
  auto spans = geometric_sizes(kPageBytes, largest - 1, gpu.by_effort(1, 2, 4), kPageBytes);
  spans.push_back(largest);

  const Shared<Buffer> buffer;
  Plan plan;
  for (const std::size_t span : spans) {
    const auto prepare = [=, &gpu](const Scout&) {
      const Region memory =
          spare == 0 ? gpu.workspace()
                     : buffer.get([&] { return Buffer::on_device(gpu.index, spare); }).region();
      const std::size_t lines = std::max(kLeastLines, span / kPageBytes);
      const auto slot_bytes = static_cast<std::uint32_t>(span / lines);
      const Ring ring(lines, slot_bytes, Ring::kLineBytes, Ring::kLineBytes);
      return Trial{l2_chase(gpu, memory, ring, first_sm(gpu), 1024), {{"lines", lines}}};
    };
    plan.cases.push_back({{{"span_bytes", span}}, prepare, 2 * kDeviceTolerance});
  }
  return plan;
}

}  // namespace warpgauge
