// Four costs of launching an empty kernel, which are easily mistaken for one another. A batch is
// far shorter than the launch queue: once that is full, an enqueue waits for the GPU.
#include "base/stopwatch.hpp"
#include "harness/registry.hpp"
#include "harness/timers.hpp"
#include "launch/empty_kernel.cuh"

namespace warpgauge {
namespace {

constexpr unsigned kBatch = 128;
constexpr unsigned kRoundTrips = 32;

template <std::size_t Bytes>
void add_cases(const Gpu& gpu, Plan& plan) {
  const auto add = [&](const char* cost, const std::function<Sampler()>& make) {
    plan.cases.push_back({{{"cost", cost}, {"param_bytes", Bytes}},
                          [make](const Scout&) { return Trial{make()}; },
                          kHostTolerance});
  };
  const Work batch = [](cudaStream_t on) { launch_empty<Bytes>(on, kBatch); };

  add("enqueue", [&gpu, batch]() -> Sampler {
    return [&gpu, batch] {
      const Stopwatch watch;
      batch(gpu.stream());
      return host_reading(gpu, watch.seconds(), kBatch);
    };
  });
  add("stream", [&gpu, batch] { return host_timer(gpu, batch, kBatch); });
  add("device_gap", [&gpu, batch] { return gated_timer(gpu, {batch}, kBatch); });
  add("round_trip", [&gpu] {
    return round_trip_timer(gpu, [](cudaStream_t on) { launch_empty<Bytes>(on, 1); }, kRoundTrips);
  });
}

}  // namespace

Plan probes::launch_stream(Gpu& gpu) {
  Plan plan;
  add_cases<kSmallestPayload>(gpu, plan);
  add_cases<256>(gpu, plan);
  add_cases<1024>(gpu, plan);
  add_cases<2048>(gpu, plan);
  add_cases<4096>(gpu, plan);
  return plan;
}

}  // namespace warpgauge
