#include "timeline/time_use.hpp"

#include <algorithm>

#include "base/statistics.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

class Sweep {
 public:
  void add(const Activity& activity, bool computes) {
    const auto cover = [&](double& until, double& covered) {
      covered += std::max(0.0, activity.end() - std::max(until, activity.start));
      until = std::max(until, activity.end());
    };
    use.first = std::min(use.first, activity.start);
    cover(use.last, use.busy_us);
    computes ? cover(kernels_until_, use.kernel_us) : cover(copies_until_, use.copy_us);
  }

  TimeUse use;

 private:
  double kernels_until_ = -HUGE_VAL;
  double copies_until_ = -HUGE_VAL;
};

// A framework spends tens of microseconds on each operator, and hundreds where a layer or a thread
// changes. Plain CUDA spends next to none.
HostPace pace_of(const Trace& trace) {
  constexpr std::size_t kSamples = 100'000;
  constexpr double kLeastUs = 50;
  constexpr double kSlowestOperatorUs = 150;
  constexpr double kMostUs = 1000;
  const auto& all = trace.activities;
  std::vector<double> calls;
  std::vector<double> between;
  for (std::size_t i = 1; i < all.size(); i += 1 + (all.size() / kSamples)) {
    if (!trace.work_of(all[i]).computes() || all[i].call == CallKind::graph_launch) continue;
    if (all[i].has_call()) calls.push_back(all[i].call_us);
    if (const double us = all[i].issued - all[i - 1].returned();
        us >= 0 && all[i].thread == all[i - 1].thread && trace.work_of(all[i - 1]).computes())
      between.push_back(us);
  }
  const double usual = between.empty() ? 0 : median(between);
  return {
      calls.empty() ? Number() : median(calls), usual,
      usual > kSlowestOperatorUs ? kSlowestOperatorUs : std::clamp(25 * usual, kLeastUs, kMostUs)};
}

double shared_us(double from, double to, double other_from, double other_to) {
  return std::max(0.0, std::min(to, other_to) - std::max(from, other_from));
}

class IdleJudge {
 public:
  IdleJudge(const Trace& trace, const HostPace& pace) : trace_(trace), pace_(pace) {}

  // The GPUs did nothing from the end of `last` to the start of `next`.
  void add(const Activity& last, const Activity& next) {
    const double from = last.end();
    double us = next.start - from;
    if (next.has_call() && (next.returned() <= from || next.issued == last.issued))
      return count(IdleCause::queued, us);
    double in_copies = 0;
    for (const Activity* copy : {&last, &next}) {
      if (copy->has_call() && trace_.work_of(*copy).crosses_host_link())
        in_copies += shared_us(from, next.start, copy->issued, copy->returned());
    }
    if (in_copies > 0) count(IdleCause::copy_calls, std::min(us, in_copies));
    if (us -= in_copies; us <= 0) return;

    while (next_call_ < trace_.calls.size() && trace_.calls[next_call_].end() < from) ++next_call_;
    const bool is_pause = us > pace_.longest_dispatch_us;
    bool waited =
        in_copies > 0 && last.returned() > from && trace_.work_of(last).crosses_host_link();
    constexpr std::size_t kMostCalls = 1000;  // behind one that lasts through many gaps
    const std::size_t end = std::min(trace_.calls.size(), next_call_ + kMostCalls);
    for (std::size_t i = next_call_; i < end && trace_.calls[i].start < next.start; ++i) {
      const HostCall& call = trace_.calls[i];
      const double within = shared_us(from, next.start, call.start, call.end());
      waited = waited || (call.kind == CallKind::wait && within > 0 && call.end() <= next.start);
      if (is_pause && within > 0 && call.kind != CallKind::wait)
        found.calls_in_pauses[trace_.names[call.name]] += within;
    }
    if (!is_pause) return count(waited ? IdleCause::waits : IdleCause::launches, us);
    count(IdleCause::pauses, us);
    found.longest_pause_us = std::max(found.longest_pause_us, us);
    if (next.has_call() && trace_.work_of(next).computes())
      found.calls_in_pauses["launch calls"] +=
          shared_us(from, next.start, next.issued, next.returned());
  }

  Idleness found;

 private:
  void count(IdleCause cause, double us) { found.causes[cause] += {1, us}; }

  const Trace& trace_;
  const HostPace& pace_;
  std::size_t next_call_ = 0;
};

}  // namespace

Overview overview_of(Trace& trace) {
  const HostPace pace = pace_of(trace);
  IdleJudge idle(trace, pace);
  Sweep all;
  std::vector<Sweep> gpus(trace.gpus.size());
  std::vector<Sweep> streams(trace.streams.size());
  const Activity* last = nullptr;
  for (Activity& activity : trace.activities) {
    if (last != nullptr && activity.start > last->end()) {
      activity.idle_before = static_cast<float>(activity.start - last->end());
      idle.add(*last, activity);
    }
    if (last == nullptr || activity.end() > last->end()) last = &activity;
    const Work& work = trace.work_of(activity);
    for (Sweep* sweep : {&all, &gpus[trace.gpu_of(activity)], &streams[work.stream]})
      sweep->add(activity, work.computes());
  }
  return {all.use, collect(gpus, &Sweep::use), collect(streams, &Sweep::use), pace,
          std::move(idle.found)};
}

}  // namespace warpgauge
