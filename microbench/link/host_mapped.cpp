// The latency of a kernel's load from pinned host memory. The loads are volatile, so that each one
// crosses the link.
#include "harness/registry.hpp"
#include "harness/require.hpp"
#include "memory/chase.hpp"

namespace warpgauge {

Plan probes::host_mapped(Gpu& gpu) {
  require_mapped_memory(gpu.description);
  const auto prepare = [&gpu](const Scout&) {
    return Trial{remote_chase(gpu, gpu.host_buffer(HostMemory::pinned))};
  };
  return {{{{}, prepare, kHostTolerance}}};
}

}  // namespace warpgauge
