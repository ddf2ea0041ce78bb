// warpgauge with synthetic GPUs. The environment's SCRIPT is a JSON object:
//   gpus                                  how many there are
//   first_card                            the number in the first one's UUID
//   no_access                             a GPU that no other can reach
//   hang, crash, fatal, corrupt, babble   the task at which the worker does so
//   ecc                                   the task that meets an uncorrectable error
//   disturb, times                        a task that reads slow and is disturbed, and how often
//   stall                                 "inventory" or "job": the worker that never gets started
//   log                                   true: workers note their tasks in the file log, and the
//                                         first waits until every GPU's has begun
//   slow_runs                             DRAM reads at half its rate in this many runs
//   slow_peer, times                      a GPU whose pairs are slow, and in how many tasks; all
//                                         are then on NVLink
//   wedged                                a GPU on which every task hangs
//   busy                                  a GPU that is never free
//   crawl                                 a task that goes on for ever, with signs of life
//   sags, overheats                       a GPU that does so in a soak
//   rising                                an error counter that rises by 1000 with each reading
//   deadline, startup                     seconds for each task, and for getting started
// Where one hangs or stalls, workers leave their process id in worker.pid.
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "support/synthetic.hpp"
#include "topics/on_request.hpp"

namespace warpgauge {
namespace {

const SyntheticGpu& planted() {
  static const SyntheticGpu gpu{.noise = 0, .spikes = 0};
  return gpu;
}

void send(const Message& message) { std::cout << line_of(message) << std::flush; }

void send_inventory(const Json& script) {
  Inventory node{{{"driver_version", "1.0"}}};
  const int count = script.value("gpus", 1);
  const int cut_off = script.value("no_access", -1);
  const auto uuid_of = [&](int index) {
    return planted().description(index + script.value("first_card", 0)).uuid;
  };
  for (int from = 0; from < count; ++from) {
    Device& gpu = node.gpus.emplace_back(planted().description(from));
    gpu.uuid = uuid_of(from);
    for (int to = 0; to < count; ++to) {
      // Two islands of four, with PCIe between them.
      const PeerLink link =
          from / 4 == to / 4 || script.contains("slow_peer") ? PeerLink::nvlink : PeerLink::pcie;
      if (to != from)
        gpu.peers.push_back(
            {to, uuid_of(to), from == cut_off || to == cut_off ? PeerLink::none : link});
    }
  }
  send(node);
}

// Each attempt has a new worker, so a file keeps the count.
bool is_among_first(unsigned times) {
  std::ofstream("attempts", std::ios::app) << 'x';
  return std::filesystem::file_size("attempts") <= times;
}

void send_counters(const Json& script) {
  Fields counters{{"ecc_corrected", 0}};
  if (script.contains("rising")) {
    std::ofstream("readings", std::ios::app) << 'x';
    counters[script["rising"]] =
        1000.0 * static_cast<double>(std::filesystem::file_size("readings") - 1);
  }
  for (int gpu = 0; gpu < script.value("gpus", 1); ++gpu) send(Telemetry{"", counters});
}

void log_task(const char* event, const Task& task) {
  std::ofstream("log", std::ios::app)
      << fmt::format("{} {} {} {}\n", event, getpid(), task.device, task.probe->name);
}

void wait_for_all_to_begin(std::size_t gpus) {
  for (int tries = 0; tries < 1000 && split(read_text("log"), '\n').size() <= gpus; ++tries)
    usleep(10'000);
}

std::vector<Series> measure(const Task& task, const Json& script) {
  if (task.name() == "verify") {
    const Fields kernel{{"kernel", "copy"},
                        {"workload", R"({"read_bytes": "1GB", "write_bytes": "1GB"})"}};
    return {{task.name(), kernel, "us", {499, 500, 501}}};
  }
  if (task.probe == &verify::kProducts) {
    send(task.gap(Gap::Cause::skipped, "no library, as scripted"));
    return {};
  }
  SyntheticGpu gpu = planted();
  if (script.contains("slow_runs") && task.name() == "bandwidth.dram" &&
      is_among_first(script["slow_runs"]))
    gpu.dram_gb_s /= 2;
  if (member(script, "sags") == task.device) gpu.sag = 0.3;
  if (member(script, "overheats") == task.device) gpu.soaked_celsius = 95;
  auto taken = gpu.measure(task, task.device);
  const Json& slow = member(script, "slow_peer");
  if (task.probe->name == "peer.copy" && (slow == task.device || slow == task.peer.value_or(-1)) &&
      is_among_first(script.value("times", 99U))) {
    for (Series& series : taken) {
      for (double& time : series.samples) time *= 20;
    }
  }
  return taken;
}

// Three passes of two cycles in shared memory, or a rate in L2 and none in DRAM.
void send_pattern(const Task& task, const std::string& input) {
  using namespace patterns;
  if (parse_json(input).contains("shared") != (task.probe == &kShared)) return;
  if (task.probe == &kShared) {
    send(Series{task.name(), {kLevel("one_bank")}, "cycles", {64}});
    return send(Series{task.name(), {kNumber(0), kLevel("shared")}, "cycles", {6}});
  }
  send(Series{task.name(), {kNumber(0), kLevel("l2")}, "GB/s", {700}});
  send(Gap{task.name(), {kNumber(0), kLevel("dram")}, Gap::Cause::skipped, "as scripted"});
}

void send_disturbed(const Task& task) {
  for (const Series& series : SyntheticGpu{.dram_gb_s = 300}.measure(task)) send(series);
  if (task.name() == "verify") send(measure(task, Json::object()).front());
  send(task.gap(Gap::Cause::disturbed, "as scripted"));
  send(Finish{});
}

// Its assembler knows no "popcc", and folds each "xor".
void send_form(const Task& task, const std::string& form) {
  const std::string probe(task.probe->name);
  const Fields params{{"op", form}, {"ptx", form}, {"sass", "SOME"}, {"issued", 0}};
  if (form.starts_with("popcc")) {
    send(Gap{probe, params, Gap::Cause::not_applicable,
             "it does not assemble: no such instruction"});
  } else if (form.starts_with("xor")) {
    send(Gap{probe, params, Gap::Cause::skipped, "the compiler folded the chain"});
  } else {
    send(Series{
        probe, params, std::string(task.probe->unit), {probe.ends_with("latency") ? 7.0 : 24.0}});
  }
}

bool ends_in_fault(const Task& task, const Json& script) {
  const auto here = [&](const char* fault) { return member(script, fault) == task.name(); };
  if (here("hang") || member(script, "wedged") == task.device) sleep(100);
  for (int beat = 0; here("crawl") && beat < 1000; ++beat) {
    send(Alive{});
    usleep(100'000);
  }
  if (here("crash")) std::raise(SIGKILL);
  if (here("babble")) std::cout << "not a record\n";
  if (!here("fatal") && !here("corrupt") && !here("ecc")) return false;
  Fatal fatal{"as scripted"};
  if (here("corrupt")) fatal.cause = Gap::Cause::corrupted;
  if (here("ecc")) fatal.cause = Gap::Cause::uncorrectable;
  send(fatal);
  return true;
}

void run_job(const Job& job, const Json& script) {
  for (const Task& task : job.tasks) {
    if (member(script, "busy") == task.device && is_among_first(99)) {
      send(Opening{task.device});
      return send(Fatal{"never free, as scripted", Gap::Cause::disturbed});
    }
    send(Begin{});
    if (script.contains("log")) {
      log_task("begin", task);
      wait_for_all_to_begin(script.value("gpus", 1U));
      log_task("end", task);
    }
    if (member(script, "disturb") == task.name() && is_among_first(script.value("times", 1U))) {
      send_disturbed(task);
      continue;
    }
    for (const std::string& input : task.inputs)
      task.name().starts_with("access.") ? send_pattern(task, input) : send_form(task, input);
    if (!job.settings.plan_only && task.inputs.empty()) {
      for (const Series& series : measure(task, script)) send(series);
    }
    if (ends_in_fault(task, script)) return;
    send(Telemetry{std::string(task.probe->name),
                   {{"power_w", 100 + task.device}, {"throttle_reasons", "power_cap"}}});
    send(Finish{});
  }
}

}  // namespace
}  // namespace warpgauge

int main(int argc, char** argv) try {
  using namespace warpgauge;
  const char* text = std::getenv("SCRIPT");
  const Json script = parse_json(text != nullptr ? text : "{}");
  if (argc != 3 || std::string_view(argv[1]) != "worker") {
    return run_command_line(argc, argv,
                            {.argv = {"/proc/self/exe", "worker"},
                             .startup_seconds = script.value("startup", 60.0),
                             .task_seconds = script.value("deadline", 60.0),
                             .pair_silence_seconds = 1});
  }
  if (std::string_view(argv[2]).starts_with(kCountersRequest)) {
    send_counters(script);
    return 0;
  }
  const bool listing = std::string_view(argv[2]) == kInventoryRequest;
  if (script.contains("hang") || script.contains("stall"))
    std::ofstream("worker.pid") << getpid() << '\n';
  if (member(script, "stall") == (listing ? "inventory" : "job") && is_among_first(99)) sleep(100);
  if (listing) {
    send_inventory(script);
  } else {
    run_job(decode_job(argv[2]), script);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 99;
}
