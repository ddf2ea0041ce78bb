// The latency of a kernel's load from pinned host memory. The loads are volatile, so that each one
// crosses the link.
#include "harness/describe.hpp"
#include "harness/registry.hpp"
#include "memory/chase.hpp"

namespace warpgauge {

Plan probes::host_mapped(Gpu& gpu) {
  if (device_attribute(cudaDevAttrCanMapHostMemory, gpu.index) == 0) {
    throw Unmeasurable(Gap::Cause::not_applicable, "this GPU cannot map host memory");
  }
  const auto prepare = [&gpu](const Scout&) {
    return Trial{remote_chase(gpu, gpu.host_buffer(HostMemory::pinned))};
  };
  return {{{{}, prepare, kHostTolerance}}};
}

}  // namespace warpgauge
