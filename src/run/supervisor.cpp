#include "run/supervisor.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "run/interrupt.hpp"
#include "run/process.hpp"
#include "samples/codec.hpp"

namespace warpgauge {
namespace {

// Time for a worker to release its GPU before the next one starts.
constexpr double kExitSeconds = 5;
constexpr unsigned kMostAttempts = 3;

struct WorkerFailure : MeasureError {
  explicit WorkerFailure(const std::string& reason, bool bad_copy = false)
      : MeasureError(reason), corrupted(bad_copy) {}
  bool corrupted;
};

// A worker's messages. Whatever goes wrong with it is thrown as a WorkerFailure.
class Worker {
 public:
  Worker(const WorkerCommand& command, const std::string& request)
      : process_(with_request(command.argv, request)), allowed_(command.startup_seconds) {}

  void set_deadline(double seconds) {
    allowed_ = seconds;
    watch_ = {};
  }

  Json next() {
    const double left = allowed_ - watch_.seconds();
    const auto line = left > 0 ? process_.read_line(left) : std::nullopt;
    if (!line) throw WorkerFailure(why_silent());
    Json message = checked(*line);
    if (member(message, "kind") == "fatal") {
      process_.stop(kExitSeconds);
      throw WorkerFailure(text_of(member(message, "reason")), member(message, "corrupted") == true);
    }
    return message;
  }

  void wait_for_exit() { process_.stop(kExitSeconds); }

 private:
  static std::vector<std::string> with_request(std::vector<std::string> argv,
                                               const std::string& request) {
    argv.push_back(request);
    return argv;
  }

  // One bad line must not make the whole file unreadable.
  static Json checked(const std::string& line) {
    try {
      Json message = parse_json(line);
      const Json& kind = member(message, "kind");
      if (!kind.is_string()) throw InputError("it has no kind");
      if (kind == "sample") series_of(message);
      if (kind == "skip" || kind == "error") gap_of(message);
      return message;
    } catch (const InputError& error) {
      throw WorkerFailure(fmt::format("the worker sent a bad record: {}", error.what()));
    }
  }

  std::string why_silent() {
    if (interrupted()) return "interrupted";
    if (process_.output_closed()) return "the worker " + process_.stop(kExitSeconds);
    return fmt::format("the worker did not finish within {} s and was stopped", allowed_);
  }

  Process process_;
  double allowed_;
  Stopwatch watch_;
};

// Numbers a repeated task's records, and notes the tasks to be repeated.
class Attempt {
 public:
  Attempt(unsigned number, const Listener& listener) : number_(number), listener_(listener) {}

  void relay_task(Worker& worker, const Task& task) {
    listener_.on_begin(task);
    for (Json message = worker.next(); message["kind"] != "finish"; message = worker.next()) {
      if (message["kind"] == "skip" || message["kind"] == "error") {
        add_gap(task, gap_of(message));
        continue;
      }
      if (number_ > 1) message["attempt"] = number_;
      listener_.on_record(task, compact(message) + '\n');
    }
  }

  void add_gap(const Task& task, Gap gap) {
    if (gap.cause == Gap::Cause::disturbed) disturbed_.push_back(task);
    gap.attempt = number_;
    listener_.on_gap(task, gap);
  }

  [[nodiscard]] const std::vector<Task>& disturbed() const { return disturbed_; }

 private:
  unsigned number_;
  const Listener& listener_;
  std::vector<Task> disturbed_;
};

// Runs one worker. Returns how many tasks it finished or failed.
std::size_t run_worker(const WorkerCommand& command, const Job& job, Attempt& attempt) {
  std::size_t begun = 0;
  std::size_t finished = 0;
  try {
    Worker worker(command, encode(job));
    for (const Task& task : job.tasks) {
      if (worker.next()["kind"] != "begin") throw WorkerFailure("the worker spoke out of turn");
      ++begun;
      worker.set_deadline(command.task_seconds);
      attempt.relay_task(worker, task);
      ++finished;
      worker.set_deadline(command.startup_seconds);  // the next task may be on another GPU
    }
    worker.wait_for_exit();
    return finished;
  } catch (const WorkerFailure& failure) {
    if (interrupted()) return finished;
    // A worker that cannot even start would fail the same way for every task.
    const std::size_t lost_until = begun == 0 ? job.tasks.size() : finished + 1;
    const auto cause = failure.corrupted ? Gap::Cause::corrupted : Gap::Cause::failed;
    for (std::size_t i = finished; i < lost_until; ++i) {
      attempt.add_gap(job.tasks[i],
                      {job.tasks[i].probe, job.tasks[i].params(), cause, failure.what()});
    }
    return lost_until;
  }
}

}  // namespace

Inventory take_inventory(const WorkerCommand& command) {
  Worker worker(command, kInventoryRequest);
  Inventory inventory;
  for (Json message = worker.next(); message["kind"] != "finish"; message = worker.next()) {
    const std::string kind = message["kind"];
    message.erase("kind");
    if (kind == "machine") inventory.machine = fields_of(message);
    if (kind == "gpu") inventory.gpus.push_back(fields_of(message));
    if (kind == "pair") inventory.pairs.push_back(fields_of(message));
  }
  if (inventory.gpus.empty()) throw MeasureError("no NVIDIA GPU is visible");
  return inventory;
}

void supervise(const WorkerCommand& command, Job job, const Listener& listener) {
  for (unsigned number = 1; number <= kMostAttempts; ++number) {
    Attempt attempt(number, listener);
    while (!job.tasks.empty() && !interrupted()) {
      const auto handled = static_cast<std::ptrdiff_t>(run_worker(command, job, attempt));
      job.tasks.erase(job.tasks.begin(), job.tasks.begin() + handled);
    }
    job.tasks = attempt.disturbed();
  }
}

}  // namespace warpgauge
