// Turns the command line's choices into one GPU's tasks.
#pragma once

#include <string>
#include <vector>

#include "run/inventory.hpp"
#include "run/job.hpp"
#include "samples/records.hpp"

namespace warpgauge {

struct ProbeChoice {
  Effort effort = Effort::normal;
  std::vector<std::string> only{};  // globs
  std::vector<std::string> skip{};
};

// Refuses a glob that matches no probe, and a choice that leaves none. Throws InputError.
void check_probe_choice(const ProbeChoice& choice);

struct Schedule {
  std::vector<Task> tasks;
  std::vector<Gap> left_out;
};

Schedule make_schedule(const ProbeChoice& choice, const std::vector<Peer>& peers,
                       std::size_t visible_gpus);

}  // namespace warpgauge
