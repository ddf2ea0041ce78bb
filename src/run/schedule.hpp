// Turns the command line's choices into each GPU's tasks, and those into a node's plan.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hardware/device.hpp"
#include "protocol/job.hpp"

namespace warpgauge {

struct ProbeChoice {
  Effort effort = Effort::normal;
  std::vector<std::string> only{};  // globs
  std::vector<std::string> skip{};
  std::function<bool(const Task&)> wants{};  // if set, the other tasks are dropped with no record
  std::string chooser = "--only";            // what a profile says has chosen `only`
  double soak_seconds = 0;  // the soak's probes run with this, whatever `only` says
};

// Refuses a glob that matches no probe, and a choice that leaves none. Throws InputError.
void check_probe_choice(const ProbeChoice& choice);

struct Schedule {
  std::vector<Task> tasks;
  std::vector<Gap> left_out;
};

// `routes` are those among the GPUs of the run.
Schedule make_schedule(const ProbeChoice& choice, const Device& gpu, std::size_t visible_gpus,
                       const std::vector<Route>& routes);

struct NodePlan {
  std::vector<std::vector<Task>> side_by_side;  // first: a worker for each GPU, all at once
  // Then one worker for all GPUs, since starting one and opening its peers takes seconds.
  // What needs them all at once comes last, when it is known which pairs work.
  std::vector<Task> in_turn;
  // Energy and the soak, side by side again. They get new workers: late in a run Hopper stays at a
  // higher voltage, until the process ends.
  std::vector<std::vector<Task>> afterwards{};
};

// Unless the effort is quick, the probes that drift come in rounds, spread among a GPU's others.
NodePlan plan_node(const std::vector<Schedule>& schedules, Effort effort);

}  // namespace warpgauge
