#include "harness/gpu.hpp"

#include <algorithm>

#include "harness/describe.hpp"
#include "harness/numa.hpp"

namespace warpgauge {
namespace {

constexpr std::size_t kResultsBytes = kMiB;

// A pass over half of this takes about a millisecond on the fastest memory, beside which the
// microseconds of a launch's ramp and tail vanish.
constexpr std::size_t kLargestWorkspace = 8 * kGiB;

// More than any context takes for itself.
constexpr std::size_t kMostOwnBytes = 2 * kGiB;

// The context comes after the binding, so that the driver's own buffers are near the GPU too.
Stream open_context(int device) {
  check(cudaSetDevice(device), "select the GPU");
  return make_stream();
}

struct DeviceMemory {
  std::size_t free, total;
};

DeviceMemory device_memory() {
  DeviceMemory memory{};
  check(cudaMemGetInfo(&memory.free, &memory.total), "query free memory");
  return memory;
}

}  // namespace

std::size_t workspace_for(const Target& target, std::size_t free_bytes) {
  // The driver needs room too, for code and graphs.
  const bool is_sparing = target.shares_memory() || target.others.is_present();
  const std::size_t bytes = std::min(kLargestWorkspace / (target.shares_memory() ? 4 : 1),
                                     is_sparing ? free_bytes / 3 : free_bytes / 4 * 3);
  return target.memory_limit == 0 ? bytes : std::min(bytes, target.memory_limit);
}

Gpu::Gpu(int ordinal, Effort chosen_effort, std::size_t max_memory)
    : Target{.device = describe_gpu(ordinal),
             .effort = chosen_effort,
             .memory_limit = max_memory,
             .numa_nodes = host_memory_nodes()},
      placement(bind_near_gpu(device.pci_bus_id)),
      nvml(device.pci_bus_id),
      stream_(open_context(index)),
      second_stream_(make_stream()) {
  code = read_loaded_code();
  results_ = Buffer::on_device(index, kResultsBytes);
  reports_link = nvml.pcie_generation().has_value();
}

void Gpu::take_workspace() {
  const DeviceMemory memory = device_memory();
  others.holds_memory = memory.total - memory.free > kMostOwnBytes;
  workspace_ = Buffer::on_device(index, workspace_for(*this, memory.free));
  workspace_bytes = workspace().bytes;
}

std::size_t Gpu::free_memory() { return device_memory().free; }

Target Gpu::target_for(const Task& task) const {
  Target now = static_cast<const Target&>(*this);
  now.free_bytes = free_memory();
  now.peers = task.peer ? std::vector{*task.peer} : task.others;
  now.routes = task.routes;
  now.soak_seconds = task.soak_seconds;
  now.inputs = task.inputs;
  // An eighth of the bytes hides that link's latency as well, and a node has dozens of pairs.
  if (task.over_pcie) now.workspace_bytes = std::min(now.workspace_bytes, 32 * kMiB);
  return now;
}

void Gpu::make_current() const {
  bind_near_gpu(device.pci_bus_id);
  check(cudaSetDevice(index), "select the GPU");
}

bool Gpu::connect(const std::vector<Route>& wanted) {
  if (wanted == connected_) return false;
  connected_.clear();
  access_.clear();
  for (const Route& route : wanted) {
    access_.emplace_back(route.first, route.second);
    access_.emplace_back(route.second, route.first);
  }
  connected_ = wanted;
  return true;
}

const Region& Gpu::small_host_buffer() {
  if (!small_host_buffer_)
    small_host_buffer_ = Buffer::on_host(HostMemory::pinned, small_host_bytes());
  return small_host_buffer_->region();
}

const Region& Gpu::host_buffer(HostMemory kind, std::optional<int> node) {
  const std::pair key(kind, node);
  if (host_buffers_.contains(key)) return host_buffers_.at(key).region();
  const std::size_t bytes = link_buffer_bytes();
  // A host may have many nodes, and each is visited once.
  std::erase_if(host_buffers_, [](const auto& kept) { return kept.first.second.has_value(); });
  const bool has_room = !device.is_integrated() &&
                        (memory_limit == 0 || (host_buffers_.size() + 1) * bytes <= memory_limit);
  if (has_room && !host_buffers_.empty()) {
    if (auto whole = Buffer::whole_on_host(kind, bytes, node))
      return host_buffers_.emplace(key, std::move(*whole)).first->second.region();
  }
  host_buffers_.clear();
  return host_buffers_.emplace(key, Buffer::on_host(kind, bytes, node)).first->second.region();
}

}  // namespace warpgauge
