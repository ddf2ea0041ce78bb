// The launches and copies around kernels, and steps of several.
#include "model/prediction.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "base/units.hpp"
#include "model/kernel_cost.hpp"
#include "model/workload_check.hpp"
#include "topics/launches.hpp"
#include "topics/link.hpp"

namespace warpgauge {
namespace {

// The power limit lowers the clock only after a load has lasted about this long.
constexpr double kBurstUs = 50e3;

double copy_us(const Constants& gpu, const Workload& work, const link::Direction& direction,
               double bytes) {
  if (bytes == 0) return 0;
  const link::Way* way = &direction.pinned;
  if (work.host_memory == "registered") way = &direction.registered;
  if (work.host_memory == "pageable") way = &direction.pageable;
  return gpu(way->latency) + gpu.microseconds(bytes, way->rate);
}

bool has_kernel(const Workload& work) {
  return work.h2d_bytes + work.d2h_bytes == 0 || work.blocks || !work.global.empty() ||
         !work.shared.empty() || !work.operations.empty() || work.op;
}

// One description's launches.
struct Launches {
  double count;
  double first_us;  // on the GPU and the link
  double later_us;  // less, where copies overlap
  double gap_us;    // on the GPU, between two kernels
  double pace_us;   // at which the host can launch
  double link_us;
};

Launches launches_of(const Constants& gpu, const Workload& work, double kernel_us) {
  const double in = copy_us(gpu, work, link::kH2d, work.h2d_bytes);
  const double out = copy_us(gpu, work, link::kD2h, work.d2h_bytes);
  double gap = 0;
  double pace = 0;
  if (has_kernel(work)) {
    gap = gpu(work.graph ? launches::kGraphNode : launches::kDeviceGap);
    pace = work.graph ? 0 : gpu(launches::kInStream);
  }
  const double first = in + gap + kernel_us + out;
  if (!work.overlap) return {work.launches, first, first, gap, pace, in + out};
  double link = std::max(in, out);
  if (in > 0 && out > 0)
    link = std::max(link, gpu.microseconds(work.h2d_bytes + work.d2h_bytes, link::kDuplex));
  return {work.launches, first, std::max(link, gap + kernel_us), gap, pace, link};
}

// The host runs ahead of long kernels, and the GPU waits for it between short ones.
double timeline_us(const Constants& gpu, const Step& step, const std::vector<Launches>& all) {
  double host = 0;
  double done = 0;
  double busy = 0;
  for (const Launches& each : all) {
    done = std::max(done, host) + each.first_us + ((each.count - 1) * each.later_us);
    host += each.count * each.pace_us;
    done = std::max(done, host - each.pace_us + each.first_us);
    busy += each.first_us + ((each.count - 1) * each.later_us);
  }
  const double again = (step.launches - 1) * std::max(busy, host);
  if (step.graph) return done + again + (step.launches * gpu(launches::kGraphFixed));
  if (!step.wait) return std::max(done, host) + again;
  // The first launch has no kernel before it to hide behind.
  return step.launches *
         (done + std::max(0.0, gpu(launches::kRoundTrip) - gpu(launches::kDeviceGap)));
}

// The step's kernels, each with what the step says of all.
std::vector<Workload> kernels_of(const Step& step) {
  return collect(step.kernels, [&](Workload work) {
    work.graph = step.graph;
    work.wait = step.wait;
    work.cold = work.cold || step.cold;
    return work;
  });
}

KernelCost cost_of(const Constants& gpu, const Workload& work, Duration duration) {
  KernelCost cost = work.op ? operator_cost(gpu, *work.op, work.cold, duration)
                            : described_cost(gpu, work, duration);
  const Number memory = gpu.device().memory_bytes;
  const double needed = std::max({cost.footprint_bytes, work.h2d_bytes, work.d2h_bytes});
  if (needed > memory) {
    cost.warnings.push_back(fmt::format("its footprint of {} exceeds this GPU's memory of {}",
                                        format_bytes(needed), format_bytes(*memory)));
  }
  return cost;
}

// A long load starts at the burst rate and goes on at the sustained one. `us` is then the mean.
std::vector<KernelCost> costs_of(const Constants& gpu, const std::vector<Workload>& kernels,
                                 double repeats) {
  auto costs =
      collect(kernels, [&](const Workload& work) { return cost_of(gpu, work, Duration::burst); });
  double total = 0;
  for (std::size_t i = 0; i < costs.size(); ++i)
    total += repeats * kernels[i].launches * costs[i].us;
  if (total <= kBurstUs) return costs;
  for (std::size_t i = 0; i < costs.size(); ++i) {
    KernelCost later = cost_of(gpu, kernels[i], Duration::sustained);
    const auto mean = [&](double& late, double early) {
      late = std::lerp(late, early, kBurstUs / total);
    };
    mean(later.us, costs[i].us);
    mean(later.floor_us, costs[i].floor_us);
    for (auto& [name, time] : later.limits_us) mean(time, costs[i].limits_us.at(name));
    costs[i] = std::move(later);
  }
  return costs;
}

void hold_against(const std::optional<double>& measured_us, double predicted_us,
                  const KernelCost& cost, Prediction& prediction) {
  if (!measured_us) return;
  if (cost.us == 0) refuse("a measured time is held against a kernel, and this describes none");
  prediction.measured = {*measured_us, cost.floor_us / *measured_us, *measured_us / predicted_us,
                         rates_of(cost, *measured_us)};
  if (*measured_us < kFloorSlack * cost.floor_us) {
    prediction.warnings.emplace_back(
        "the measured time is below the floor, so the description or the time is not this "
        "kernel's");
  }
}

// `cost` is of one round, and `all` has each description's launches in it.
Prediction prediction_of(const Constants& gpu, const Step& step, const KernelCost& cost,
                         double rounds, std::vector<Launches> all) {
  Prediction prediction{.time_us = timeline_us(gpu, step, all),
                        .kernel_us = cost.us,
                        .limit = {},
                        .limits_us = cost.limits_us,
                        .occupancy = cost.occupancy,
                        .warnings = cost.warnings,
                        .floor_us = cost.floor_us,
                        .achieved = rates_of(cost, cost.us),
                        .tiling = cost.tiling};
  if (const Number joules = rounds * joules_of(gpu, cost, prediction.time_us / rounds)) {
    // Only a burst can draw more than the power limit.
    const Number allowed =
        (*joules * std::min(1.0, kBurstUs / prediction.time_us)) +
        (gpu.device().power_limit_w * std::max(0.0, prediction.time_us - kBurstUs) / 1e6);
    prediction.joules = *smaller(joules, allowed);
  }
  Times& limits = prediction.limits_us;
  for (auto& [name, time] : limits) time *= rounds;
  for (Launches& each : all) {
    limits["host_link"] += step.launches * each.count * each.link_us;
    each.first_us = each.later_us = each.gap_us;
  }
  limits["launch"] = timeline_us(gpu, step, all);
  prediction.limit = slowest(limits).first;
  std::erase_if(limits, [](const auto& limit) { return limit.second == 0; });
  // A step's time has its launches in it, and one kernel's has not.
  hold_against(step.measured_us,
               step.kernels.empty() ? cost.us : prediction.time_us / step.launches, cost,
               prediction);
  const std::set<std::string> warnings(prediction.warnings.begin(), prediction.warnings.end());
  prediction.warnings.assign(warnings.begin(), warnings.end());
  return prediction;
}

Prediction prediction_of(const Constants& gpu, const Workload& work, const KernelCost& cost) {
  Prediction prediction =
      prediction_of(gpu, {.graph = work.graph, .wait = work.wait, .measured_us = work.measured_us},
                    cost, work.launches, {launches_of(gpu, work, cost.us)});
  prediction.name = work.name;
  return prediction;
}

}  // namespace

Prediction predict(const Constants& gpu, const Workload& work) {
  check_workload(work);
  return prediction_of(gpu, work, costs_of(gpu, {work}, 1).front());
}

Prediction predict_step(const Constants& gpu, const Step& step) {
  check_step(step, step.kernels.size());
  for (std::size_t i = 0; i < step.kernels.size(); ++i) {
    in_item("kernel", i, [&] {
      const Workload& work = step.kernels[i];
      check_workload(work);
      if ((work.graph && !step.graph) || (work.wait && !step.wait && !step.graph))
        refuse(R"("graph" and "wait" belong to the whole step)");
    });
  }
  const auto kernels = kernels_of(step);
  const auto costs = costs_of(gpu, kernels, step.launches);
  KernelCost sum;
  std::vector<Launches> all;
  std::vector<Prediction> parts;
  bool counts_on_l2 = false;
  for (std::size_t i = 0; i < costs.size(); ++i) {
    const KernelCost& cost = costs[i];
    const double count = kernels[i].launches;
    sum.us += count * cost.us;
    sum.floor_us += count * cost.floor_us;
    sum.footprint_bytes += cost.footprint_bytes;
    for (const auto& [name, time] : cost.limits_us) sum.limits_us[name] += count * time;
    add_uses(sum, cost, count);
    all.push_back(launches_of(gpu, kernels[i], cost.us));
    parts.push_back(prediction_of(gpu, kernels[i], cost));
    for (const std::string& warning : parts.back().warnings)
      sum.warnings.push_back(fmt::format("kernel {}: {}", i + 1, warning));
    counts_on_l2 = counts_on_l2 || (!kernels[i].cold && cost.footprint_bytes > 0 &&
                                    cost.footprint_bytes < gpu.device().l2_bytes);
  }
  if (counts_on_l2 && sum.footprint_bytes > gpu.device().l2_bytes) {
    sum.warnings.emplace_back(
        "each kernel is taken to find its data in L2 where that fits, but together they exceed it; "
        "set \"cold\" on those whose data the kernel before has not just used");
  }
  Prediction prediction = prediction_of(gpu, step, sum, step.launches, all);
  prediction.kernels = std::move(parts);
  return prediction;
}

}  // namespace warpgauge
