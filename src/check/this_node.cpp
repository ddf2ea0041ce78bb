// A live check: measure, judge, and measure again what fails.
#include <algorithm>

#include "base/files.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "check/fleet.hpp"
#include "check/live_plan.hpp"
#include "fit/fit.hpp"
#include "run/selection.hpp"
#include "samples/codec.hpp"
#include "topics/soak.hpp"

namespace warpgauge {
namespace {

std::vector<Recording> measure(const WorkerCommand& worker, RunRequest request,
                               const ProbeChoice& probes,
                               const decltype(RunProgress::on_task)& on_task) {
  const ScratchFolder folder;
  request.output = folder.path();
  request.probes = probes;
  std::vector<Recording> recordings;
  const auto keep = [&](const std::filesystem::path& samples) {
    recordings.push_back(read_recording(samples));
  };
  record_node(worker, request, {on_task, keep});
  return recordings;
}

// A fault is never a fluke, so its record stays.
void replace_tasks(Recording& recording, Recording again, const std::set<GpuTask>& tasks) {
  const int gpu = device_of(recording.device).ordinal();
  const auto is_repeated = [&](const auto& record) {
    return tasks.contains({gpu, task_of(record)});
  };
  std::erase_if(recording.series, is_repeated);
  std::erase_if(recording.gaps,
                [&](const Gap& gap) { return is_repeated(gap) && !condemns(gap.cause); });
  std::erase_if(again.gaps,
                [&](const Gap& gap) { return !is_repeated(gap) && !condemns(gap.cause); });
  std::ranges::move(again.series, std::back_inserter(recording.series));
  std::ranges::move(again.gaps, std::back_inserter(recording.gaps));
  std::ranges::move(again.telemetry, std::back_inserter(recording.telemetry));
  recording.complete = again.complete;
  recording.seconds = recording.seconds + again.seconds;
}

bool has_fault(const Subject& subject) {
  return subject.verdict() == Verdict::fail && subject.worst()->cause <= Cause::pcie_peer_path;
}

}  // namespace

std::vector<Subject> judge_this_node(const WorkerCommand& worker, RunRequest request,
                                     const Standards& standards,
                                     const decltype(RunProgress::on_task)& on_task) {
  std::ranges::for_each(request.devices, check_device_selector);
  const Stopwatch watch;
  request.inventory = take_inventory(worker);
  auto recordings = measure(worker, request, first_choice(standards.policy), on_task);

  const auto judge = [&] {
    const auto judge_one = [&](const Recording& recording) {
      return judge_gpu(fit_profile(recording), standards);
    };
    return judge_fleet(collect(recordings, judge_one), standards.policy);
  };
  std::string why_cut_short = "interrupted";
  // Whatever ends a later run, what the earlier ones found stands.
  const auto add_run = [&](const ProbeChoice& choice, const std::set<GpuTask>& replaced) {
    try {
      auto again = measure(worker, request, choice, on_task);
      for (std::size_t gpu = 0; gpu < again.size(); ++gpu)
        replace_tasks(recordings[gpu], std::move(again[gpu]), replaced);
    } catch (const MeasureError& error) {
      why_cut_short = error.what();
      for (Recording& recording : recordings) recording.complete = false;
    }
  };
  const auto may_go_on = [&] { return recordings.front().complete; };

  auto subjects = judge();
  for (int repeats = 0; repeats < kMostRepeats && may_go_on(); ++repeats) {
    const auto tasks = tasks_to_repeat(subjects, repeats == 0);
    if (tasks.empty() || watch.seconds() > kLastRepeatSeconds) break;
    add_run(choice_of(tasks), tasks);
    subjects = judge();
  }
  if (const double seconds = request.probes.soak_seconds; seconds > 0 && may_go_on()) {
    const auto tasks = soak_tasks(subjects);
    ProbeChoice choice = choice_of(tasks);
    choice.soak_seconds = seconds;
    for (Recording& recording : recordings) recording.run[soak::kAskedSeconds] = seconds;
    add_run(choice, tasks);
    subjects = judge();
  }
  if (!may_go_on() && !std::ranges::any_of(subjects, has_fault)) throw MeasureError(why_cut_short);
  return subjects;
}

}  // namespace warpgauge
