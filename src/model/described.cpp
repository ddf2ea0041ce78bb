// A described kernel: each unit's time at its measured rate, and those combined with latency.
// docs/model.md gives the reasons.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"
#include "hardware/laws.hpp"
#include "model/operations.hpp"
#include "model/streams.hpp"
#include "model/traffic.hpp"
#include "topics/compute.hpp"
#include "topics/divergence.hpp"
#include "topics/launches.hpp"
#include "topics/occupancy.hpp"
#include "topics/sync.hpp"

namespace warpgauge {
namespace {

// Where a description is silent, a loop is taken to be unrolled as nvcc does by default.
constexpr double kLoadsInFlight = 4;
// Instructions that every kernel has and no description counts: a thread's start and end, and the
// address of each access to global memory.
constexpr double kInstructionsToStart = 8;
constexpr double kInstructionsPerAddress = 1;

// The time of a chain of `length` links, made of the slowest kinds first. So added work of a faster
// kind cannot shorten it.
class Chain {
 public:
  explicit Chain(double length) : left_(length) {}

  // `each` is asked only if a link is of that kind.
  void take(double most, const std::function<double()>& each) {
    const double links = std::min(left_, most);
    if (links > 0) time_ += links * each();
    left_ -= std::max(0.0, links);
  }
  [[nodiscard]] double left() const { return left_; }
  [[nodiscard]] double time() const { return time_; }

 private:
  double left_;
  double time_ = 0;
};

class DescribedKernel {
 public:
  DescribedKernel(const Constants& gpu, const Workload& work, Duration duration)
      : gpu_(gpu),
        work_(work),
        duration_(duration),
        cost_{.operations = work.operations, .occupancy = occupancy_of(gpu.device(), work)},
        traffic_(traffic_of(gpu, work, cost_.occupancy, cost_.warnings)),
        sms_(gpu.device(&Device::sm_count)),
        blocks_(work.blocks.value_or(sms_ * cost_.occupancy.blocks_per_sm)),
        warps_(std::ceil(work.threads / gpu.device(&Device::warp_size))),
        resident_(std::min<double>(cost_.occupancy.blocks_per_sm, std::ceil(blocks_ / sms_))),
        waves_(std::ceil(blocks_ / sms_ / cost_.occupancy.blocks_per_sm)) {}

  KernelCost cost() {
    Times& times = cost_.limits_us;
    times = arithmetic_times();
    times["l1"] = traffic_.l1_us;
    // The kernel ends with its busiest SM.
    const double imbalance = std::ceil(blocks_ / sms_) * sms_ / blocks_;
    for (auto& [name, time] : times) time *= imbalance;
    times["l2"] = traffic_.l2_us;
    if (imbalance > 1 && traffic_.l2_read_bytes > 0) {
      times["l2"] = std::max(traffic_.l2_us, gpu_.microseconds(traffic_.l2_read_bytes * imbalance /
                                                               sms_ / gpu_(layout::kLoneSmRead)));
    }
    times["dram"] = traffic_.dram_us;
    times["atomics"] = traffic_.atomics_us;
    times["dispatch"] = dispatch_us();
    times["latency"] = (waves_ * (chains_us() + waits_us())) +
                       ((waves_ - 1) * block_us(launches::kBlockTurnaround));

    // DRAM's measured rate has the way through L2 in it, and a pipe's has the issue of its
    // instructions. Blocks are handed out at a steady pace, with no queue.
    const Queueing together(gpu_);
    const double memory =
        std::max({together({times["dram"], traffic_.l2_hits_us}), times["l2"], times["atomics"]});
    const double arithmetic = std::max(times["compute"], times["issue"]);
    const double waiting =
        times["latency"] + lockstep_us(together({memory, arithmetic, times["l1"]}));
    cost_.us = std::max(times["dispatch"], together({memory, arithmetic, times["l1"], waiting}));
    cost_.floor_us = slowest(times).second;
    cost_.moved = traffic_.moved;
    cost_.footprint_bytes = traffic_.footprint_bytes;
    warn_of_doubts();
    return cost_;
  }

