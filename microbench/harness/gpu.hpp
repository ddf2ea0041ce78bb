#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/units.hpp"
#include "harness/buffers.hpp"
#include "harness/handles.hpp"
#include "harness/nvml.hpp"
#include "harness/peer_access.hpp"
#include "harness/target.hpp"
#include "protocol/job.hpp"

namespace warpgauge {

// A GPU, and the memory and streams that all probes share.
class Gpu : public Target {
 public:
  // Makes that GPU current. It has no workspace yet.
  Gpu(int ordinal, Effort chosen_effort, std::size_t max_memory);
  // One that is only described, for cases that make no CUDA call.
  explicit Gpu(const Target& described) : Target(described) {}

  const Fields placement;  // of this thread on the host
  const NvmlDevice nvml{};

  // A clock above this is a passing surge. Absent where that is not known, or has proved wrong.
  Number surge_mhz = 1.02 * device.top_sm_mhz;

  // The other GPUs that the task uses, by index. A Node opens them.
  std::map<int, Gpu*> partners;
  // Of each case that is sampled in rounds, its median in the latest.
  std::map<std::string, double> round_medians;
  // If set, it is called whenever a wait for this GPU has ended.
  std::function<void()> on_progress;

  // Once it is known who else uses the GPU.
  void take_workspace();

  // Makes it the current GPU again, and moves this thread near it.
  void make_current() const;

  // Enables peer access both ways on these routes, in place of any before. Returns whether they are
  // new.
  bool connect(const std::vector<Route>& wanted);

  // Of the current GPU.
  [[nodiscard]] static std::size_t free_memory();

  // As it stands now.
  [[nodiscard]] Target target_for(const Task& task) const;

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  [[nodiscard]] cudaStream_t second_stream() const { return second_stream_.get(); }
  void synchronize() const {
    check(cudaStreamSynchronize(stream()), "run a kernel or a copy");
    if (on_progress) on_progress();
  }

  void clear(void* data, std::size_t bytes) const;

  // All the device memory that a probe may use. Its contents belong to the current case.
  [[nodiscard]] const Region& workspace() const { return workspace_.region(); }

  // Pinning is slow, so a buffer of each kind is kept. Where host memory is rationed, asking for
  // one frees the others.
  const Region& host_buffer(HostMemory kind, std::optional<int> node = {});
  void free_host_buffers() { host_buffers_.clear(); }

  // A smaller, pinned one that stays, for when all GPUs need theirs at once. The first call pins
  // it wherever this thread is.
  const Region& small_host_buffer();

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
    read_back(values.data(), data, count * sizeof(T));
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
  [[nodiscard]] bool avoids_copy_engines(std::size_t bytes) const;
  void read_back(void* to, const void* from, std::size_t bytes) const;

  Stream stream_;
  Stream second_stream_;
  Buffer results_;
  Buffer workspace_;
  std::map<std::pair<HostMemory, std::optional<int>>, Buffer> host_buffers_;
  mutable std::optional<Buffer> mailbox_;
  std::optional<Buffer> small_host_buffer_;
  std::vector<Route> connected_;
  std::list<PeerAccess> access_;
};

// How much of the free memory the probes get.
std::size_t workspace_for(const Target& target, std::size_t free_bytes);

}  // namespace warpgauge
