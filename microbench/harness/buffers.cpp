#include "harness/buffers.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include "base/units.hpp"
#include "harness/case.hpp"
#include "harness/cuda_check.hpp"
#include "harness/numa.hpp"
#include "harness/pattern.hpp"

namespace warpgauge {
namespace {

using Owner = Buffer::Owner;

constexpr std::size_t kSmallestBuffer = kMiB;

Owner allocate_device(std::size_t bytes) {
  void* data = nullptr;
  const cudaError_t error = cudaMalloc(&data, bytes);
  if (!succeeded(error) && error != cudaErrorMemoryAllocation) check(error, "allocate GPU memory");
  return {data, cudaFree};
}

Owner allocate_pinned(std::size_t bytes) {
  void* data = nullptr;
  return {succeeded(cudaHostAlloc(&data, bytes, cudaHostAllocDefault)) ? data : nullptr,
          cudaFreeHost};
}

Owner allocate_pages(std::size_t bytes, std::optional<int> node, bool registered) {
  void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) return nullptr;
  Owner pages(data, [bytes](void* mapped) { munmap(mapped, bytes); });
  const bool bound = !node || bind_pages(data, bytes, *node);
  fill_pattern({static_cast<std::byte*>(data), bytes}, 0);  // several CPUs share the page faults
  if (node && (!bound || node_of_page(data) != node))
    throw skipped(fmt::format("this process may not place memory on NUMA node {}", *node));
  if (!registered) return pages;
  if (!succeeded(cudaHostRegister(data, bytes, cudaHostRegisterDefault))) return nullptr;
  return {pages.release(), [bytes](void* mapped) {
            cudaHostUnregister(mapped);
            munmap(mapped, bytes);
          }};
}

Owner allocate_host(HostMemory kind, std::size_t bytes, std::optional<int> node) {
  return kind == HostMemory::pinned ? allocate_pinned(bytes)
                                    : allocate_pages(bytes, node, kind == HostMemory::registered);
}

}  // namespace

Region Region::part(std::size_t offset, std::size_t length) const {
  if (offset + length > bytes)
    throw skipped(fmt::format("needs {} of {} memory, and only {} could be had",
                              format_bytes(static_cast<double>(offset + length)),
                              device == kHost ? "host" : "GPU",
                              format_bytes(static_cast<double>(bytes))));
  return {data + offset, length, device};
}

Buffer::Buffer(Owner owner, std::size_t bytes, int device)
    : owner_(std::move(owner)), region_{static_cast<std::byte*>(owner_.get()), bytes, device} {}

Buffer Buffer::at_most(std::size_t bytes, int device, const char* what,
                       const std::function<Owner(std::size_t)>& allocate) {
  for (;; bytes /= 2) {
    if (Owner owner = allocate(bytes)) return {std::move(owner), bytes, device};
    if (bytes <= kSmallestBuffer)
      throw skipped(fmt::format("the system grants not even {} of {}",
                                format_bytes(static_cast<double>(bytes)), what));
  }
}

Buffer Buffer::on_device(int device, std::size_t bytes) {
  const DeviceScope scope(device);
  return at_most(bytes, device, "GPU memory", allocate_device);
}

Buffer Buffer::on_host(HostMemory kind, std::size_t bytes, std::optional<int> node) {
  const char* what = kind == HostMemory::pageable ? "host memory" : "page-locked host memory";
  return at_most(bytes, kHost, what,
                 [&](std::size_t size) { return allocate_host(kind, size, node); });
}

std::optional<Buffer> Buffer::whole_on_host(HostMemory kind, std::size_t bytes,
                                            std::optional<int> node) {
  Owner owner = allocate_host(kind, bytes, node);
  return owner ? std::optional(Buffer(std::move(owner), bytes, kHost)) : std::nullopt;
}

}  // namespace warpgauge
