// An activity starts when both its call and the work before it allow. Whichever held it in the
// trace keeps its recorded delay, and the other gets the machine's usual one. The host keeps its
// time between calls, and a call that waited waits for the same work again.
//
// Each GPU is replayed alone, and the threads that feed it share one clock, since a trace does not
// show how threads wait for each other.
#include "timeline/replay.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <utility>

#include "trace/trace_builder.hpp"

namespace warpgauge {
namespace {

using Activities = std::ranges::subrange<std::deque<Activity>::const_iterator>;
using Calls = std::ranges::subrange<std::deque<HostCall>::const_iterator>;

// The GPU's clock and the host's agree to about this.
constexpr double kClockSlackUs = 2;
// With so many launches outstanding, a slow one has waited for room in the queue.
constexpr std::size_t kDeepQueue = 200;
// The driver stages this much of a pageable copy ahead.
constexpr double kStagingBytes = 2 * 1024 * 1024;
// A loop that nothing interrupts does not show its period. Its graph is taken to be this long.
constexpr std::size_t kUsualGraph = 100;

// One moment, in the trace and in the replay.
struct Moment {
  double traced = -HUGE_VAL;
  double replayed = -HUGE_VAL;

  void extend(const Moment& other) {
    traced = std::max(traced, other.traced);
    replayed = std::max(replayed, other.replayed);
  }
};

double changed_us(const std::vector<double>& times, const Activity& activity) {
  return times.empty() ? -1 : times[activity.work];
}

class GpuReplay {
 public:
  GpuReplay(const Trace& trace, const ReplayCosts& costs, const Changes& changes,
            Activities activities, Calls calls)
      : trace_(trace),
        costs_(costs),
        changes_(changes),
        activities_(std::move(activities)),
        calls_(std::move(calls)),
        host_{activities_.front().issued, activities_.front().issued},
        streams_(trace.streams.size()) {}

  void play() {
    for (auto at = activities_.begin(); at != activities_.end(); ++at) {
      const bool is_batched = joins_batch(*at);
      play_calls_before(*at, is_batched);
      if (changes_.graph && nodes_left_ == 0) begin_graph(at, *changes_.graph);
      if (is_batched) {
        play_batched(*at);
      } else if (changes_.graph && nodes_left_ > 0) {
        play_node(*at, *changes_.graph);
      } else if (!play_changed_copy(*at)) {
        play_unchanged(*at);
      }
      previous_ = &*at;
    }
  }

  double first = HUGE_VAL;
  double last = -HUGE_VAL;
  std::size_t changed = 0;

 private:
  // A call that may have waited for the GPU.
  struct Blocked {
    Moment start;
    double end;
  };

  // The host.

  // Where the host is when it reaches `time`; what it does until then may be dropped.
  double pass_to(double time, bool is_kept = true) {
    if (blocked_ && blocked_->end <= time) unblock(*blocked_);
    if (time > host_.traced) host_ = {time, host_.replayed + (is_kept ? time - host_.traced : 0)};
    return host_.replayed - (host_.traced - time);
  }

  void block(const Blocked& call) {
    if (!blocked_ || blocked_->end < call.end) blocked_ = call;
  }

  void unblock(Blocked call) {
    blocked_.reset();
    retire(call.end + kClockSlackUs);
    const double us = call.end - call.start.traced;
    const double after = call.end - retired_.traced;
    const bool waited = retired_.traced > call.start.traced;
    const double own = call.start.replayed + (waited ? std::min(us, costs_.gap_us) : us);
    const double woken =
        retired_.replayed + (waited ? after : std::min(after, costs_.half_trip_us));
    host_.extend({call.end, std::max(own, woken)});
  }

  void play_calls_before(const Activity& next, bool drops_waits) {
    for (; !calls_.empty() && calls_.front().start < next.issued; calls_.advance(1)) {
      const HostCall& call = calls_.front();
      follows_event_ = follows_event_ || call.kind == CallKind::event_wait;
      if (previous_ == nullptr || (call.kind != CallKind::wait && call.kind != CallKind::release))
        continue;
      if (drops_waits) blocked_.reset();
      const double start = pass_to(call.start, !drops_waits);
      if (call.kind == CallKind::wait && (drops_waits || changes_.no_waits)) {
        pass_to(call.end(), false);
        ++changed;
      } else {
        block({{call.start, start}, call.end()});
      }
    }
  }

