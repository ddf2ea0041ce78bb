#include <algorithm>
#include <memory>
#include <thread>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "harness/cycles.cuh"
#include "harness/timers.hpp"

namespace warpgauge {
namespace {

constexpr std::int64_t kShortestSpinNs = 16'000;
constexpr std::int64_t kShortestGateNs = 4 * kShortestSpinNs;
constexpr std::int64_t kLongestGateNs = 64'000'000;

__global__ void spin(std::int64_t nanoseconds, ClockSpan* span) {
  *span = span_since(clocks_at_step(), nanoseconds);
}

void enqueue_spin(const Gpu& gpu, std::int64_t nanoseconds) {
  launch(spin, {gpu.stream()}, nanoseconds, gpu.results<ClockSpan>(Gpu::Slot::clock));
}

double mhz_of_last_spin(const Gpu& gpu) {
  return gpu.fetch_results<ClockSpan>(1, Gpu::Slot::clock).front().mhz();
}

struct Events {
  Event start = make_event();
  Event stop = make_event();
  Event joined = make_event();

  [[nodiscard]] Reading reading(double sm_mhz, double count) const {
    const double seconds = seconds_between(start, stop);
    return {seconds * 1e6 / count, sm_mhz, seconds};
  }
};

void record(const Event& event, cudaStream_t stream) {
  check(cudaEventRecord(event.get(), stream), "record an event");
}

void wait_for(const Event& event, cudaStream_t stream) {
  check(cudaStreamWaitEvent(stream, event.get()), "order two streams");
}

// The gate is a kernel that spins for a set time rather than on a flag: it cannot deadlock with
// lazy loading, and needs no mapped memory. `enqueue` has the GPU's stream wait for the timed work,
// and `drain` waits for any other.
Sampler behind_gate(const Gpu& gpu, std::int64_t shortest_ns, double count,
                    std::function<void(const Events&)> enqueue, std::function<void()> drain = {}) {
  return [&gpu, shortest_ns, count, enqueue = std::move(enqueue), drain = std::move(drain),
          events = std::make_shared<Events>(),
          next_gate_ns = std::make_shared<std::int64_t>(shortest_ns)] {
    for (std::int64_t gate_ns = *next_gate_ns; gate_ns <= kLongestGateNs; gate_ns *= 2) {
      enqueue_spin(gpu, gate_ns);
      record(events->start, gpu.stream());
      enqueue(*events);
      record(events->stop, gpu.stream());
      const bool held = !succeeded(cudaEventQuery(events->start.get()));
      const double sm_mhz = mhz_of_last_spin(gpu);
      if (drain) drain();
      if (!held) continue;
      // It shrinks again, so that one stall of the host does not slow every later sample.
      *next_gate_ns = std::max(shortest_ns, gate_ns - (gate_ns / 32));
      return events->reading(sm_mhz, count);
    }
    throw skipped("work cannot be queued ahead here: a profiler or a debugger serialises it");
  };
}

}  // namespace

double measure_sm_mhz(const Gpu& gpu) {
  enqueue_spin(gpu, kShortestSpinNs);
  return mhz_of_last_spin(gpu);
}

double wake_up(const Gpu& gpu) {
  constexpr std::int64_t kStepNs = 20'000'000;
  constexpr int kMostSteps = 25;
  double previous = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    enqueue_spin(gpu, kStepNs);
    const double mhz = mhz_of_last_spin(gpu);
    if (mhz <= previous * 1.001) return mhz;
    previous = mhz;
  }
  return previous;
}

Sampler steady_state_timer(const Gpu& gpu, const Work& work) {
  return steady_state_timer(gpu, work, work);
}

Sampler steady_state_timer(const Gpu& gpu, Work lead, Work work) {
  return
      [&gpu, lead = std::move(lead), work = std::move(work), events = std::make_shared<Events>()] {
        lead(gpu.stream());
        record(events->start, gpu.stream());
        work(gpu.stream());
        record(events->stop, gpu.stream());
        return events->reading(measure_sm_mhz(gpu), 1);
      };
}

