#include "worker.hpp"

#include <cmath>
#include <cstdlib>
#include <set>

#include "base/descriptor.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "harness/describe.hpp"
#include "harness/handles.hpp"
#include "harness/node.hpp"
#include "harness/plan.hpp"
#include "harness/sampler.hpp"
#include "topics/telemetry.hpp"

namespace warpgauge {
namespace {

// The supervisor's pipe. Whatever a library prints goes to standard error instead.
class Channel {
 public:
  Channel() : pipe_(dup(STDOUT_FILENO)) { dup2(STDERR_FILENO, STDOUT_FILENO); }

  void send(const Message& message) const {
    if (!pipe_.write_all(line_of(message))) std::_Exit(EXIT_FAILURE);  // nobody is listening
  }

 private:
  Descriptor pipe_;
};

// With no node it only plans.
void run_task(Gpu& gpu, const Task& task, const Planner& planner, Node* node,
              const Channel& channel) {
  const NvtxRange range(task.name());
  const Stopwatch clock;
  try {
    if (node != nullptr) {
      node->watch_of(task.device).begin();
      if (task.peer) node->watch_of(*task.peer).begin();
    }
    const Plan plan = planner(gpu, task);
    if (node == nullptr) return;
    const RecordSink sink{[&](const Series& series) { channel.send(series); },
                          [&](const Gap& gap) { channel.send(gap); }};
    const bool quiet = run_watched_plan(plan, task, gpu, node->watch_of(task.device), sink,
                                        task.peer ? &node->watch_of(*task.peer) : nullptr);
    gpu.connect({});
    if (!quiet) return;
    Fields took{{"probe_ms", std::round(clock.seconds() * 1000)}};
    if (gpu.others.takes_turns())
      took.insert(telemetry::kOthersShare(std::round(gpu.others.share * 1e4) / 1e4));
    channel.send(Telemetry{std::string(task.probe->name), merged(gpu.nvml.state(), took)});
  } catch (const Unmeasurable& gap) {
    channel.send(task.gap(gap.cause, gap.what()));
  }
}

// A task that hangs is told from a long one by the waits that end.
void report_progress(Gpu& gpu, const Task& task, const Channel& channel) {
  std::function<void()> report;
  if (task.reports_progress()) {
    report = [&channel, last = Stopwatch()]() mutable {
      if (last.seconds() < 0.1) return;
      channel.send(Alive{});
      last = {};
    };
  }
  gpu.on_progress = report;
  for (const auto& [index, partner] : gpu.partners) partner->on_progress = report;
}

void run_job(const Job& job, const Planner& planner, Node& node, const Channel& channel) {
  std::set<int> placed;
  for (const Task& task : job.tasks) {
    Gpu& gpu = node.ready_for(job.settings.plan_only ? Task{task.probe, {}, task.device} : task);
    channel.send(Begin{});
    if (placed.insert(gpu.index).second)
      channel.send(Telemetry{"", merged(gpu.nvml.state(), gpu.placement)});
    report_progress(gpu, task, channel);
    run_task(gpu, task, planner, job.settings.plan_only ? nullptr : &node, channel);
    report_progress(gpu, {task.probe}, channel);
    channel.send(Finish{});
  }
}

Fatal fatal_for(const std::exception& error) {
  using enum Gap::Cause;
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return {"the host ran out of memory"};
  if (dynamic_cast<const CorruptCopy*>(&error) != nullptr) return {error.what(), corrupted};
  if (const auto* busy = dynamic_cast<const NeverFree*>(&error))
    return {error.what(), disturbed, busy->device};
  const auto* cuda = dynamic_cast<const CudaError*>(&error);
  switch (cuda != nullptr ? cuda->code : cudaSuccess) {
    case cudaErrorECCUncorrectable:
      return {error.what(), uncorrectable, cuda->device};
    case cudaErrorNvlinkUncorrectable:
      return {error.what(), uncorrectable};
    default:
      return {error.what()};
  }
}

}  // namespace

int serve_request(const std::string& request) {
  return serve_request(request, [](Gpu& gpu, const Task& task) {
    return plan_probe(*task.probe, gpu.target_for(task));
  });
}

int serve_request(const std::string& request, const Planner& planner) {
  const Channel channel;
  unsetenv("CUDA_LAUNCH_BLOCKING");  // it would turn every launch cost into a round trip
  std::optional<Node> node;          // closed only once a failure is reported: closing may hang
  try {
    if (request == kInventoryRequest) {
      channel.send(describe_node());
    } else if (request.starts_with(kCountersRequest)) {
      for (const auto address :
           split(std::string_view(request).substr(kCountersRequest.size()), ' '))
        channel.send(Telemetry{"", NvmlDevice(std::string(address)).error_counters()});
    } else {
      const Job job = decode_job(request);
      node.emplace(job.settings, [&](int device) { channel.send(Opening{device}); });
      run_job(job, planner, *node, channel);
    }
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    // A CUDA error may have spoilt the context, so a new worker takes the remaining tasks.
    channel.send(fatal_for(error));
    return EXIT_FAILURE;
  }
}

}  // namespace warpgauge