  // The GPU.

  void retire(double time) {
    for (; !outstanding_.empty() && outstanding_.front().traced <= time; outstanding_.pop_front())
      retired_.extend(outstanding_.front());
  }

  // Each direction has one copy engine, and a large kernel leaves no room for another.
  Moment* engine_of(const Work& work) {
    if (work.crosses_host_link()) return &engines_.at(work.kind == WorkKind::to_device ? 0 : 1);
    const bool is_small = work.blocks > 0 && work.blocks < costs_.sm_count / 2;
    return work.computes() && !is_small ? &engines_.at(2) : nullptr;
  }

  // The end of what it follows. A trace does not say on which other stream an activity waits, so
  // that is taken to be the last to end before it.
  Moment end_before(const Activity& activity) {
    const Work& work = trace_.work_of(activity);
    Moment end = streams_[work.stream];
    if (const Moment* engine = engine_of(work);
        engine != nullptr && engine->traced <= activity.start)
      end.extend(*engine);
    const bool is_late =
        activity.start - std::max(end.traced, activity.returned()) > 5 * costs_.gap_us;
    if (std::exchange(follows_event_, false) || is_late ||
        activity.call == CallKind::blocking_copy) {
      const auto later =
          std::ranges::upper_bound(outstanding_, activity.start, {}, &Moment::traced);
      if (later != outstanding_.begin()) end.extend(*std::prev(later));
      if (retired_.traced <= activity.start) end.extend(retired_);
    }
    return end;
  }

  double run(const Activity& activity, double start, double us) {
    const Work& work = trace_.work_of(activity);
    const Moment end{activity.end(), start + us};
    streams_[work.stream] = end;
    if (Moment* engine = engine_of(work); engine != nullptr && us > 0) engine->extend(end);
    retire(activity.issued);
    const bool is_last = outstanding_.empty() || outstanding_.back().traced <= end.traced;
    outstanding_.insert(
        is_last ? outstanding_.end()
                : std::ranges::upper_bound(outstanding_, end.traced, {}, &Moment::traced),
        end);
    first = std::min(first, start);
    last = std::max(last, end.replayed);
    return end.replayed;
  }

  // Activities.

  [[nodiscard]] bool met_full_queue(const Activity& activity) const {
    return outstanding_.size() >= kDeepQueue && activity.call_us > 2 * costs_.launch_us;
  }

  [[nodiscard]] bool is_staged(const Activity& activity) const {
    const Work& work = trace_.work_of(activity);
    return work.kind == WorkKind::to_device && work.memory == HostMemory::pageable &&
           activity.call == CallKind::launch && work.bytes > 0;
  }

  [[nodiscard]] bool may_block(const Activity& activity) const {
    const Work& work = trace_.work_of(activity);
    if (!trace_.has_calls || met_full_queue(activity)) return true;
    if (is_staged(activity) && work.bytes <= kStagingBytes) return false;
    return work.crosses_host_link() &&
           (activity.call == CallKind::blocking_copy || work.memory != HostMemory::pinned);
  }

  // What a staged upload can do while it waits for its turn.
  [[nodiscard]] double staging_us(const Activity& activity) const {
    if (!is_staged(activity)) return 0;
    const Work& work = trace_.work_of(activity);
    return std::max(0.0, activity.us - (work.bytes / costs_.upload_bytes_per_us)) *
           std::min(1.0, kStagingBytes / work.bytes);
  }

