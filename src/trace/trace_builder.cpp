#include "trace/trace_builder.hpp"

#include <cmath>
#include <ranges>
#include <utility>

#include "base/refuse.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

// A shorter call that neither issues nor waits is just part of the host's time.
constexpr double kNotableCallUs = 20;

CallKind call_kind_of(std::string_view name) {
  if (contains(name, "Synchronize")) return CallKind::wait;
  if (contains(name, "StreamWaitEvent")) return CallKind::event_wait;
  if (contains(name, "GraphLaunch")) return CallKind::graph_launch;
  if (contains(name, "Memcpy") && !contains(name, "Async")) return CallKind::blocking_copy;
  if (contains_any(name, {"Launch", "Memcpy", "Memset"})) return CallKind::launch;
  return contains(name, "Free") && !contains(name, "Async") ? CallKind::release : CallKind::other;
}

bool issues(CallKind kind) { return kind >= CallKind::launch && kind <= CallKind::blocking_copy; }

}  // namespace

HostMemory host_memory_in(std::string_view words) {
  if (contains(words, "Pageable")) return HostMemory::pageable;
  if (contains(words, "Pinned")) return HostMemory::pinned;
  return contains_any(words, {"Managed", "Unified"}) ? HostMemory::managed : HostMemory::unknown;
}

Work work_named(std::string_view name) {
  if (!name.starts_with('[') && !name.starts_with("Memcpy ") && !name.starts_with("Memset "))
    return {};
  if (contains(name, "emset")) return {WorkKind::memset};
  if (contains_any(name, {"HtoD", "HtoA", "Host-to-Device", "Host-to-Array"}))
    return {WorkKind::to_device, host_memory_in(name)};
  if (contains_any(name, {"DtoH", "AtoH", "Device-to-Host", "Array-to-Host"}))
    return {WorkKind::to_host, host_memory_in(name)};
  return {contains_any(name, {"PtoP", "Peer"}) ? WorkKind::to_peer : WorkKind::on_device};
}

Index TraceBuilder::name(std::string_view text) {
  if (const auto known = names_.find(text); known != names_.end()) return known->second;
  call_kinds_.push_back(text.starts_with("cu") ? call_kind_of(text) : CallKind::other);
  return names_.emplace(trace.names.emplace_back(text), names_.size()).first->second;
}

Index TraceBuilder::stream(std::int64_t gpu, std::int64_t process, std::int64_t id) {
  const auto [place, is_new_gpu] = gpus_.try_emplace(gpu, gpus_.size());
  if (is_new_gpu) trace.gpus.push_back({gpu});
  if (gpus_.size() > UINT16_MAX) refuse("it names more than {} GPUs", UINT16_MAX);
  const auto [known, is_new] = streams_.try_emplace({place->second, process, id}, streams_.size());
  if (is_new) trace.streams.push_back(known->first);
  return known->second;
}

std::uint16_t TraceBuilder::thread(std::int64_t process, std::int64_t id) {
  const auto [known, is_new] = threads_.try_emplace({process, id}, threads_.size());
  if (is_new) trace.process_of_thread.push_back(process);
  if (threads_.size() > UINT16_MAX) refuse("it has more than {} threads", UINT16_MAX);
  return known->second;
}

Index TraceBuilder::index_of(const Work& work) {
  const auto [known, is_new] = works_.try_emplace(work, works_.size());
  if (is_new) {
    trace.works.push_back(work);
    trace.totals.emplace_back();
  }
  return known->second;
}

bool TraceBuilder::is_sound(double start, double us) {
  const bool sound = std::abs(start) < 1e16 && us >= 0 && us < 1e13;
  unsound_ += sound ? 0 : 1;
  return sound;
}

void TraceBuilder::add_total(const Work& work, const Total& total) {
  if (is_sound(0, total.us)) trace.totals[index_of(work)] += total;
}

