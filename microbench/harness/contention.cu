// Other processes, as the GPU itself shows them: containers hide them from NVML, and NVML also
// lists those that are idle. Kernels of two processes take turns, which leaves gaps in the wall
// timer. Copies take turns on the copy engines, which leaves a small one waiting.
#include <algorithm>
#include <array>

#include "harness/contention.hpp"
#include "harness/cycles.cuh"
#include "harness/timers.hpp"

namespace warpgauge {
namespace {

// The timer steps by a microsecond at most, and a switch of context and back takes hundreds.
constexpr std::int64_t kShortestGapNs = 50'000;

// Above the size that the driver sends along with its commands, past the copy engines.
constexpr std::size_t kSmallCopy = 256 * kKiB;
constexpr std::size_t kLargeCopy = 8 * kMiB;
constexpr double kLongWaitUs = 80;
constexpr double kUnevenUs = 2;

__global__ void sum_gaps(std::int64_t nanoseconds, TimeSlices* seen) {
  constexpr std::int64_t kMostCyclesPerNs = 8;
  const std::int64_t give_up = clock64() + (kMostCyclesPerNs * nanoseconds);
  const auto seconds = [](std::int64_t span) { return 1e-9 * static_cast<double>(span); };
  const std::int64_t start = wall_nanoseconds();
  std::int64_t last = start;
  std::int64_t free_since = start;
  TimeSlices slices;
  while (last < start + nanoseconds && clock64() < give_up) {
    const std::int64_t now = wall_nanoseconds();
    if (now - last > kShortestGapNs) {
      slices.lost_seconds += seconds(now - last);
      slices.turns += 1;
      slices.free_squares += seconds(last - free_since) * seconds(last - free_since);
      free_since = now;
    }
    last = now;
  }
  slices.free_squares += seconds(last - free_since) * seconds(last - free_since);
  slices.seconds = seconds(last - start);
  *seen = slices;
}

TimeSlices time_slices(const Gpu& gpu, double seconds) {
  const DeviceScope scope(gpu.index);
  launch(sum_gaps, {gpu.stream()}, static_cast<std::int64_t>(seconds * 1e9),
         gpu.results<TimeSlices>(Gpu::Slot::watch));
  return gpu.fetch_results<TimeSlices>(1, Gpu::Slot::watch).front();
}

// Copies each way, timed on the GPU, so that a busy host is no part of them.
class TestCopies {
 public:
  explicit TestCopies(const Gpu& gpu)
      : host_(Buffer::on_host(HostMemory::pinned, kLargeCopy)),
        device_(Buffer::on_device(gpu.index, kLargeCopy)),
        large_bytes_(std::min(host_.region().bytes, device_.region().bytes)),
        ways_{way(gpu, host_, device_), way(gpu, device_, host_)} {}

  [[nodiscard]] CopyQueue queue() const { return std::max(queue(ways_[0]), queue(ways_[1])); }

 private:
  struct Way {
    Sampler small, large;
  };

  [[nodiscard]] Way way(const Gpu& gpu, const Buffer& from, const Buffer& to) const {
    const auto timer = [&](std::size_t bytes) {
      const Work work = [bytes, from = from.region().data, to = to.region().data](cudaStream_t on) {
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, on), "watch the link");
      };
      return gated_timer(gpu, {work});
    };
    return {timer(kSmallCopy), timer(large_bytes_)};
  }

  // One or two copies may be unlucky. On a slow link the large copy is slow in proportion, which
  // tells that from a wait.
  [[nodiscard]] CopyQueue queue(const Way& way) const {
    constexpr std::size_t kTries = 8;
    std::vector<double> times;
    std::size_t waits = 0;
    while (times.size() < kTries) {
      const double us = times.emplace_back(way.small().value);
      if (us > kLongWaitUs && us > kLongWaitUs + (way.large().value * kSmallCopy / large_bytes_) &&
          ++waits == 3)
        return CopyQueue::long_wait;
    }
    std::ranges::sort(times);
    return times[kTries - 2] - times[0] > kUnevenUs ? CopyQueue::uneven : CopyQueue::empty;
  }

  Buffer host_;
  Buffer device_;
  std::size_t large_bytes_;
  std::array<Way, 2> ways_;
};

}  // namespace

ContentionSensors contention_sensors(const Gpu& gpu) {
  // A vGPU takes turns with its neighbours by design, and is measured as the share that it is.
  if (gpu.device.share == Share::vgpu) {
    return {[](double seconds) { return TimeSlices{seconds}; }, [] { return CopyQueue::empty; },
            [] { return Number(); }};
  }
  const auto copy_queue = [&gpu, copies = Shared<TestCopies>()] {
    // Encrypting gives every copy a long fixed cost.
    if (gpu.device.encrypts_copies()) return CopyQueue::empty;
    const DeviceScope scope(gpu.index);
    try {
      return copies.get([&] { return TestCopies(gpu); }).queue();
    } catch (const Unmeasurable&) {
      return CopyQueue::empty;  // no pinned memory, or no gate: the link's probes are skipped too
    }
  };
  return {[&gpu](double seconds) { return time_slices(gpu, seconds); }, copy_queue,
          [&gpu] { return gpu.nvml.pcie_traffic_gb_s(); }};
}

}  // namespace warpgauge
