// Collects a Trace from events in any order, and ties each activity to the call that issued it.
#pragma once

#include <algorithm>
#include <map>
#include <string_view>
#include <unordered_map>

#include "trace/trace.hpp"

namespace warpgauge {

// What "Memcpy HtoD (Pageable -> Device)" or "[CUDA memset]" says. Any other name is a kernel's.
Work work_named(std::string_view name);
HostMemory host_memory_in(std::string_view words);

// Most of a trace is in order already.
template <class Items, class Key>
void sort_by(Items& items, const Key& key) {
  if (!std::ranges::is_sorted(items, {}, key)) std::ranges::sort(items, {}, key);
}

class TraceBuilder {
 public:
  Index name(std::string_view text);
  Index stream(std::int64_t gpu, std::int64_t process, std::int64_t id);
  std::uint16_t thread(std::int64_t process, std::int64_t id);
  void name_gpu(std::int64_t gpu, std::string_view name) { gpu_names_[gpu] = name; }

  void add_total(const Work& work, const Total& total);
  void add_activity(const Work& work, double start, double us, std::int64_t correlation);
  // Calls are held until then.
  void end_activities();
  void add_call(const HostCall& call, std::int64_t correlation);
  void add_range(double start, double end, std::string_view title, std::uint16_t thread);
  void add_operator_call(const Range& call);

  // Throws InputError where the GPU did nothing.
  Trace finish();

  Trace trace;

 private:
  Index index_of(const Work& work);
  [[nodiscard]] std::pair<std::int64_t, Index> key_of(const Activity& activity) const;
  bool is_sound(double start, double us);
  void join(const HostCall& call, Index correlation);
  void issue_the_rest();

  std::unordered_map<std::string_view, Index> names_;
  std::vector<CallKind> call_kinds_;  // by name
  std::map<std::int64_t, Index> gpus_;
  std::map<std::int64_t, std::string> gpu_names_;
  std::map<TracedStream, Index> streams_;
  std::map<std::pair<std::int64_t, std::int64_t>, std::uint16_t> threads_;
  std::map<Work, Index> works_;
  std::deque<std::pair<HostCall, Index>> held_calls_;
  bool activities_ended_ = false;
  std::size_t next_to_join_ = 0;
  std::size_t unsound_ = 0;
};

}  // namespace warpgauge