  void play_unchanged(const Activity& activity) {
    const bool shares_call =
        previous_ != nullptr && activity.has_call() && previous_->issued == activity.issued;
    const bool blocks = !shares_call && may_block(activity);
    Moment ready{activity.issued, pass_to(activity.issued)};
    if (blocks) {
      block({ready, activity.returned()});
    } else if (!shares_call) {
      ready = {activity.returned(), pass_to(activity.returned())};
    }
    const Moment before = end_before(activity);
    double delay = activity.start - ready.traced;
    double gap = activity.start - before.traced;
    if (!shares_call && ready.traced + costs_.gap_us > before.traced) {
      gap = std::min(gap, costs_.gap_us);
    } else if (std::isfinite(gap)) {
      delay = std::min(delay, blocks ? costs_.half_trip_us : costs_.gap_us);
    }
    const double scale = changes_.scales.empty() ? 1 : changes_.scales[activity.work];
    const double start = std::fmax(ready.replayed + delay, before.replayed + gap);
    const double held_us = (start - ready.replayed) - (activity.start - ready.traced);
    run(activity, start, (activity.us * scale) - std::clamp(held_us, 0.0, staging_us(activity)));
  }

  bool play_changed_copy(const Activity& activity) {
    const Work& work = trace_.work_of(activity);
    if (!work.crosses_host_link() || activity.call == CallKind::graph_launch) return false;
    const double pinned_us = changed_us(changes_.pinned_us, activity);
    const bool was_awaited = may_block(activity) && activity.returned() >= activity.end();
    const bool is_unwaited = changes_.no_host_copies ||
                             (changes_.no_waits && was_awaited && work.bytes <= kInlineCopyBytes);
    if (pinned_us < 0 && !is_unwaited) return false;
    ++changed;
    const double issued = pass_to(activity.issued);
    pass_to(activity.returned(), false);
    const double delay = std::min(costs_.half_trip_us, activity.start - activity.issued);
    const double before = end_before(activity).replayed;
    const double end =
        changes_.no_host_copies
            ? run(activity, std::max(issued, before), 0)
            : run(activity, std::max(issued + delay, before + costs_.gap_us),
                  pinned_us < 0 ? activity.us : std::min<double>(pinned_us, activity.us));
    if (!is_unwaited && activity.call != CallKind::launch) {
      host_.replayed = std::max(host_.replayed, end + (trace_.has_calls ? costs_.half_trip_us : 0));
    } else {
      host_.replayed += std::min<double>(costs_.launch_us, activity.call_us);
    }
    return true;
  }

  [[nodiscard]] bool follows_at_once(const Activity& before, const Activity& next) const {
    return next.issued - before.returned() <= costs_.longest_dispatch_us;
  }

  [[nodiscard]] bool joins_batch(const Activity& activity) const {
    if (previous_ == nullptr || changed_us(changes_.batched_us, activity) < 0 ||
        changed_us(changes_.batched_us, *previous_) < 0 || activity.call == CallKind::graph_launch)
      return false;
    const Work& work = trace_.work_of(activity);
    const Work& before = trace_.work_of(*previous_);
    return work.kind == before.kind && work.stream == before.stream &&
           follows_at_once(*previous_, activity);
  }

  void play_batched(const Activity& activity) {
    ++changed;
    blocked_.reset();
    const double now = pass_to(activity.returned(), false);
    run(activity, streams_[trace_.work_of(activity).stream].replayed,
        changed_us(changes_.batched_us, activity));
    if (may_block(activity)) block({{activity.returned(), now}, activity.returned()});
  }

  [[nodiscard]] bool fits_in_graph(const Activity& activity) const {
    const Work& work = trace_.work_of(activity);
    return !work.crosses_host_link() && work.kind != WorkKind::graph &&
           activity.call != CallKind::graph_launch && activity.has_call() == trace_.has_calls;
  }

