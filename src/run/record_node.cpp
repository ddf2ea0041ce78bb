#include "run/record_node.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <fmt/format.h>
#include <sys/utsname.h>

#include <algorithm>
#include <fstream>
#include <future>
#include <map>
#include <mutex>
#include <random>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/refuse.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "run/interrupt.hpp"
#include "run/selection.hpp"
#include "samples/codec.hpp"
#include "samples/recording.hpp"
#include "topics/catalogue.hpp"
#include "topics/soak.hpp"

namespace warpgauge {
namespace {

namespace fs = std::filesystem;

Json describe_host(const std::string& name) {
  utsname system{};
  uname(&system);
  Json host{{"name", name.empty() ? system.nodename : name},
            {"kernel", std::string(system.release)}};
  std::ifstream cpus("/proc/cpuinfo");
  for (std::string line; std::getline(cpus, line) && !host.contains("cpu");) {
    if (line.starts_with("model name")) host["cpu"] = trim(line.substr(line.find(':') + 1));
  }
  return host;
}

Json describe_run(const Inventory& inventory, const RunRequest& request, const std::tm& start) {
  std::random_device random;
  Json run{{"id", fmt::format("{:08x}{:08x}", random(), random())},
           {"start", fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", start)},
           {"tool_version", WARPGAUGE_VERSION},
           {"effort", word_for(request.probes.effort, {"quick", "default", "full"})},
           {"visible_gpus", inventory.gpus.size()}};
  if (request.max_memory != 0) run["max_memory_bytes"] = request.max_memory;
  if (request.probes.soak_seconds > 0)
    run[soak::kAskedSeconds] = exact(request.probes.soak_seconds);
  run.update(json_of(inventory.machine));
  for (const Probe* probe : all_probes()) run["methods"][std::string(probe->name)] = probe->method;
  return run;
}

// Creating the folder is what claims it, so two runs in one second cannot share one.
fs::path claim_run_folder(const fs::path& output, std::string host, const std::tm& start) {
  std::ranges::replace(host, '/', '_');
  const fs::path parent = output / (host.empty() || host.starts_with('.') ? "_" + host : host);
  const std::string time = fmt::format("{:%Y%m%dT%H%M%SZ}", start);
  std::error_code error;
  fs::create_directories(parent, error);
  for (int attempt = 1; !error; ++attempt) {
    fs::path folder = parent / (attempt == 1 ? time : fmt::format("{}-{}", time, attempt));
    if (fs::create_directory(folder, error)) return folder;
  }
  refuse("cannot write in {}: {}", output.string(), error.message());
}

class SamplesFile {
 public:
  explicit SamplesFile(const fs::path& folder) : path_(folder / kSamplesFile) {
    fs::create_directory(folder);
    file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file_.get() < 0) fail();
  }

  void append(const std::string& line) const {
    if (!file_.write_all(line)) fail();
  }

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  [[noreturn]] void fail() const {
    throw MeasureError(fmt::format("cannot write {}: {}; 'warpgauge fit' reads what it holds",
                                   path_.string(), system_message()));
  }

  fs::path path_;
  Descriptor file_;
};

void run_schedules(const WorkerCommand& command, const RunRequest& request,
                   const std::vector<Schedule>& schedules, const std::map<int, SamplesFile>& files,
                   const RunProgress& progress) {
  const NodePlan plan = plan_node(schedules, request.probes.effort);
  std::size_t total = plan.in_turn.size();
  for (const auto& tasks : plan.side_by_side) total += tasks.size();
  for (const auto& tasks : plan.afterwards) total += tasks.size();
  std::size_t begun = 0;
  std::mutex showing;
  const auto listener = [&](const Task& task, const Message& message) {
    if (!std::holds_alternative<Begin>(message))
      return files.at(task.device).append(line_of(message));
    const std::scoped_lock lock(showing);
    progress.on_task(task, std::min(++begun, total), total);
  };
  const auto run_side_by_side = [&](const std::vector<std::vector<Task>>& lists, Losses losses) {
    auto workers = collect(lists, [&](const std::vector<Task>& tasks) {
      return std::async(std::launch::async, supervise, command,
                        Job{{request.probes.effort, request.max_memory}, tasks}, listener, losses);
    });
    for (auto& worker : workers) losses.merge(worker.get());
    return losses;
  };

  const Losses losses = run_side_by_side(plan.side_by_side, {});
  // The links need no more than a buffer of each kind of host memory, and enabling peer access maps
  // all that a GPU has allocated.
  constexpr std::size_t kLinkMemory = 768 * kMiB;
  const std::size_t memory =
      request.max_memory == 0 ? kLinkMemory : std::min(request.max_memory, kLinkMemory);
  run_side_by_side(
      plan.afterwards,
      supervise(command, {{request.probes.effort, memory}, plan.in_turn}, listener, losses));
}

}  // namespace

bool record_node(const WorkerCommand& command, const RunRequest& request,
                 const RunProgress& progress) {
  check_probe_choice(request.probes);
  std::ranges::for_each(request.devices, check_device_selector);

  const InterruptGuard guard;
  const Stopwatch watch;
  const std::tm start = fmt::gmtime(std::time(nullptr));
  const Inventory inventory = request.inventory ? *request.inventory : take_inventory(command);
  const std::vector<Device> gpus = select_devices(inventory, request.devices);
  const Json host = describe_host(request.host);
  const Json run = describe_run(inventory, request, start);
  const fs::path folder = claim_run_folder(request.output, host["name"], start);

  std::map<int, SamplesFile> files;
  std::vector<Schedule> schedules;
  const std::vector<Route> routes = routes_among(gpus);
  for (const Device& gpu : gpus) {
    const SamplesFile& samples =
        files.emplace(gpu.ordinal(), folder / fmt::format("gpu{}", gpu.ordinal())).first->second;
    const Json header{{"kind", "header"},
                      {"schema", kSamplesSchema},
                      {"device", json_of(gpu)},
                      {"host", host},
                      {"run", run}};
    samples.append(compact(header) + '\n');
    schedules.push_back(make_schedule(request.probes, gpu, inventory.gpus.size(), routes));
    for (const Gap& gap : schedules.back().left_out) samples.append(to_line(gap));
  }

  const auto note_error_counters = [&](const char* when) {
    const auto counters = read_error_counters(command, gpus);
    for (std::size_t i = 0; i < gpus.size(); ++i) {
      if (!counters[i].empty())
        files.at(gpus[i].ordinal()).append(to_line(Telemetry{when, counters[i]}));
    }
  };
  note_error_counters(telemetry::kBefore);
  run_schedules(command, request, schedules, files, progress);
  note_error_counters(telemetry::kAfter);

  const bool complete = !interrupted();
  const double seconds = std::round(watch.seconds() * 1000) / 1000;
  for (const auto& [device, samples] : files)
    samples.append(compact({{"kind", "end"}, {"complete", complete}, {"seconds", exact(seconds)}}) +
                   '\n');
  for (const auto& [device, samples] : files) progress.on_recorded(samples.path());
  return complete;
}

}  // namespace warpgauge