 private:
  [[nodiscard]] double divergence_factor() const {
    return work_.paths > 1 ? 1 + ((work_.paths - 1) * gpu_(divergence::kPathCost)) : 1;
  }

  // Its clock is lower, and its rate has that in it.
  double tensor_tflop_s(const OperationType& type) {
    const double share = share_of_burst(gpu_, *type.tensor, duration_, cost_.warnings);
    if (!type.is_mma_sync) return gpu_(type.rate) * share;
    return *smaller(gpu_(type.rate), share < 1 ? gpu_.find(type.tensor->rate) * share : Number());
  }

  // "compute" and "issue", on the whole GPU.
  Times arithmetic_times() {
    const double lanes = gpu_.device(&Device::warp_size);
    // A block that is no whole number of warps leaves lanes idle.
    const double waste = divergence_factor() * warps_ * lanes / work_.threads;
    const Architecture architecture = architecture_of(gpu_.device().capability());
    std::map<Pipe, double> pipes;
    const double requests = traffic_.shared_requests + traffic_.global_requests;
    double instructions = requests + (kInstructionsPerAddress * traffic_.global_requests) +
                          ((kInstructionsToStart + work_.barriers) * blocks_ * warps_);
    for (const auto& [name, count] : work_.operations) {
      const OperationType& type = operation_type(name);
      if (type.tensor != nullptr) {
        pipes[type.pipe] += count / (tensor_tflop_s(type) * 1e6);
        if (type.is_mma_sync) instructions += count / type.per_instruction / lanes;
        continue;
      }
      pipes[type.pipe_on(architecture)] +=
          gpu_.microseconds(count * waste / sms_ / gpu_(type.rate));
      instructions += count * waste / type.per_instruction / lanes;
    }
    if (pipes.empty()) return {};
    // Each scheduler has its own part of every pipe, which needs a warp.
    const double schedulers = gpu_(compute::kSchedulers);
    const double idle = std::max(1.0, schedulers / (resident_ * warps_));
    const bool is_mixed = requests > 0 || work_.operations.size() > 1;
    return {{"compute", idle * slowest(pipes).second},
            {"issue", is_mixed ? idle * gpu_.microseconds(instructions / sms_ / schedulers) : 0}};
  }

  double block_us(const FigureInfo& figure) {
    const Number nanoseconds = gpu_.find(figure);
    if (waves_ > 1 && !nanoseconds) {
      cost_.warnings.push_back("the profile lacks " + launches::kBlockCost.key +
                               ", so many short blocks may take longer");
    }
    return nanoseconds.value_or(0) / 1000;
  }

  double dispatch_us() { return (work_.blocks.value_or(1) - 1) * block_us(launches::kBlockCost); }

  // A link may be counted twice, but a chain far longer than its work is a slip.
  void warn_if_too_long(const char* key, double length, double left) {
    if (left <= std::max(1.0, length / 10)) return;
    cost_.warnings.push_back(fmt::format(
        "\"{}\" is {:g} for one thread, but the description gives each thread only {:.3g}", key,
        length, length - left));
  }

  double arithmetic_chain_cycles() {
    const double length = work_.dependent_operations;
    if (length == 0) return 0;
    if (!work_.dependent_type.empty())
      return length * gpu_(operation_type(work_.dependent_type).latency);
    Times latencies;
    for (const auto& [name, count] : work_.operations) {
      // A type that has no latency of its own is taken to lie beside the others' chain.
      const FigureInfo& latency = operation_type(name).latency;
      if (gpu_.find(latency) || work_.operations.size() == 1) latencies[name] = gpu_(latency);
    }
    const double least = gpu_(compute::kFp32.latency);
    Chain chain(length);
    for (const auto& [name, cycles] : largest_first(latencies)) {
      chain.take(work_.operations.at(name) / operation_type(name).per_instruction / blocks_ /
                     work_.threads,
                 [&] { return std::max(least, cycles); });
    }
    if (!latencies.empty()) warn_if_too_long("dependent_operations", length, chain.left());
    return chain.time() + (chain.left() * least);
  }

