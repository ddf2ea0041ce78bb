// Small fetches and clears. A copy engine serves each process for a millisecond in turn, so beside
// another's copies a kernel does them, or every sample would wait that long.
#include <cstring>

#include "harness/gpu.hpp"
#include "harness/launch.cuh"

namespace warpgauge {
namespace {

constexpr std::size_t kMostByKernel = 64 * kKiB;

// With no source it clears.
__global__ void move_bytes(std::byte* to, const std::byte* from, std::size_t bytes) {
  for (std::size_t i = threadIdx.x; i < bytes; i += blockDim.x)
    to[i] = from != nullptr ? from[i] : std::byte{};
}

}  // namespace

bool Gpu::avoids_copy_engines(std::size_t bytes) const {
  return others.copies && bytes <= kMostByKernel && device.maps_host_memory == true;
}

void Gpu::clear(void* data, std::size_t bytes) const {
  if (!avoids_copy_engines(bytes))
    return check(cudaMemsetAsync(data, 0, bytes, stream()), "clear memory");
  launch(move_bytes, {stream(), 1, kMaxBlockThreads}, static_cast<std::byte*>(data), nullptr,
         bytes);
}

void Gpu::read_back(void* to, const void* from, std::size_t bytes) const {
  if (!avoids_copy_engines(bytes)) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream()), "fetch results");
    return synchronize();
  }
  if (!mailbox_) mailbox_ = Buffer::on_host(HostMemory::pinned, kMostByKernel);
  launch(move_bytes, {stream(), 1, kMaxBlockThreads}, mailbox_->region().data,
         static_cast<const std::byte*>(from), bytes);
  synchronize();
  std::memcpy(to, mailbox_->region().data, bytes);
}

}  // namespace warpgauge