Sampler gated_timer(const Gpu& gpu, std::vector<Work> lanes, double count) {
  return behind_gate(gpu, kShortestGateNs, count,
                     [&gpu, lanes = std::move(lanes)](const Events& events) {
                       lanes.front()(gpu.stream());
                       if (lanes.size() == 1) return;
                       wait_for(events.start, gpu.second_stream());
                       lanes.back()(gpu.second_stream());
                       record(events.joined, gpu.second_stream());
                       wait_for(events.joined, gpu.stream());
                     });
}

Sampler fan_timer(const Gpu& gpu, std::vector<FanLane> lanes, double count) {
  // An event is recorded only on its own GPU, but any GPU can wait for it.
  const auto ends = std::make_shared<std::vector<Event>>(collect(lanes, [](const FanLane& lane) {
    const DeviceScope scope(lane.device);
    return make_event();
  }));
  const auto enqueue = [&gpu, lanes, ends](const Events& events) {
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      const DeviceScope scope(lanes[i].device);
      wait_for(events.start, lanes[i].stream);
      lanes[i].work(lanes[i].stream);
      record((*ends)[i], lanes[i].stream);
    }
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      if (lanes[i].is_timed) wait_for((*ends)[i], gpu.stream());
    }
  };
  const std::int64_t gate_ns =
      std::min(kLongestGateNs / 4, kShortestGateNs / 2 * std::ssize(lanes));
  return behind_gate(gpu, gate_ns, count, enqueue, [lanes = std::move(lanes)] {
    for (const FanLane& lane : lanes) {
      const DeviceScope scope(lane.device);
      check(cudaStreamSynchronize(lane.stream), "copy between GPUs");
    }
  });
}

Sampler opposed_timer(const Gpu& gpu, Work work, Work against) {
  return [&gpu, work = std::move(work), against = std::move(against),
          events = std::make_shared<Events>(), repeats = std::make_shared<unsigned>(2)] {
    constexpr unsigned kMostRepeats = 16;
    for (; *repeats <= kMostRepeats; *repeats *= 2) {
      // The timed work is queued first, behind a gate. An event that follows a copy is recorded by
      // that copy's engine, and would otherwise wait for all of `against`.
      enqueue_spin(gpu, 16 * kShortestSpinNs);
      record(events->start, gpu.stream());
      work(gpu.stream());
      record(events->stop, gpu.stream());
      wait_for(events->start, gpu.second_stream());
      for (unsigned i = 0; i < *repeats; ++i) against(gpu.second_stream());
      record(events->joined, gpu.second_stream());
      gpu.synchronize();
      const bool outlasted = !succeeded(cudaEventQuery(events->joined.get()));
      check(cudaStreamSynchronize(gpu.second_stream()), "run a kernel or a copy");
      if (outlasted) return events->reading(measure_sm_mhz(gpu), 1);
    }
    throw skipped("the other direction could not be kept busy for as long");
  };
}

Reading host_reading(const Gpu& gpu, double seconds, double count) {
  return {seconds * 1e6 / count, measure_sm_mhz(gpu), seconds};
}

Sampler host_timer(const Gpu& gpu, Work work, double count, unsigned repeats) {
  return [&gpu, work = std::move(work), count, repeats] {
    const Stopwatch watch;
    for (unsigned repeat = 0; repeat < repeats; ++repeat) {
      work(gpu.stream());
      gpu.synchronize();
    }
    return host_reading(gpu, watch.seconds(), count * repeats);
  };
}

Sampler after_rest(double seconds, Sampler sample) {
  return [seconds, sample = std::move(sample)] {
    const Stopwatch watch;
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
    const double rested = watch.seconds();
    Reading reading = sample();
    reading.rest_seconds = rested;
    return reading;
  };
}

Reading rate_of(Reading time, double bytes) {
  time.value = bytes / time.seconds * 1e-9;
  return time;
}

Sampler as_rate(Sampler timer, double bytes) {
  return [timer = std::move(timer), bytes] { return rate_of(timer(), bytes); };
}

}  // namespace warpgauge