  // Of one block, within its SM.
  double chains_us() {
    double cycles = arithmetic_chain_cycles() * divergence_factor();
    if (work_.dependent_shared_accesses > 0)
      cycles += work_.dependent_shared_accesses * gpu_(memory::kSharedLatency);
    if (work_.barriers > 0)
      cycles +=
          work_.barriers * gpu_.at(sync::kBarrierTable, work_.threads, {sync::kScope("block")});
    return gpu_.microseconds(cycles);
  }

  [[nodiscard]] double waits() const {
    return work_.dependent_accesses.value_or(
        std::ceil(traffic_.loads / blocks_ / warps_ / kLoadsInFlight));
  }

  // The first `count` of one block's waits for global memory, the longest first.
  [[nodiscard]] double waits_us(double count) const {
    const auto of = [&](const FigureInfo& nanoseconds) {
      return [&] { return gpu_(nanoseconds) / 1000; };
    };
    // A warp waits for the slowest of its sectors, which takes longer than one thread's load.
    const bool is_warp = lanes_of(gpu_, work_) > 1 && traffic_.awaitable > 0;
    const double all_warps = blocks_ * warps_;
    Chain chain(count);
    chain.take(traffic_.awaitable > 0 ? traffic_.past_l2 / all_warps : count,
               of(is_warp ? occupancy::kRequestLatency : *memory::kDramLatency.in_ns));
    const bool is_far = traffic_.footprint_bytes > gpu_.find(memory::kL2NearCapacity) &&
                        gpu_.find(*memory::kL2FarLatency.in_ns);
    chain.take((traffic_.past_l1 - traffic_.past_l2) / all_warps,
               of(is_far ? *memory::kL2FarLatency.in_ns : *memory::kL2NearLatency.in_ns));
    chain.take(count, of(*memory::kL1Latency.in_ns));
    return chain.time();
  }
  [[nodiscard]] double waits_us() const { return waits_us(waits()); }

  // A block's warps start together and meet at each barrier, so there its own work does not hide
  // its wait: only other blocks' does. They drift apart within one such wait.
  [[nodiscard]] double lockstep_us(double busy_us) const {
    return std::min(busy_us / resident_, waves_ * waits_us(std::min(waits(), 1 + work_.barriers)));
  }

  void warn_of_doubts() {
    auto& warnings = cost_.warnings;
    if (traffic_.awaitable > 0 && work_.dependent_accesses)
      warn_if_too_long("dependent_accesses", waits(),
                       waits() - (traffic_.awaitable / blocks_ / warps_));
    if (work_.blocks && !work_.shared.empty() && work_.shared_bytes == 0)
      warnings.emplace_back("it uses shared memory, but \"shared_bytes\" gives its blocks none");
    if (work_.paths > work_.threads) warnings.emplace_back("it has more paths than threads");
    for (const MemoryAccess& access : work_.global) {
      if (Number(access.block_footprint_bytes) > Number(access.footprint_bytes))
        warnings.emplace_back("one block's footprint exceeds that of all");
      if (access.multicast > blocks_)
        warnings.emplace_back("a multicast reaches more blocks than there are");
    }
  }

  const Constants& gpu_;
  const Workload& work_;
  Duration duration_;
  KernelCost cost_;
  Traffic traffic_;
  double sms_;
  double blocks_;
  double warps_;     // of a block
  double resident_;  // blocks on the busiest SM at once
  double waves_;
};

}  // namespace

KernelCost described_cost(const Constants& gpu, const Workload& work, Duration duration) {
  return DescribedKernel(gpu, work, duration).cost();
}

}  // namespace warpgauge
