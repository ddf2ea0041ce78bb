#include "run/record_node.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <fmt/format.h>
#include <sys/utsname.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "base/descriptor.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "run/interrupt.hpp"
#include "samples/codec.hpp"
#include "samples/probes.hpp"
#include "samples/recording.hpp"

namespace warpgauge {
namespace {

namespace fs = std::filesystem;

Json describe_host() {
  utsname system{};
  uname(&system);
  Json host{{"name", std::string(system.nodename)}, {"kernel", std::string(system.release)}};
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
           {"effort", name_of(request.probes.effort)}};
  if (request.max_memory != 0) run["max_memory_bytes"] = request.max_memory;
  run.update(json_of(inventory.machine));
  for (const ProbeInfo& probe : all_probes())
    run["methods"][std::string(probe.name)] = probe.method;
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
  throw InputError(fmt::format("cannot write in {}: {}", output.string(), error.message()));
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

Json describe_device(const Fields& gpu, const std::vector<Peer>& peers) {
  Json device = json_of(gpu);
  device["peers"] = Json::array();
  for (const Peer& peer : peers) {
    device["peers"].push_back({{"index", peer.index}, {"uuid", peer.uuid}, {"link", peer.link}});
  }
  return device;
}

}  // namespace

bool record_node(const WorkerCommand& command, const RunRequest& request,
                 const RunProgress& progress) {
  check_probe_choice(request.probes);
  std::ranges::for_each(request.devices, check_device_selector);

  const InterruptGuard guard;
  Stopwatch watch;
  const std::tm start = fmt::gmtime(std::time(nullptr));
  const Inventory inventory = take_inventory(command);
  const std::vector<int> devices = select_devices(inventory, request.devices);
  const Json host = describe_host();
  const Json run = describe_run(inventory, request, start);
  const fs::path folder = claim_run_folder(request.output, host["name"], start);

  for (const int device : devices) {
    const auto peers = peers_of(inventory, devices, device);
    const Schedule schedule = make_schedule(request.probes, peers, inventory.gpus.size());
    const SamplesFile samples(folder / fmt::format("gpu{}", device));
    const Json header{
        {"kind", "header"},
        {"schema", kSamplesSchema},
        {"device", describe_device(inventory.gpus[static_cast<std::size_t>(device)], peers)},
        {"host", host},
        {"run", run}};
    samples.append(compact(header) + '\n');

    std::size_t number = 0;
    const Listener listener{[&](const Task& task) {
                              progress.on_task(device, task,
                                               number = std::min(number + 1, schedule.tasks.size()),
                                               schedule.tasks.size());
                            },
                            [&](const std::string& line) { samples.append(line); },
                            [&](const Gap& gap) { samples.append(to_line(gap)); }};
    std::ranges::for_each(schedule.left_out, listener.on_gap);
    supervise(command, {device, request.probes.effort, request.max_memory, false, schedule.tasks},
              listener);

    const bool complete = !interrupted();
    const double seconds = std::round(watch.seconds() * 1000) / 1000;
    samples.append(to_line("end", {{"seconds", seconds}, {"complete", complete}}));
    progress.on_recorded(samples.path());
    if (!complete) return false;
    watch = {};
  }
  return true;
}

}  // namespace warpgauge
