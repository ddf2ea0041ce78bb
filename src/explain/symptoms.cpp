#include "explain/symptoms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/operations.hpp"
#include "model/requests.hpp"
#include "topics/compute.hpp"
#include "topics/launches.hpp"
#include "topics/sync.hpp"

namespace warpgauge {
namespace {

using namespace counter;

constexpr double kLanes = 32;
constexpr double kSectorBytes = 32;

// Of those that were captured.
Number plus(Number first, Number second) {
  return first || second ? Number(first.value_or(0) + second.value_or(0)) : std::nullopt;
}

Number dram_gb_s_of(const CapturedLaunch& launch, Number ns) {
  return (launch[kDramBytes].otherwise(launch[kDramRead] + launch[kDramWritten]) / ns)
      .otherwise(launch[kDramRate] / 1e9)
      .otherwise(plus(launch[kDramRead], launch[kDramWritten]) / ns)
      .otherwise(plus(launch[kDramReadRate], launch[kDramWriteRate]) / 1e9);
}

// In GB/s. Data moves on both edges of the clock.
Number pin_rate_of(const CapturedLaunch& launch) {
  return launch[kMemoryKhz] * 2 * launch[kBusBits] / 8 / 1e6;
}

class Examiner {
 public:
  Examiner(const Constants& gpu, const CapturedLaunch& launch, bool same_gpu)
      : gpu_(gpu), launch_(launch), same_gpu_(same_gpu) {
    const Number ns = get(kDuration).otherwise(get(kCycles) / get(kSmClock) * 1e9);
    if (ns >= 1) found_.us = *ns / 1000;
  }

  Symptoms examine() {
    found_.launch_us = gpu_(launches::kInStream);
    found_.blocks = get(kGridSize);
    raise("dispatch", get(kGridSize) * measured(launches::kBlockCost) / (found_.us * 1000));
    if (launch_.has_only_times) return std::move(found_);
    found_.ipc = get(kIpc);
    found_.l1_hit_rate = percent(kL1Hits);
    found_.l2_hit_rate = percent(kL2Hits);
    examine_waste();
    examine_dram();
    examine_caches();
    examine_compute();
    examine_occupancy();
    examine_stalls();
    examine_atomics();
    return std::move(found_);
  }

 private:
  [[nodiscard]] Number get(Counter counter) const { return launch_[counter]; }
  [[nodiscard]] Number percent(Counter counter) const { return get(counter) / 100; }
  [[nodiscard]] Number measured(const FigureInfo& figure) const {
    return same_gpu_ ? gpu_.find(figure) : std::nullopt;
  }

  // The share of the launch that `count` things take at a rate whose unit is `per_ns` per ns.
  [[nodiscard]] Number needs(Number count, const FigureInfo& rate, double per_ns = 1) const {
    return count ? count / (measured(rate) * found_.us * 1000 * per_ns) : Number();
  }

  // Each way to count a unit's load gives a least time, so the highest holds.
  void raise(const char* unit, Number share) {
    if (share) found_.load[unit] = std::max(found_.load[unit], *share);
  }

  void raise_pipe(const char* pipe, Number share) {
    if (share) found_.pipes[pipe] = std::max(found_.pipes[pipe], *share);
  }

  // `operations` is a count, and `rate` their ceiling.
  void note_arithmetic(const char* pipe, const std::string& type, Number operations,
                       const FigureInfo& rate) {
    const Number share = needs(operations, rate, 1000);
    // Sparse products count their zeros too, and may pass the dense ceiling.
    if (!(share > 1.05)) {
      raise("compute", share);
      raise_pipe(pipe, share);
      found_.floating_point = larger(found_.floating_point, share);
    }
    const Number tflop_s = operations / found_.us / 1e6;
    if (tflop_s > 0 && !(found_.achieved.contains(pipe) && tflop_s < found_.achieved[pipe].rate))
      found_.achieved[pipe] = {type, *tflop_s, &rate};
  }

  void examine_waste() {
    found_.sector_use = get(kIdealSectors) / get(kSectors);
    found_.sectors_per_request =
        get(kSectorsPerLoad).otherwise(get(kLoadSectors) / get(kLoadRequests));
    found_.conflict_degree = get(kWavefronts) / get(kIdealWavefronts);
    const Number conflicts = plus(get(kLoadConflicts), get(kStoreConflicts));
    if (!get(kWavefronts) && conflicts < shared_wavefronts())
      found_.conflict_degree = shared_wavefronts() / (shared_wavefronts() - conflicts);

    // A block of fewer threads than a warp is no divergence.
    const double threads = get(kBlockSize).value_or(kLanes);
    const Number lanes = get(kEnabledLanes).otherwise(get(kActiveLanes));
    if (lanes > 0)
      found_.lane_use =
          std::min(1.0, *lanes * std::ceil(threads / kLanes) / std::max(threads, 1.0));
  }

  [[nodiscard]] Number shared_wavefronts() const {
    return plus(get(kLoadWavefronts), get(kStoreWavefronts));
  }

