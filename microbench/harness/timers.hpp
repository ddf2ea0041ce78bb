// Timing from outside a kernel. Each sampler's reading is microseconds for each of `count`
// operations, unless it is made a rate.
#pragma once

#include <functional>
#include <vector>

#include "harness/case.hpp"
#include "harness/gpu.hpp"

namespace warpgauge {

// Enqueues work on a stream, and does not wait for it.
using Work = std::function<void(cudaStream_t)>;

// The SM clock right after whatever the GPU's stream holds.
double measure_sm_mhz(const Gpu& gpu);

// An idle GPU runs at a fraction of its clock. Keeps it busy until the clock stops rising, and
// returns that clock.
double wake_up(const Gpu& gpu);

// Runs the work twice and times the second by events. The first hides the launch, and leaves the
// caches as the second leaves them, so dirty lines carried in balance those left behind.
Sampler steady_state_timer(const Gpu& gpu, const Work& work);
// The same where a shorter `lead` does all that the first run is for.
Sampler steady_state_timer(const Gpu& gpu, Work lead, Work work);

// Queues one or two pieces of work, on a stream each, behind a gate, and times by events until both
// end. So the host's speed at enqueueing is no part of the figure.
Sampler gated_timer(const Gpu& gpu, std::vector<Work> lanes, double count = 1);

// Work on a stream of any GPU.
struct FanLane {
  int device;
  cudaStream_t stream;
  Work work;
  bool is_timed;
};

// Starts them all behind this GPU's gate, and times by events until the timed ones have ended.
Sampler fan_timer(const Gpu& gpu, std::vector<FanLane> lanes, double count);

// Times the work by events while `against`, repeated on another stream, starts with it and
// outlasts it. Throws Unmeasurable where the two do not run side by side.
Sampler opposed_timer(const Gpu& gpu, Work work, Work against);

// A reading for something that the host's clock timed.
Reading host_reading(const Gpu& gpu, double seconds, double count = 1);

// Times the work, and the wait for it, by the host's clock. Each of several repeats is waited for
// before the next.
Sampler host_timer(const Gpu& gpu, Work work, double count = 1, unsigned repeats = 1);

// Leaves the GPU idle for that long before each sample.
Sampler after_rest(double seconds, Sampler sample);

// Turn a time into GB/s.
Reading rate_of(Reading time, double bytes);
Sampler as_rate(Sampler timer, double bytes);

}  // namespace warpgauge
