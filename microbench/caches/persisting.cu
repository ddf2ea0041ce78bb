// Persisting L2: a window is read with the persisting policy, other data is streamed through L2,
// and some of the window's lines are timed. A far hit takes as long as a near miss, so each line is
// held against its own time as a miss.
#include <algorithm>

#include "base/hash.hpp"
#include "caches/timed_load.cuh"
#include "harness/placement.cuh"
#include "harness/plan.hpp"
#include "memory/chase.hpp"
#include "topics/caches.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kTimedLines = 256;

__global__ void mark_window(const Words* window, unsigned* sink) {
  consume(fold(window[(blockIdx.x * blockDim.x) + threadIdx.x]), sink);
}

__global__ void __launch_bounds__(kMaxBlockThreads)
    time_window(Claim claim, const std::byte* window, unsigned lines_in_part, unsigned* cycles) {
  if (!wins(claim) || threadIdx.x != 0) return;
#pragma unroll 1
  for (unsigned part = 0; part < kTimedLines; ++part) {
    const unsigned line =
        (part * lines_in_part) + (static_cast<unsigned>(mix_bits(part)) % lines_in_part);
    cycles[part] = time_load<Cache::l2>(window + (std::size_t{line} * kCacheLineBytes));
  }
}

// The context's set-aside at its largest, for a scope.
class SetAside {
 public:
  explicit SetAside(int device) {
    int most = 0;
    if (!succeeded(cudaDeviceGetAttribute(&most, cudaDevAttrMaxPersistingL2CacheSize, device)) ||
        most == 0 || !succeeded(cudaDeviceGetLimit(&before_, cudaLimitPersistingL2CacheSize)) ||
        !succeeded(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, most)))
      throw lacking("this GPU sets no L2 aside for persisting lines");
    bytes = most;
  }
  SetAside(const SetAside&) = delete;
  SetAside& operator=(const SetAside&) = delete;
  ~SetAside() {
    cudaCtxResetPersistingL2Cache();
    cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, before_);
  }

  std::size_t bytes = 0;

 private:
  std::size_t before_ = 0;
};

std::vector<Reading> survey_window(const Gpu& gpu, std::size_t bytes, bool persisting,
                                   Fields& shape) {
  const SetAside set_aside(gpu.index);
  shape.insert(caches::kSetAside(set_aside.bytes));
  const Region window = gpu.workspace().first(bytes);
  const unsigned sm = first_sm(gpu);
  const auto after_flush = [&] {
    for (int pass = 0; pass < 2; ++pass)
      flush_l2(gpu, gpu.workspace().part(bytes, gpu.workspace_bytes - bytes));
    run_on_sm(gpu, sm, time_window, window.data, bytes / kCacheLineBytes / kTimedLines,
              gpu.results<unsigned>());
    return gpu.fetch_results<unsigned>(kTimedLines);
  };
  const std::array misses{after_flush(), after_flush(), after_flush()};  // a refresh only adds

  cudaLaunchAttribute policy{};
  policy.id = cudaLaunchAttributeAccessPolicyWindow;
  policy.val.accessPolicyWindow = {
      window.data, bytes, 1, persisting ? cudaAccessPropertyPersisting : cudaAccessPropertyNormal,
      cudaAccessPropertyNormal};
  launch(mark_window, {gpu.stream(), static_cast<unsigned>(bytes / sizeof(Words) / 256), 256},
         policy, reinterpret_cast<const Words*>(window.data), gpu.results<unsigned>());
  const auto cycles = after_flush();
  const double mhz = measure_sm_mhz(gpu);
  std::vector<Reading> ratios;
  for (unsigned line = 0; line < kTimedLines; ++line) {
    const double miss = std::min({misses[0][line], misses[1][line], misses[2][line]});
    ratios.push_back({std::round(100 * cycles[line] / miss) / 100, mhz, 0});
  }
  return ratios;
}

}  // namespace

template <>
Plan plan_of<caches::kPersistence>(const Target& target) {
  if (target.architecture < 80) throw lacking("persisting lines need compute capability 8.0");
  if (target.others.is_present())
    throw skipped("it would set aside L2 that another process on this GPU needs");
  Plan plan;
  const auto add = [&](std::size_t sixteenths, bool persisting) {
    const std::size_t bytes =
        std::min(target.l2_bytes * sixteenths / 16, 96 * kMiB) / (64 * kKiB) * 64 * kKiB;
    plan.cases.push_back(survey_case(
        {kFootprint(bytes), caches::kPersisting(persisting)}, kTimedLines,
        [=](Gpu& gpu, Fields& shape) { return survey_window(gpu, bytes, persisting, shape); }));
  };
  add(2, false);
  for (std::size_t sixteenths = 2; sixteenths <= 20; sixteenths += 2) add(sixteenths, true);
  return plan;
}

}  // namespace warpgauge
