// What a run has given up on, so that one fault costs one GPU or one pair, and costs it once.
#pragma once

#include <map>
#include <set>

#include "protocol/job.hpp"
#include "protocol/message.hpp"

namespace warpgauge {

class Losses {
 public:
  void lose_gpu(int device, const Fatal& why) { gpus_.emplace(device, why); }
  [[nodiscard]] bool has_lost(int device) const { return gpus_.contains(device); }

  // Takes note of a task that ended its worker.
  void note_failure(const Task& task, const Fatal& failure);
  void note_success(const Task& task) { hangs_in_a_row_.erase(task.device); }

  // Another process kept it, so it would slow down any group that it is in.
  void note_busy(int device) { busy_.insert(device); }

  // Whether the probe has failed in another round, which voids them all.
  [[nodiscard]] bool is_in_vain(const Task& task) const {
    return task.round > 0 && failed_.contains({task.device, task.probe});
  }

  // Takes what is lost out of the task. Returns why it cannot run, if it cannot.
  std::optional<Gap> trim(Task& task) const;

  // Adds the GPUs that another worker lost.
  void merge(Losses other) {
    gpus_.merge(other.gpus_);
    busy_.merge(other.busy_);
  }

 private:
  std::map<int, Fatal> gpus_;
  std::map<std::pair<int, int>, Fatal> pairs_;  // the lower index first
  std::map<const Probe*, std::string> probes_;  // that hung with all GPUs in use
  std::set<std::pair<int, const Probe*>> failed_;
  std::set<int> busy_;
  std::map<int, int> hangs_in_a_row_;
};

}  // namespace warpgauge
