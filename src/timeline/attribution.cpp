#include "timeline/attribution.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <queue>
#include <set>
#include <utility>

namespace warpgauge {
namespace {

// Running totals: a range's share is their growth while it is open.
class RangeSweep {
 public:
  explicit RangeSweep(const Trace& trace)
      : trace_(trace), threads_(trace.process_of_thread.size()) {}

  // Opens and closes all ranges up to then.
  void pass_to(double time) {
    for (; next_ < trace_.ranges.size() && trace_.ranges[next_].start <= time; ++next_) {
      close_before(trace_.ranges[next_].start, true);
      open(trace_.ranges[next_]);
    }
    close_before(time, false);
  }

  // A thread with no range open, such as autograd's, works for those that others have open.
  void add(const Activity& activity) {
    Thread& thread = threads_[activity.thread];
    Sums& sums = thread.open.empty() ? unclaimed_[process_of(activity.thread)] : thread.sums;
    sums[trace_.work_of(activity).computes() ? 0 : 1] += activity.us;
    sums[2] += activity.idle_before;
  }

  std::map<Index, RangeUse> uses;

 private:
  using Sums = std::array<double, 3>;
  struct Thread {
    Sums sums{};
    std::set<Index> open;  // by name
  };
  struct OpenRange {
    const Range* range;
    Sums before;
    bool operator<(const OpenRange& other) const { return range->end > other.range->end; }
  };

  [[nodiscard]] std::int64_t process_of(std::uint16_t thread) const {
    return trace_.process_of_thread[thread];
  }
  Sums sums_of(std::uint16_t thread) {
    Sums sums = threads_[thread].sums;
    std::ranges::transform(sums, unclaimed_[process_of(thread)], sums.begin(), std::plus{});
    return sums;
  }

  // One within another of its name would count twice.
  void open(const Range& range) {
    if (threads_[range.thread].open.insert(range.what).second)
      open_.push({&range, sums_of(range.thread)});
  }

  void close_before(double time, bool or_at) {
    for (; !open_.empty() &&
           (open_.top().range->end < time || (or_at && open_.top().range->end == time));
         open_.pop()) {
      const auto& [range, before] = open_.top();
      const Sums after = sums_of(range->thread);
      RangeUse& use = uses[range->what];
      use.on_host += {1, range->end - range->start};
      use.kernel_us += after[0] - before[0];
      use.copy_us += after[1] - before[1];
      use.idle_us += after[2] - before[2];
      threads_[range->thread].open.erase(range->what);
    }
  }

  const Trace& trace_;
  std::vector<Thread> threads_;
  std::map<std::int64_t, Sums> unclaimed_;
  std::priority_queue<OpenRange> open_;
  std::size_t next_ = 0;
};

}  // namespace

std::vector<RangeUse> uses_of_ranges(const Trace& trace) {
  if (trace.ranges.empty() || !trace.has_calls) return {};
  RangeSweep sweep(trace);
  for (const Activity& activity : trace.activities) {
    sweep.pass_to(activity.issued);
    sweep.add(activity);
  }
  sweep.pass_to(std::numeric_limits<double>::max());
  std::vector<RangeUse> uses;
  for (auto& [name, use] : sweep.uses) {
    use.name = trace.names[name];
    if (use.kernel_us + use.copy_us > 0) uses.push_back(std::move(use));
  }
  std::ranges::stable_sort(uses, std::greater{}, [](const RangeUse& use) {
    return use.kernel_us + use.copy_us + use.idle_us;
  });
  return uses;
}

std::vector<OperatorUse> uses_of_operators(const Trace& trace) {
  struct OpenCall {
    const Range* range;
    bool is_counted = false;
  };
  std::vector<OperatorUse> uses(trace.operators.size());
  std::vector<std::vector<OpenCall>> stacks(trace.process_of_thread.size());
  const auto stack_at = [&](std::uint16_t thread, double time) -> auto& {
    auto& stack = stacks[thread];
    while (!stack.empty() && stack.back().range->end < time) stack.pop_back();
    return stack;
  };
  auto next = trace.operator_calls.begin();
  for (const Activity& activity : trace.activities) {
    for (; next != trace.operator_calls.end() && next->start <= activity.issued; ++next)
      stack_at(next->thread, next->start).push_back({&*next});
    // With whole microseconds, a launch may seem to begin as the operator before it ends.
    auto& stack = stack_at(activity.thread, activity.issued + std::min(0.5F, activity.call_us));
    if (stack.empty() || trace.work_of(activity).kind != WorkKind::kernel) continue;
    OperatorUse& use = uses[stack.back().range->what];
    use.calls += {std::exchange(stack.back().is_counted, true) ? 0.0 : 1.0, activity.us};
    use.works[activity.work] += {1, activity.us};
  }
  return uses;
}

}  // namespace warpgauge
