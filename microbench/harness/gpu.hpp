#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/units.hpp"
#include "harness/buffers.hpp"
#include "harness/handles.hpp"
#include "harness/loaded_code.hpp"
#include "harness/nvml.hpp"
#include "run/job.hpp"

namespace warpgauge {

// The GPU under test, and the memory and streams that all probes share. One is in use at a time.
class Gpu {
 public:
  // Makes `device` current. `max_memory` bounds each GPU's buffers and the host's; 0 is no bound.
  Gpu(int device, Effort effort, std::size_t max_memory);

  const int index;
  const Effort effort;
  const std::string pci_bus_id;
  const Fields placement;  // of this thread on the host
  const unsigned sm_count;
  const unsigned max_threads_per_sm;
  const std::size_t max_shared_bytes;  // of a block
  const std::size_t l2_bytes;
  const unsigned architecture;  // the compute capability, as 90
  const std::size_t memory_limit;
  const NvmlDevice nvml;
  const Fields description;  // as in the samples' header

  // Picks by --quick, the default and --full.
  template <class T>
  [[nodiscard]] T by_effort(T quick, T normal, T full) const {
    if (effort == Effort::quick) return quick;
    return effort == Effort::full ? full : normal;
  }

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  [[nodiscard]] cudaStream_t second_stream() const { return second_stream_.get(); }
  void synchronize() const { check(cudaStreamSynchronize(stream()), "run a kernel or a copy"); }

  void clear(void* data, std::size_t bytes) const {
    check(cudaMemsetAsync(data, 0, bytes, stream()), "clear memory");
  }

  [[nodiscard]] const LoadedCode& code() const { return code_; }

  // All the device memory that a probe may use. Its contents belong to the current case.
  [[nodiscard]] const Region& workspace() const { return workspace_.region(); }

  // The size of a buffer at the far end of a link: a power of two.
  [[nodiscard]] std::size_t link_buffer_bytes() const { return link_buffer_bytes_; }

  // Pinning is slow and host memory is rationed, so one buffer is kept: asking for another kind
  // frees it.
  const Region& host_buffer(HostMemory kind, std::optional<int> node = {});

  // Where a kernel leaves its results, and how the host waits for the first `count` of them. The
  // harness has slots of its own.
  enum class Slot : unsigned { clock = 0, watch = 64, claims = 128, probe = 256 };
  template <class T>
  [[nodiscard]] T* results(Slot slot = Slot::probe) const {
    return reinterpret_cast<T*>(results_.region().data + static_cast<unsigned>(slot));
  }
  template <class T>
  [[nodiscard]] std::vector<T> fetch_results(std::size_t count = 1, Slot slot = Slot::probe) const {
    return fetch(results<T>(slot), count);
  }
  template <class T>
  [[nodiscard]] std::vector<T> fetch(const T* data, std::size_t count) const {
    std::vector<T> values(count);
    check(cudaMemcpyAsync(values.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost, stream()),
          "fetch results");
    synchronize();
    return values;
  }
  template <class T>
  void upload(void* to, const std::vector<T>& values) const {
    check(cudaMemcpyAsync(to, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice,
                          stream()),
          "upload data");
    synchronize();
  }

 private:
  Stream stream_;
  Stream second_stream_;
  LoadedCode code_;
  Buffer results_;
  Buffer workspace_;
  std::size_t link_buffer_bytes_;
  std::optional<Buffer> host_buffer_;
  std::pair<HostMemory, std::optional<int>> host_buffer_kind_;
};

// On the current GPU.
std::size_t free_device_bytes();

// How much of the free memory the probes get. `max_memory` is as above.
std::size_t workspace_bytes(std::size_t free_bytes, std::size_t max_memory);

}  // namespace warpgauge