  // An integrated GPU has no DRAM counters: what L2 fetches from the host's memory stands in. On
  // any other, that crosses the host link.
  [[nodiscard]] Number host_memory_bytes() const {
    return same_gpu_ && gpu_.device().is_integrated() ? get(kHostFills) * kSectorBytes : Number();
  }

  void examine_dram() {
    const Number ns = found_.us * 1000;
    const Number read = get(kDramRead).otherwise(get(kDramReadRate) / 1e9 * ns);
    const Number written = get(kDramWritten).otherwise(get(kDramWriteRate) / 1e9 * ns);
    found_.dram_gb_s = dram_gb_s_of(launch_, ns)
                           .otherwise(percent(kDram) * measured(memory::kPinRate))
                           .otherwise(host_memory_bytes() / ns);
    found_.written_share = written / (read + written);
    found_.useful_dram = get(kIdealSectors) * kSectorBytes / (found_.dram_gb_s * ns);
    raise("dram", percent(kDram));
    raise("dram", found_.dram_gb_s / pin_rate_of(launch_));
    raise("dram", found_.dram_gb_s / measured(memory::kDramRead));
    if (!read || !written) return;
    if (measured(memory::kDramCopy) && measured(memory::kDramRead) && measured(memory::kDramWrite))
      raise("dram", dram_us(gpu_, *read, *written) / found_.us);
  }

  void examine_caches() {
    raise("l2", percent(kL2));
    raise("l2", needs(get(kL2Reads) * kSectorBytes, memory::kL2Read));
    raise("l2", needs(get(kL2Writes) * kSectorBytes, memory::kL2Write));
    raise("l1", percent(kL1));
    raise("l1", percent(kL1WhileActive) * get(kSmCycles) / get(kCycles));
    raise("l1", needs(shared_wavefronts() * 4 * kLanes, memory::kAllSharedRead));
    if (!found_.load.contains("l1") || !found_.load.contains("l2"))
      raise("memory", percent(kMemory));
  }

  void examine_compute() {
    // The SM's overall figure also counts the issue of loads and barriers. Where that sets it, it
    // equals the memory pipes' figure, or that of all memory.
    const Number overall = percent(kSmThroughput);
    const Number by_memory = percent(kSmMemory).otherwise(percent(kMemory));
    found_.covers_compute = overall.has_value();
    if (percent(kSpecialPipe) >= overall || !by_memory || std::abs(*overall - *by_memory) > 0.002)
      raise("compute", overall);
    // Some are counted only while an SM is active.
    const auto while_elapsed = [&](Counter counter) {
      return get(counter) ? smaller(percent(counter), overall) : Number();
    };
    raise("compute", while_elapsed(kSmArithmetic));
    for (const auto& [pipe, counter] : {std::pair{"tensor", kTensorPipe},
                                        {"fp32", kFp32Pipe},
                                        {"fp64", kFp64Pipe},
                                        {"fp16", kFp16Pipe},
                                        {"integer", kIntegerPipe},
                                        {"special", kSpecialPipe},
                                        {"issue", kIssue}}) {
      raise("compute", while_elapsed(counter));
      raise_pipe(pipe, while_elapsed(counter));
    }
    count_arithmetic();
    found_.knows_arithmetic = by_memory || std::ranges::any_of(found_.pipes, [&](const auto& pipe) {
                                return pipe.second >= 0.8 * found_.share("compute");
                              });
  }

  void count_arithmetic() {
    for (const auto& [type, letter] : {std::pair{&compute::kFp32, 'f'}, {&compute::kFp64, 'd'}}) {
      Number instructions;
      Number flop;
      for (std::size_t i = 0; i < kFloatingCounts.size(); ++i) {
        const auto& [name, counted] = kFloatingCounts[i];
        if (name.front() != letter) continue;
        const Number count = get(counted).otherwise(get(kFloatingRates[i].counter) * get(kCycles));
        instructions = plus(instructions, count);
        flop = plus(flop, count * (name.ends_with("fma") ? 2 : 1));
      }
      note_arithmetic(type->name.c_str(), type->name, flop, *type->tflop_s);
      // An addition takes the pipe for as long as an FMA.
      const Number share = needs(instructions * 2, *type->tflop_s, 1000);
      raise("compute", share);
      found_.floating_point = larger(found_.floating_point, share);
    }
    for (const auto& [word, counted] : kTensorOperations) {
      if (get(counted))
        note_arithmetic("tensor", word, get(counted), operand_type(word).tensor->rate);
    }
  }

  void examine_occupancy() {
    found_.occupancy = percent(kOccupancy);
    found_.most_occupancy = percent(kMostOccupancy);
    Number fewest;
    for (const auto& [limiter, name] : {std::pair{"warps", kByWarps},
                                        {"blocks", kByBlocks},
                                        {"registers", kByRegisters},
                                        {"shared_memory", kByShared}}) {
      if (!get(name) || fewest <= get(name)) continue;
      fewest = get(name);
      found_.occupancy_limiter = limiter;
    }
    if (get(kGridSize) < fewest * get(kSms)) found_.occupancy_limiter = "grid";
  }

