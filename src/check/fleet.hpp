// Judging several GPUs together: those of stored runs, or of this node.
#pragma once

#include <string>
#include <vector>

#include "check/judge.hpp"
#include "check/trends.hpp"
#include "run/record_node.hpp"

namespace warpgauge {

// Marks outliers and odd settings among like GPUs, and names the GPUs that bad pairs share.
void judge_together(std::vector<Subject>& subjects, const Policy& policy = {});

// The same, and adds the hosts that lack GPUs or results. The subjects come back in order of host
// and index.
std::vector<Subject> judge_fleet(std::vector<Subject> subjects, const Policy& policy,
                                 const std::vector<Shortage>& shortages = {});

// A profile as it is stored, or one fitted from the samples. Throws InputError.
Profile read_result(const Archive& archive, const ResultFile& file);

// Hears of each GPU's trends, on one thread at a time.
struct TrendListener {
  std::size_t most_runs = kRecentRuns;
  std::function<void(const Subject&, const std::vector<Trend>&)> hear{};
};

// On all processors. A file that cannot be read becomes a subject of its own, unless it was named
// outright: that is an InputError.
std::vector<Subject> judge_stored_runs(const Roster& roster, const Standards& standards, double now,
                                       const TrendListener& listener = {});

// Measures this node quickly, and judges its GPUs. A failing figure is measured again, twice at
// most, and the last reading stands. A soak comes after that. It keeps no files. Throws InputError
// or MeasureError.
std::vector<Subject> judge_this_node(const WorkerCommand& worker, RunRequest request,
                                     const Standards& standards,
                                     const decltype(RunProgress::on_task)& on_task);

// Each of `profiles`, beside one another and beside the other GPUs of their runs.
std::vector<Subject> judge_beside(const std::vector<Profile>& profiles,
                                  const std::vector<Profile>& peers, const Standards& standards);

}  // namespace warpgauge
