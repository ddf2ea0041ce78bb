#include "run/supervisor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "run/interrupt.hpp"
#include "run/process.hpp"

namespace warpgauge {
namespace {

// Time for a worker to release its GPU before the next one starts.
constexpr double kExitSeconds = 5;
constexpr unsigned kMostAttempts = 3;

struct WorkerFailure : MeasureError {
  explicit WorkerFailure(const Fatal& failure) : MeasureError(failure.reason), fatal(failure) {}
  Fatal fatal;
};

// A worker's messages. Whatever goes wrong with it is thrown as a WorkerFailure.
class Worker {
 public:
  Worker(const WorkerCommand& command, const std::string& request)
      : process_(with_request(command.argv, request)), allowed_(command.startup_seconds) {}

  // All messages must come within `seconds`, and each within `silence` of the last.
  void set_deadline(double seconds, Number silence = {}, const char* if_silent = "") {
    if_silent_ = if_silent;
    allowed_ = seconds;
    silence_ = silence;
    watch_ = {};
  }

  Message next() {
    const double left = allowed_ - watch_.seconds();
    const auto line = left > 0 ? process_.read_line(*smaller(left, silence_)) : std::nullopt;
    if (!line) throw WorkerFailure(why_silent(left < silence_));
    has_spoken_ = true;
    Message message = checked(*line);
    if (const auto* fatal = std::get_if<Fatal>(&message)) {
      process_.stop(kExitSeconds);
      throw WorkerFailure(*fatal);
    }
    return message;
  }

  template <class Expected>
  static Expected expect(const Message& message) {
    if (!std::holds_alternative<Expected>(message))
      throw WorkerFailure({"the worker spoke out of turn"});
    return std::get<Expected>(message);
  }

  [[nodiscard]] bool has_spoken() const { return has_spoken_; }
  void wait_for_exit() { process_.stop(kExitSeconds); }

 private:
  static std::vector<std::string> with_request(std::vector<std::string> argv,
                                               const std::string& request) {
    argv.push_back(request);
    return argv;
  }

  // One bad line must not make the whole file unreadable.
  static Message checked(const std::string& line) try {
    return parse_message(line);
  } catch (const InputError& error) {
    throw WorkerFailure({fmt::format("the worker sent a bad record: {}", error.what())});
  }

  Fatal why_silent(bool is_only_slow) {
    if (interrupted()) return {"interrupted"};
    if (process_.output_closed()) return {"the worker " + process_.stop(kExitSeconds)};
    if (silence_ && !is_only_slow)
      return {fmt::format("{} hung for {} s", if_silent_, *silence_), Gap::Cause::hung};
    return {fmt::format("the worker did not finish within {} s and was stopped", allowed_),
            is_only_slow ? Gap::Cause::failed : Gap::Cause::hung};
  }

