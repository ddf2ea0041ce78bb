#include "harness/gpu.hpp"

#include <algorithm>
#include <bit>

#include "harness/describe.hpp"
#include "harness/numa.hpp"

namespace warpgauge {
namespace {

constexpr std::size_t kResultsBytes = kMiB;

// A pass over half of this takes about a millisecond on the fastest memory, beside which the
// microseconds of a launch's ramp and tail vanish.
constexpr std::size_t kLargestWorkspace = 8 * kGiB;
constexpr std::size_t kLargestLinkBuffer = 256 * kMiB;

// The context comes after the binding, so that the driver's own buffers are near the GPU too.
Stream open_context(int device) {
  check(cudaSetDevice(device), "select the GPU");
  return make_stream();
}

}  // namespace

std::size_t free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "query free memory");
  return free;
}

std::size_t workspace_bytes(std::size_t free_bytes, std::size_t max_memory) {
  // The driver needs room too, for code and graphs.
  const std::size_t bytes = std::min(kLargestWorkspace, free_bytes / 4 * 3);
  return max_memory == 0 ? bytes : std::min(bytes, max_memory);
}

Gpu::Gpu(int device, Effort chosen_effort, std::size_t max_memory)
    : index(device),
      effort(chosen_effort),
      pci_bus_id(pci_bus_id_of(device)),
      placement(bind_near_gpu(pci_bus_id)),
      sm_count(device_attribute(cudaDevAttrMultiProcessorCount, device)),
      max_threads_per_sm(device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor, device)),
      max_shared_bytes(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device)),
      l2_bytes(device_attribute(cudaDevAttrL2CacheSize, device)),
      architecture((10 * device_attribute(cudaDevAttrComputeCapabilityMajor, device)) +
                   device_attribute(cudaDevAttrComputeCapabilityMinor, device)),
      memory_limit(max_memory),
      nvml(pci_bus_id),
      description(describe_gpu(device, nvml)),
      stream_(open_context(device)),
      second_stream_(make_stream()),
      code_(read_loaded_code()),
      results_(Buffer::on_device(device, kResultsBytes)),
      workspace_(Buffer::on_device(device, workspace_bytes(free_device_bytes(), max_memory))),
      link_buffer_bytes_(std::min(kLargestLinkBuffer, std::bit_floor(workspace().bytes))) {}

const Region& Gpu::host_buffer(HostMemory kind, std::optional<int> node) {
  if (!host_buffer_ || host_buffer_kind_ != std::pair(kind, node)) {
    host_buffer_.reset();
    host_buffer_kind_ = {kind, node};
    return host_buffer_.emplace(Buffer::on_host(kind, link_buffer_bytes_, node)).region();
  }
  return host_buffer_->region();
}

}  // namespace warpgauge
