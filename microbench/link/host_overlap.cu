// Whether a copy hides behind a kernel: each alone, then both at once on two streams. The kernel
// fills every SM and touches no memory, so only the GPU's scheduling can keep them apart.
#include "harness/busy_kernel.cuh"
#include "harness/launch.cuh"
#include "harness/plan.hpp"
#include "link/transfer.hpp"

namespace warpgauge {
namespace {

Trial prepare(Gpu& gpu, bool copy, bool compute) {
  constexpr unsigned kBlockThreads = 256;
  constexpr unsigned kIterations = 1U << 17U;  // about as long as the copy, on PCIe
  const std::size_t bytes = gpu.link_copy_bytes(gpu.link_buffer_bytes() / 4);
  std::vector<Work> lanes;
  Trial trial;
  if (compute) {
    lanes.emplace_back([&gpu](cudaStream_t on) {
      launch(keep_busy,
             {on, gpu.sm_count * (gpu.max_threads_per_sm / kBlockThreads), kBlockThreads}, 0.5F,
             kIterations, reinterpret_cast<unsigned*>(gpu.workspace().data));
    });
  }
  if (copy) {
    const Transfer transfer = prepare_transfer(
        gpu, gpu.host_buffer(HostMemory::pinned).first(bytes), gpu.workspace().part(bytes, bytes),
        Mover::engine, 1, "a copy from the host");
    lanes.push_back(transfer.work);
    trial.shape = {link::kBytes(bytes)};
    trial.verify = transfer.verify;
  }
  trial.sample = gated_timer(gpu, lanes);
  return trial;
}

}  // namespace

template <>
Plan plan_of<link::kOverlap>(const Target& target) {
  require_queued_copies(target.device);
  const auto running = [](Option work, bool copy, bool compute) {
    return Case{{work}, [=](Gpu& gpu) { return prepare(gpu, copy, compute); }};
  };
  return {{running(link::kWork("copy"), true, false), running(link::kWork("compute"), false, true),
           running(link::kWork("both"), true, true)}};
}

}  // namespace warpgauge