  void examine_stalls() {
    double sum = 0;
    std::size_t reasons = 0;
    for (const auto& stall : kStalls) {
      sum += get(stall.counter).value_or(0);
      reasons += get(stall.counter) ? 1 : 0;
    }
    // A few reasons with no total say nothing of their shares.
    constexpr std::size_t kMostReasons = 10;
    found_.knows_stalls = get(kWarpCycles) || reasons >= kMostReasons;
    if (!found_.knows_stalls) return;
    const double total = std::max(sum, get(kWarpCycles).value_or(0));
    for (const auto& [reason, cycles] : kStalls) {
      if (get(cycles) / total >= 0.05 && reason != "selected")
        found_.stalls[reason] = *get(cycles) / total;
    }
  }

  void examine_atomics() {
    const Number in_l2 = plus(get(kL2Reductions), get(kL2Atomics));
    const Number in_shared = get(kAtomicWavefronts);
    found_.counts_atomics = in_l2.has_value();
    const bool idle = std::max(found_.share("compute"), found_.memory_share()) < 0.3;
    double share = 0;
    if (found_.counts_atomics) {
      // Atomics could fill the time if they met in one word, and nothing else does fill it.
      const Number at_one_word = in_l2 / (gpu_.find(sync::kContendedGlobalRate) * found_.us * 1000);
      if (idle) share = std::min(1.0, at_one_word.value_or(0));
      const Number busiest = percent(kBusiestAtomicUnit);
      if (busiest > 2 * found_.share("l2")) share = std::max(share, *busiest);
      if (in_shared / get(kSharedAtomics) > 4) {
        share = std::max(share, found_.share("l1") *
                                    (in_shared / plus(in_shared, shared_wavefronts())).value_or(0));
      }
    } else if (found_.conflict_degree > 4 && !get(kLoadConflicts) && !get(kStoreConflicts) &&
               get(kSamplingBuffer)) {
      share = found_.share("l1");  // extra passes that are of neither loads nor stores
    } else if (idle && found_.occupancy > 0.4 &&
               (get(kL2Cycles) / get(kCycles)).value_or(1) < 0.25 &&
               found_.share("compute") < 0.05 && get(kSmCycles) / get(kCycles) > 0.5) {
      share = 1;  // full SMs wait, while all but a few slices of L2 stand idle
    }
    found_.contended_atomics = share;
  }

  const Constants& gpu_;
  const CapturedLaunch& launch_;
  bool same_gpu_;
  Symptoms found_;
};

}  // namespace

double Symptoms::share(const std::string& unit) const {
  const auto found = load.find(unit);
  return found == load.end() ? 0 : found->second;
}

double Symptoms::memory_share() const {
  return std::max({share("dram"), share("l2"), share("l1"), share("memory")});
}

std::string Symptoms::busy_pipe() const {
  std::string busiest;
  for (const auto& [pipe, busy] : pipes) {
    if (pipe != "issue" && (busiest.empty() || busy > pipes.at(busiest))) busiest = pipe;
  }
  // Every instruction takes an issue slot too, so a pipe that is nearly as busy is the cause.
  for (const std::string& pipe : {busiest, std::string("issue")}) {
    if (pipes.contains(pipe) && pipes.at(pipe) >= 0.8 * share("compute")) return pipe;
  }
  return "";
}

Symptoms symptoms_of(const Constants& gpu, const CapturedLaunch& launch, bool same_gpu) {
  return Examiner(gpu, launch, same_gpu).examine();
}

std::string gpu_difference(const Constants& profile, const CapturedLaunch& launch) {
  const Device& gpu = profile.device();
  using Pair = std::tuple<std::string_view, std::string_view, const char*>;
  for (const auto& [captured, own, words] :
       {Pair{launch.device_name, gpu.name, "is"},
        {launch.compute_capability, gpu.compute_capability, "has compute capability"}}) {
    if (!captured.empty() && captured != own)
      return fmt::format("{} {:.80}, not {}", words, captured, own);
  }
  // The details page has no name, and an H100 differs from an H200 only in its memory.
  const bool tells_memory = launch.device_name.empty() && launch[kDuration] >= 20'000;
  const Number pin_rate = launch[kDramRate] / 1e9 / (launch[kDram] / 100);
  for (const auto& [captured, own, words, slack] :
       {std::tuple{launch[kSms], gpu.sm_count, "SMs", 0.0},
        {tells_memory ? launch[kMemoryClock] / 1e6 : Number(), gpu.max_memory_mhz,
         "MHz of memory clock", 0.1},
        {tells_memory && launch[kDram] >= 5 ? pin_rate : Number(), profile.find(memory::kPinRate),
         "GB/s at DRAM's pins", 0.1}}) {
    if (std::abs(*captured - *own) > slack * *own)
      return fmt::format("has {:.0f} {}, not {:.0f}", *captured, words, *own);
  }
  return "";
}

}  // namespace warpgauge
