// The GPUs that a worker has open. Each is opened once, from a thread near it, and serves as the
// GPU under test and as a peer alike.
#pragma once

#include <functional>
#include <map>

#include "harness/gpu.hpp"
#include "harness/watch.hpp"

namespace warpgauge {

class Node {
 public:
  // `on_opening` hears of each GPU before anything is asked of it.
  Node(JobSettings settings, std::function<void(int device)> on_opening)
      : settings_(settings), on_opening_(std::move(on_opening)) {}

  // Returns the task's GPU, current and awake, with its partners awake too. Throws NeverFree,
  // unless the job only plans.
  Gpu& ready_for(const Task& task);

  // Of a GPU that is open.
  Watch& watch_of(int device) { return open_.at(device).watch; }

 private:
  struct OpenGpu {
    OpenGpu(int device, JobSettings settings);
    Gpu gpu;
    double awake_mhz;
    Watch watch;
  };

  Gpu& turn_to(int device, const Task& task);

  JobSettings settings_;
  std::function<void(int)> on_opening_;
  std::map<int, OpenGpu> open_;
  Gpu* under_test_ = nullptr;
  Reach last_reach_ = Reach::local;
};

// JIT compilation can take seconds, which within a pair's task would pass for a hang. These load
// the kernels on the current GPU.
void load_copy_kernel();
void load_remote_chase();

}  // namespace warpgauge
