#include "run/one_gpu.hpp"

#include "base/refuse.hpp"
#include "run/interrupt.hpp"
#include "run/selection.hpp"

namespace warpgauge {

Device choose_gpu(const WorkerCommand& worker, const std::vector<std::string>& selectors,
                  const Device& profiled) {
  std::ranges::for_each(selectors, check_device_selector);
  const std::vector<Device> gpus = select_devices(take_inventory(worker), selectors);
  if (!selectors.empty() && gpus.size() > 1) refuse("this command takes one GPU");
  for (const auto identity : {&Device::uuid, &Device::name}) {
    const auto found = std::ranges::find(gpus, profiled.*identity, identity);
    if (found != gpus.end() && !(profiled.*identity).empty()) return *found;
  }
  return gpus.front();
}

Recording record_tasks(const WorkerCommand& worker, const Device& gpu,
                       const std::vector<const Probe*>& probes,
                       const std::vector<std::string>& inputs) {
  Job job;
  for (const Probe* probe : probes)
    job.tasks.push_back({.probe = probe, .device = gpu.ordinal(), .inputs = inputs});
  Recording recording{.complete = true};
  const InterruptGuard guard;
  supervise(worker, job, [&](const Task& task, const Message& message) {
    const auto is_of_task = [&](const auto& record) { return record.probe == task.probe->name; };
    if (std::holds_alternative<Begin>(message)) {  // an attempt replaces the last
      std::erase_if(recording.series, is_of_task);
      std::erase_if(recording.gaps, is_of_task);
    }
    if (const auto* series = std::get_if<Series>(&message)) recording.series.push_back(*series);
    if (const auto* gap = std::get_if<Gap>(&message)) recording.gaps.push_back(*gap);
  });
  if (interrupted()) throw MeasureError("interrupted");
  return recording;
}

}  // namespace warpgauge