void TraceBuilder::add_activity(const Work& work, double start, double us,
                                std::int64_t correlation) {
  if (!is_sound(start, us)) return;
  const Index index = index_of(work);
  trace.totals[index] += {1, us};
  trace.activities.push_back({.start = start,
                              .us = static_cast<float>(us),
                              .work = index,
                              .correlation = static_cast<Index>(correlation)});
}

std::pair<std::int64_t, Index> TraceBuilder::key_of(const Activity& activity) const {
  return {trace.streams[trace.work_of(activity).stream].process, activity.correlation};
}

void TraceBuilder::end_activities() {
  if (std::exchange(activities_ended_, true)) return;
  sort_by(trace.activities, [this](const Activity& activity) { return key_of(activity); });
  for (; !held_calls_.empty(); held_calls_.pop_front())
    join(held_calls_.front().first, held_calls_.front().second);
}

void TraceBuilder::add_call(const HostCall& call, std::int64_t correlation) {
  const CallKind kind = call_kinds_[call.name];
  if ((kind == CallKind::other && call.us < kNotableCallUs) || !is_sound(call.start, call.us))
    return;
  HostCall named = call;
  named.kind = kind;
  if (activities_ended_) return join(named, correlation);
  held_calls_.emplace_back(named, correlation);
}

void TraceBuilder::join(const HostCall& call, Index correlation) {
  if (!issues(call.kind)) return trace.calls.push_back(call);
  const std::pair key{trace.process_of_thread[call.thread], correlation};
  const auto key_at = [this](const Activity& activity) { return key_of(activity); };
  auto& all = trace.activities;
  // Calls mostly come in the order of their activities.
  auto found = all.begin() + static_cast<std::ptrdiff_t>(next_to_join_);
  if (found == all.end() || key_of(*found) != key)
    found = std::ranges::lower_bound(all, key, {}, key_at);
  for (; found != all.end() && key_of(*found) == key && !found->has_call() && correlation != 0;
       ++found) {
    found->issued = call.start;
    found->call_us = call.us;
    found->thread = call.thread;
    found->call = call.kind;
    trace.has_calls = true;
  }
  next_to_join_ = found - all.begin();
}

// An activity with no call is taken to be issued as it starts, but before the next of its stream.
void TraceBuilder::issue_the_rest() {
  const std::uint16_t nobody = thread(-1, -1);
  std::vector<double> next_issued(trace.streams.size(), HUGE_VAL);
  for (Activity& activity : std::views::reverse(trace.activities)) {
    double& next = next_issued[trace.work_of(activity).stream];
    if (!activity.has_call()) {
      activity.issued = std::min(activity.start, next);
      activity.call_us = trace.has_calls ? 0 : activity.us;
      activity.thread = nobody;
    }
    next = activity.issued;
  }
}

void TraceBuilder::add_range(double start, double end, std::string_view title,
                             std::uint16_t thread) {
  // PyTorch numbers each of its ranges.
  if (title.starts_with("ProfilerStep#")) title = title.substr(0, title.find('#'));
  title = title.substr(0, std::min(title.find(", seq = "), title.find(", op_id = ")));
  if (is_sound(start, end - start)) trace.ranges.push_back({start, end, name(title), thread});
}

void TraceBuilder::add_operator_call(const Range& call) {
  if (is_sound(call.start, call.end - call.start)) trace.operator_calls.push_back(call);
}

Trace TraceBuilder::finish() {
  if (trace.works.empty())
    refuse("it holds no kernel and no copy; the profiler must trace CUDA while the GPU works");
  end_activities();
  sort_by(trace.activities, &Activity::start);
  sort_by(trace.calls, &HostCall::start);
  // Of two that start together, the outer comes first.
  for (auto* ranges : {&trace.ranges, &trace.operator_calls})
    sort_by(*ranges, [](const Range& range) { return std::pair{range.start, -range.end}; });
  issue_the_rest();
  for (TracedGpu& gpu : trace.gpus) gpu.name = gpu_names_[gpu.id];
  if (unsound_ > 0)
    trace.warnings.push_back(
        fmt::format("events with impossible times are left out: {}", unsound_));
  return std::move(trace);
}

}  // namespace warpgauge
