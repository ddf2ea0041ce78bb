#include "harness/node.hpp"

#include "harness/timers.hpp"

namespace warpgauge {

// The watch pins host memory when it first looks, which must be while this thread is near its GPU.
Node::OpenGpu::OpenGpu(int device, JobSettings settings)
    : gpu(device, settings.effort, settings.max_memory),
      awake_mhz(wake_up(gpu)),
      watch(contention_sensors(gpu), gpu.others, device) {
  if (settings.plan_only) {
    watch.survey();
  } else {
    watch.begin();
  }
  gpu.take_workspace();
}

Gpu& Node::turn_to(int device, const Task& task) {
  on_opening_(device);
  const auto [place, is_new] = open_.try_emplace(device, device, settings_);
  OpenGpu& open = place->second;
  if (!is_new) {
    open.gpu.make_current();
    if (measure_sm_mhz(open.gpu) < 0.98 * open.awake_mhz) open.awake_mhz = wake_up(open.gpu);
  }
  if (task.uses_peer_links()) {
    load_copy_kernel();
    load_remote_chase();
  }
  return open.gpu;
}

Gpu& Node::ready_for(const Task& task) {
  const std::vector<int> partners = task.partners();
  const bool stays = under_test_ != nullptr && under_test_->index == task.device;
  // The SMs idle through a host's copies, and may have slowed down.
  const bool is_alike = std::exchange(last_reach_, task.probe->reach) == task.probe->reach;
  if (stays && is_alike && partners.empty()) return *under_test_;
  if (under_test_ != nullptr && !stays) {
    under_test_->free_host_buffers();
    under_test_->connect({});
  }
  std::map<int, Gpu*> opened;
  for (const int device : partners) opened[device] = &turn_to(device, task);
  under_test_ = &turn_to(task.device, task);
  under_test_->partners = opened;
  return *under_test_;
}

}  // namespace warpgauge