  Process process_;
  double allowed_;
  Number silence_;
  const char* if_silent_ = "";  // what hangs then
  Stopwatch watch_;
  bool has_spoken_ = false;
};

// Waits for the next task to begin. A failure names the GPU that the worker was opening.
void await_task(const WorkerCommand& command, Worker& worker) {
  std::optional<int> opening;
  try {
    Message message = worker.next();
    for (; std::holds_alternative<Opening>(message); message = worker.next()) {
      opening = std::get<Opening>(message).device;
      worker.set_deadline(command.startup_seconds);
    }
    Worker::expect<Begin>(message);
  } catch (WorkerFailure& failure) {
    if (opening) failure.fatal.device = opening;  // another may still have been the current one
    throw;
  }
}

void follow_task(const WorkerCommand& command, Worker& worker, const Task& task,
                 const Listener& listener) {
  const double silence = command.pair_silence_seconds * (task.peer ? 1 : 4);
  if (task.soak_seconds > 0) {
    worker.set_deadline(task.soak_seconds + command.task_seconds, command.task_seconds, "the soak");
  } else {
    worker.set_deadline(command.task_seconds, task.uses_peer_links() ? silence : Number(),
                        "a copy between GPUs");
  }
  for (Message message = Begin{}; !std::holds_alternative<Finish>(message);
       message = worker.next()) {
    if (!std::holds_alternative<Alive>(message)) listener(task, message);
  }
  worker.set_deadline(command.startup_seconds);
}

// Returns whether the task is over. If another GPU was at fault, it may yet run without that one.
bool book_failure(const Task& task, const Fatal& failure, const Listener& listener,
                  Losses& losses) {
  const int culprit = failure.device.value_or(-1);
  if (culprit != task.device && std::ranges::count(task.partners(), culprit) == 0) {
    losses.note_failure(task, failure);
    listener(task, task.gap(failure.cause, failure.reason));
    return true;
  }
  // It goes into that GPU's samples, and is no fault of a link.
  losses.lose_gpu(culprit, failure);
  const Task owner{task.probe, {}, culprit};
  const bool hung = failure.cause == Gap::Cause::hung;
  listener(owner, owner.gap(hung ? Gap::Cause::failed : failure.cause, failure.reason));
  return culprit == task.device;
}

// Runs one worker. Returns how many tasks it finished or failed.
std::ptrdiff_t run_worker(const WorkerCommand& command, const Job& job, const Listener& listener,
                          Losses& losses) {
  std::ptrdiff_t finished = 0;
  Worker worker(command, encode(job));
  try {
    for (const Task& task : job.tasks) {
      await_task(command, worker);
      follow_task(command, worker, task, listener);
      losses.note_success(task);
      ++finished;
    }
    worker.wait_for_exit();
  } catch (const WorkerFailure& failure) {
    if (interrupted() && !condemns(failure.fatal.cause)) return finished;
    if (worker.has_spoken())
      return finished +
             (book_failure(job.tasks[finished], failure.fatal, listener, losses) ? 1 : 0);
    // A worker that cannot even start would fail the same way for every task.
    for (const Task& task : job.tasks) losses.lose_gpu(task.device, {failure.what()});
  }
  return finished;
}

std::vector<Task> still_possible(std::vector<Task> tasks, const Losses& losses,
                                 const Listener& listener) {
  std::vector<Task> possible;
  for (Task& task : tasks) {
    if (losses.is_in_vain(task)) continue;
    if (const auto gap = losses.trim(task)) {
      listener(task, *gap);
    } else {
      possible.push_back(std::move(task));
    }
  }
  return possible;
}

}  // namespace

Inventory take_inventory(const WorkerCommand& command) {
  auto inventory = Worker::expect<Inventory>(Worker(command, kInventoryRequest).next());
  if (inventory.gpus.empty()) throw MeasureError("no NVIDIA GPU is visible");
  return inventory;
}

std::vector<Fields> read_error_counters(const WorkerCommand& command,
                                        const std::vector<Device>& gpus) {
  constexpr double kMostSeconds = 5;
  std::vector<Fields> counters(gpus.size());
  try {
    Worker worker(command,
                  std::string(kCountersRequest) + joined(collect(gpus, &Device::pci_bus_id), " "));
    worker.set_deadline(kMostSeconds);
    for (Fields& of_gpu : counters) of_gpu = Worker::expect<Telemetry>(worker.next()).readings;
  } catch (const WorkerFailure&) {
    return counters;
  }
  return counters;
}

Losses supervise(const WorkerCommand& command, Job job, const Listener& listener, Losses losses) {
  for (unsigned number = 1; number <= kMostAttempts; ++number) {
    std::vector<Task> disturbed;
    const auto relay = [&](const Task& task, Message message) {
      std::visit(
          [&](auto& record) {
            if constexpr (requires { record.attempt; }) record.attempt = number;
            if constexpr (requires { record.round; }) record.round = task.round;
          },
          message);
      const auto* gap = std::get_if<Gap>(&message);
      if (gap != nullptr && gap->cause == Gap::Cause::disturbed) disturbed.push_back(task);
      listener(task, message);
    };
    while (!interrupted()) {
      job.tasks = still_possible(std::move(job.tasks), losses, relay);
      if (job.tasks.empty()) break;
      const std::ptrdiff_t handled = run_worker(command, job, relay, losses);
      job.tasks.erase(job.tasks.begin(), job.tasks.begin() + handled);
    }
    std::erase_if(disturbed, [&](const Task& task) { return losses.has_lost(task.device); });
    job.tasks = disturbed;
  }
  for (const Task& task : job.tasks) losses.note_busy(task.device);
  return losses;
}

}  // namespace warpgauge
