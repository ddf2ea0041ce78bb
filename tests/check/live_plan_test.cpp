// How long a check of this node takes, by the plan that it follows and by recorded times.
#include "check/live_plan.hpp"

#include "hardware/topology.hpp"
#include "support/planted_node.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

// Allowances. With one GPU, two workers' starts and a context took 0.63 s in all.
constexpr double kStartSeconds = 2;
constexpr double kOpenSeconds = 0.55;  // a context, waking the GPU, and seeing that it is quiet

struct TimedNode {
  std::vector<Device> gpus;
  int numa_nodes;

  // A single GPU's probes take what they took in a default run, which is no shorter than a quick
  // one. The others take what they took in a rehearsal, and their bytes' time on the link besides.
  [[nodiscard]] double seconds_for(const Task& task) const {
    const Recording& recorded = recording_of("h100-sxm");
    const std::string_view probe = task.probe->name;
    if (probe == "peer.copy") return 0.085 + (task.over_pcie ? 1.4 / 20 : 11.3 / 371);
    if (probe == "peer.latency") return 0.02;
    if (probe == "peer.group") return 0.12 + (task.over_pcie ? 1.7 / 10 : 26.3 / 371);
    if (probe == "host.together") return 0.05 + (3.8 / 20);
    // With its own code, a Hopper GPU leaves these out.
    if (probe == "tensor.library" || task.probe->unproven) return 0.01;
    const auto after = std::ranges::find(recorded.telemetry, probe, &Telemetry::probe);
    REQUIRE(after != recorded.telemetry.end());
    // A quick run's one stretch takes about as long as the first of the rounds, and half again.
    const double rounds = drifts(*task.probe) ? 1.5 : 1;
    return field<double>(after->readings, "probe_ms").value_or(1e6) / 1e3 * rounds *
           (probe == "host.numa" ? numa_nodes : 1);
  }

  [[nodiscard]] double seconds_for(const std::vector<Task>& tasks) const {
    std::set<int> opened;
    double seconds = tasks.empty() ? 0 : kStartSeconds;
    for (const Task& task : tasks) {
      seconds += seconds_for(task);
      opened.insert(task.device);
      for (const int partner : task.partners()) opened.insert(partner);
    }
    return seconds + (kOpenSeconds * static_cast<double>(opened.size()));
  }

  [[nodiscard]] double seconds_for(const ProbeChoice& choice) const {
    const NodePlan plan =
        plan_node(collect(gpus,
                          [&](const Device& gpu) {
                            return make_schedule(choice, gpu, gpus.size(), routes_among(gpus));
                          }),
                  choice.effort);
    double longest = 0;
    for (const auto& tasks : plan.side_by_side) longest = std::max(longest, seconds_for(tasks));
    return longest + seconds_for(plan.in_turn);
  }
};

std::vector<Profile> profiles_of(const PlantedNode& node) {
  std::vector<Profile> profiles;
  profiles.reserve(node.gpus);
  for (int gpu = 0; gpu < node.gpus; ++gpu) profiles.push_back(node.profile(gpu));
  return profiles;
}

std::vector<Subject> judged_node(const std::vector<Profile>& profiles) {
  return judge_fleet(collect(profiles, [](const Profile& gpu) { return judge_gpu(gpu, {}); }), {});
}

}  // namespace

TEST_CASE("a live check of 8 GPUs, one of them failing, is planned to take 45 s or less") {
  const int numa_nodes = GENERATE(2, 8);
  const auto [slow, repeated] =
      GENERATE(table<std::string, std::size_t>({{"dram.read_gb_s", 1},
                                                {"tensor.bf16.tflop_s", 1},
                                                {"host.pinned.h2d_gb_s", 2},
                                                {"pairs", 14}}));
  auto profiles = profiles_of(with_slow_gpu(switched_node(8), 5, slow == "pairs" ? 120 : 371));
  if (slow != "pairs") profiles[5] = with_share_of(profiles[5], slow, 0.3);
  const auto subjects = judged_node(profiles);
  CHECK(tasks_to_repeat(subjects, true).size() == repeated);

  const TimedNode node{collect(profiles, &Profile::gpu), numa_nodes};
  double seconds = kStartSeconds + node.seconds_for(first_choice({}));
  for (int repeat = 0; repeat < kMostRepeats; ++repeat) {
    const auto tasks = tasks_to_repeat(subjects, repeat == 0);
    if (tasks.empty()) break;
    CHECK(seconds < kLastRepeatSeconds);
    seconds += node.seconds_for(choice_of(tasks));
  }
  CAPTURE(slow, numa_nodes);
  CHECK(seconds <= 45);
}

TEST_CASE("a live check blames no flag for what it leaves out") {
  const Schedule schedule = make_schedule(first_choice({}), Device{}, 1, {});
  CHECK(schedule.left_out.front().reason == "left out by a live check");
}

TEST_CASE("8 GPUs on PCIe leave a live check time to repeat a probe") {
  const PlantedNode planted{8,
                            [](int, int) { return PlantedNode::Pair{PeerLink::pcie, {}, {}, 20}; }};
  const TimedNode node{collect(profiles_of(planted), &Profile::gpu), 2};
  CHECK(kStartSeconds + node.seconds_for(first_choice({})) < kLastRepeatSeconds);
}

TEST_CASE("the NUMA nodes are tried for the slowest of the host links that only warn") {
  auto profiles = profiles_of(switched_node(3));
  CHECK(tasks_to_repeat(judged_node(profiles), true).empty());
  profiles[0] = with_share_of(profiles[0], "host.pinned.d2h_gb_s", 0.8);
  profiles[2] = with_share_of(profiles[2], "host.pinned.d2h_gb_s", 0.7);
  CHECK(tasks_to_repeat(judged_node(profiles), true) == std::set<GpuTask>{{2, {"host.numa", {}}}});
  CHECK(tasks_to_repeat(judged_node(profiles), false).empty());
}

}  // namespace warpgauge