  // A graph takes in all that the host issues with no wait, copy or work of its own between.
  void begin_graph(const std::ranges::iterator_t<Activities>& begin, const GraphCosts& graph) {
    auto wait = calls_.begin();
    auto end = begin;
    for (; end != activities_.end() && fits_in_graph(*end); ++end) {
      while (wait != calls_.end() && wait->start < end->issued && wait->kind != CallKind::wait &&
             wait->kind != CallKind::release)
        ++wait;
      const bool is_cut = wait != calls_.end() && wait->start < end->issued;
      if (end != begin && (is_cut || !follows_at_once(*std::prev(end), *end))) break;
    }
    if (end - begin < 2) return;
    nodes_left_ = end - begin;
    changed += nodes_left_;
    prepaid_ =
        2 * nodes_left_ > activities_.size() ? std::min(nodes_left_, kUsualGraph) : nodes_left_;
    // The way down to the first kernel shrinks to that of one call.
    const double resumed = std::max(host_.traced, blocked_ ? blocked_->end : host_.traced);
    if (begin->issued - resumed <= costs_.longest_dispatch_us) {
      pass_to(std::min(begin->issued, resumed + costs_.dispatch_us));
      pass_to(begin->issued, false);
    }
    pass_to(begin->issued);
    host_.replayed += costs_.launch_us + (graph.host_us * static_cast<double>(prepaid_));
    is_first_node_ = true;
  }

  void play_node(const Activity& activity, const GraphCosts& graph) {
    --nodes_left_;
    pass_to(activity.returned(), false);
    // A kernel's first launch loads its module, for a graph too.
    if (trace_.has_calls && !met_full_queue(activity) &&
        activity.call_us > costs_.longest_dispatch_us)
      host_.replayed += activity.call_us;
    host_.replayed += prepaid_ > 0 ? 0 : graph.host_us;
    prepaid_ -= prepaid_ > 0 ? 1 : 0;
    const bool is_first = std::exchange(is_first_node_, false);
    const double ready = host_.replayed + (is_first ? costs_.half_trip_us : 0);
    const double gap = is_first ? costs_.gap_us : graph.gap_us;
    const double end = run(activity, std::max(ready, end_before(activity).replayed + gap),
                           std::max<double>(activity.us, graph.least_node_us - graph.gap_us));
    // With no calls in the trace, what follows a run is taken to wait for it.
    if (!trace_.has_calls && nodes_left_ == 0) host_.replayed = end;
  }

  const Trace& trace_;
  const ReplayCosts& costs_;
  const Changes& changes_;
  Activities activities_;
  Calls calls_;

  Moment host_;
  std::optional<Blocked> blocked_;
  bool follows_event_ = false;
  const Activity* previous_ = nullptr;

  std::vector<Moment> streams_;
  std::array<Moment, 3> engines_{};
  std::deque<Moment> outstanding_;  // by their ends in the trace
  Moment retired_;

  std::size_t nodes_left_ = 0;
  std::size_t prepaid_ = 0;
  bool is_first_node_ = false;
};

}  // namespace

void order_for_replay(Trace& trace) {
  if (trace.gpus.size() == 1) return;
  std::vector<std::uint16_t> gpu_of_thread(trace.process_of_thread.size());
  auto issued = trace.activities.begin();
  for (HostCall& call : trace.calls) {
    for (; issued != trace.activities.end() && issued->issued <= call.start; ++issued)
      gpu_of_thread[issued->thread] = trace.gpu_of(*issued);
    call.gpu = gpu_of_thread[call.thread];
  }
  sort_by(trace.calls, [](const HostCall& call) { return std::pair{call.gpu, call.start}; });
  sort_by(trace.activities, [&](const Activity& activity) {
    return std::tuple{trace.gpu_of(activity), activity.issued, activity.start};
  });
}

Replayed replay(const Trace& trace, const ReplayCosts& costs, const Changes& changes) {
  double first = HUGE_VAL;
  double last = -HUGE_VAL;
  std::size_t changed = 0;
  for (Index gpu = 0; gpu < trace.gpus.size(); ++gpu) {
    const Activities activities =
        std::ranges::equal_range(trace.activities, gpu, {},
                                 [&](const Activity& activity) { return trace.gpu_of(activity); });
    if (activities.empty()) continue;
    GpuReplay played(trace, costs, changes, activities,
                     std::ranges::equal_range(trace.calls, gpu, {}, &HostCall::gpu));
    played.play();
    first = std::min(first, played.first);
    last = std::max(last, played.last);
    changed += played.changed;
  }
  return {last - first, changed};
}

}  // namespace warpgauge
