#include "worker.hpp"

#include <nvtx3/nvToolsExt.h>

#include <cmath>
#include <cstdlib>

#include "base/descriptor.hpp"
#include "base/stopwatch.hpp"
#include "harness/describe.hpp"
#include "harness/registry.hpp"
#include "harness/sampler.hpp"
#include "harness/timers.hpp"

namespace warpgauge {
namespace {

// The supervisor's pipe. Whatever a library prints goes to standard error instead.
class Channel {
 public:
  Channel() : pipe_(dup(STDOUT_FILENO)) { dup2(STDERR_FILENO, STDOUT_FILENO); }

  template <class... Record>
  void send(const Record&... record) const {
    if (!pipe_.write_all(to_line(record...))) std::_Exit(EXIT_FAILURE);  // nobody is listening
  }

 private:
  Descriptor pipe_;
};

class NvtxRange {
 public:
  explicit NvtxRange(const std::string& name) { nvtxRangePushA(name.c_str()); }
  NvtxRange(const NvtxRange&) = delete;
  NvtxRange& operator=(const NvtxRange&) = delete;
  ~NvtxRange() { nvtxRangePop(); }
};

void send_inventory(const Channel& channel) {
  const Inventory inventory = describe_node();
  channel.send("machine", inventory.machine);
  for (const Fields& gpu : inventory.gpus) channel.send("gpu", gpu);
  for (const Fields& pair : inventory.pairs) channel.send("pair", pair);
  channel.send("finish", Fields{});
}

void run_task(Gpu& gpu, const Task& task, bool plan_only, const Channel& channel) {
  const NvtxRange range(task.name());
  const Stopwatch watch;
  try {
    const Plan plan = plan_task(gpu, task);
    if (plan_only) return;
    run_plan(plan, task, gpu.effort,
             {[&](const Series& series) { channel.send(series); },
              [&](const Gap& gap) { channel.send(gap); }});
    const Fields took{{"probe_ms", std::round(watch.seconds() * 1000)}};
    channel.send(Telemetry{task.probe, merged(gpu.nvml.state(), took)});
  } catch (const Unmeasurable& gap) {
    channel.send(Gap{task.probe, task.params(), gap.cause, gap.what()});
  }
}

void run_job(const Job& job, const Channel& channel) {
  Gpu gpu(job.device, job.effort, job.max_memory);
  wake_up(gpu);
  for (const Task& task : job.tasks) {
    channel.send("begin", Fields{{"task", task.name()}});
    if (&task == job.tasks.data()) {
      channel.send(Telemetry{"", merged(gpu.nvml.state(), gpu.placement)});
    }
    run_task(gpu, task, job.plan_only, channel);
    channel.send("finish", Fields{});
  }
}

}  // namespace

int serve_request(const std::string& request) {
  const Channel channel;
  unsetenv("CUDA_LAUNCH_BLOCKING");  // it would turn every launch cost into a round trip
  try {
    if (request == kInventoryRequest) {
      send_inventory(channel);
    } else {
      run_job(decode_job(request), channel);
    }
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    // A CUDA error may have spoilt the context, so a new worker takes the remaining tasks.
    const bool corrupted = dynamic_cast<const CorruptCopy*>(&error) != nullptr;
    channel.send("fatal", Fields{{"reason", error.what()}, {"corrupted", corrupted}});
    return EXIT_FAILURE;
  }
}

}  // namespace warpgauge
