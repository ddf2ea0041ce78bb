#include "model/kernel_timing.hpp"

#include "base/error.hpp"
#include "model/workload_file.hpp"
#include "run/interrupt.hpp"
#include "samples/codec.hpp"
#include "samples/probes.hpp"

namespace warpgauge {

KernelTimes time_kernels(const WorkerCommand& worker, const Inventory& inventory, int device) {
  KernelTimes times;
  const Json gpu = json_of(inventory.gpus.at(static_cast<std::size_t>(device)));
  for (const char* key : {"name", "sm_count"}) times.device[key] = member(gpu, key);

  const auto begin = [&](const Task&) { times = {times.device}; };  // an attempt replaces the last
  const auto record = [&](const Task&, const std::string& line) {
    const Json message = parse_json(line);
    if (member(message, "kind") != "sample") return;
    const Series series = series_of(message);
    const auto text = [&](const char* key) {
      return field<std::string>(series.params, key).value_or("");
    };
    times.kernels.push_back(
        {text("kernel"), workload_of(parse_json(text("workload"))), median(series.samples)});
  };
  const auto note = [&](const Task&, const Gap& gap) { times.gaps.push_back(gap); };
  const InterruptGuard guard;
  supervise(worker, {.tasks = {{std::string(kVerifyTask.name), {}, device}}},
            {begin, record, note});
  if (interrupted()) throw MeasureError("interrupted");
  for (const Gap& gap : times.gaps) {
    if (gap.cause == Gap::Cause::disturbed) throw MeasureError(gap.reason);
  }
  return times;
}

}  // namespace warpgauge
