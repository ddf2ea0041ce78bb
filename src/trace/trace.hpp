// A program's timeline, whichever profiler took it. Times are in microseconds.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

namespace warpgauge {

using Index = std::uint32_t;

// A graph is one activity where the profiler did not trace its nodes.
enum class WorkKind : std::uint8_t {
  kernel,
  graph,
  to_device,
  to_host,
  on_device,
  to_peer,
  memset
};
enum class HostMemory : std::uint8_t { unknown, pageable, pinned, managed };

// What like activities have in common.
struct Work {
  WorkKind kind = WorkKind::kernel;
  HostMemory memory = HostMemory::unknown;
  Index name = 0;
  Index stream = 0;
  double bytes = 0;   // 0 where unknown
  double blocks = 0;  // likewise

  auto operator<=>(const Work&) const = default;
  [[nodiscard]] bool computes() const { return kind <= WorkKind::graph; }
  [[nodiscard]] bool crosses_host_link() const {
    return kind == WorkKind::to_device || kind == WorkKind::to_host;
  }
};

struct Total {
  double count = 0;
  double us = 0;

  void operator+=(const Total& other) {
    count += other.count;
    us += other.us;
  }
};

enum class CallKind : std::uint8_t {
  other,
  launch,  // also an asynchronous copy or memset
  graph_launch,
  blocking_copy,
  wait,
  release,  // cudaFree waits too, but not at the program's wish
  event_wait
};

// One run of some Work, and the call that issued it. A trace may hold ten million, so it is small.
struct Activity {
  double start = 0;
  double issued = 0;
  float us = 0;
  float call_us = 0;
  float idle_before = 0;  // of all GPUs; the analysis fills it in
  Index work = 0;
  Index correlation = 0;
  std::uint16_t thread = 0;
  CallKind call = CallKind::other;  // `other` where the trace lacks the call

  [[nodiscard]] double end() const { return start + us; }
  [[nodiscard]] double returned() const { return issued + call_us; }
  [[nodiscard]] bool has_call() const { return call != CallKind::other; }
};

// A call that issued nothing: a wait, or any other that took long.
struct HostCall {
  double start = 0;
  float us = 0;
  Index name = 0;
  std::uint16_t thread = 0;
  std::uint16_t gpu = 0;  // to which its thread last issued work; the analysis fills it in
  CallKind kind = CallKind::other;

  [[nodiscard]] double end() const { return start + us; }
};

// An NVTX range or an annotation; or one call of an operator, and `what` then counts operators.
struct Range {
  double start = 0;
  double end = 0;
  Index what = 0;
  std::uint16_t thread = 0;
};

// The least that an operator with recorded shapes must do.
struct OperatorNeeds {
  std::string name;
  std::string shapes{};
  std::string type{};  // of a product's operands, as the model names them
  double flop = 0;     // of products
  double read_bytes = 0;
  double written_bytes = 0;
};

struct TracedGpu {
  std::int64_t id = 0;
  std::string name{};  // empty where the file does not say
};

struct TracedStream {
  Index gpu = 0;
  std::int64_t process = 0;
  std::int64_t id = 0;

  auto operator<=>(const TracedStream&) const = default;
};

struct Trace {
  std::deque<std::string> names;
  std::vector<TracedGpu> gpus;
  std::vector<TracedStream> streams;
  std::vector<std::int64_t> process_of_thread;
  std::vector<Work> works;
  std::vector<Total> totals;  // of each work; all that a summary has

  // Each by its start. A deque grows without a second copy of itself.
  std::deque<Activity> activities;
  std::deque<HostCall> calls;
  std::deque<Range> ranges;
  std::deque<Range> operator_calls;
  std::vector<OperatorNeeds> operators;

  bool lists_kernels = true;  // a summary may be of one of the two alone
  bool lists_copies = true;
  bool has_calls = false;
  bool traces_graph_nodes = true;  // as far as the file tells
  std::vector<std::string> warnings;

  [[nodiscard]] const Work& work_of(const Activity& activity) const { return works[activity.work]; }
  [[nodiscard]] Index gpu_of(const Activity& activity) const {
    return streams[work_of(activity).stream].gpu;
  }
};

}  // namespace warpgauge
