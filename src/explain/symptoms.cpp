#include "explain/symptoms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "explain/counters.hpp"
#include "model/constants.hpp"
#include "model/requests.hpp"
#include "topics/compute.hpp"
#include "topics/launches.hpp"
#include "topics/sync.hpp"
#include "topics/tensor.hpp"

namespace warpgauge {
namespace {

using namespace counter;

constexpr double kLanes = 32;
constexpr double kSectorBytes = 32;

// Of those that were captured.
Number plus(Number first, Number second) {
  return first || second ? Number(first.value_or(0) + second.value_or(0)) : std::nullopt;
}

class Examiner {
 public:
  Examiner(const Profile& profile, const CapturedLaunch& launch, bool same_gpu)
      : gpu_(profile), launch_(launch), same_gpu_(same_gpu) {
    const Number ns = get(kDuration).otherwise(get(kCycles) / get(kSmClock) * 1e9);
    if (ns >= 1) found_.us = *ns / 1000;
  }

  Symptoms examine() {
    found_.launch_us = gpu_(launches::kInStream);
    found_.ipc = launch_.find({kIpc, "sm__inst_executed.avg.per_cycle_elapsed"});
    found_.l1_hit_rate = percent(kL1Hits);
    found_.l2_hit_rate = percent(kL2Hits);
    examine_waste();
    examine_dram();
    examine_caches();
    examine_compute();
    examine_occupancy();
    examine_stalls();
    examine_atomics();
    return found_;
  }

 private:
  [[nodiscard]] Number get(std::string_view name) const { return launch_.find({name}); }
  [[nodiscard]] Number percent(std::string_view name) const { return get(name) / 100; }
  [[nodiscard]] Number measured(const FigureInfo& figure) const {
    return same_gpu_ ? gpu_.find(figure) : std::nullopt;
  }

  // The share of the launch that `count` things take at a measured rate, in that many a ns.
  [[nodiscard]] Number needs(Number count, const FigureInfo& rate, double per_ns = 1) const {
    return count / (measured(rate) * found_.us * 1000 * per_ns);
  }

  // Each way to count a unit's load gives a least time, so the highest holds.
  void raise(const char* unit, Number share) {
    if (share) found_.load[unit] = std::max(found_.load[unit], *share);
  }

  void raise_floating(Number share) {
    raise("compute", share);
    found_.floating_point = larger(found_.floating_point, share);
  }

  void examine_waste() {
    found_.sector_use = get(kIdealSectors) / get(kSectors);
    found_.sectors_per_request =
        get("l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld.ratio")
            .otherwise(get("l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum") /
                       get("l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"));
    found_.conflict_degree = get(kWavefronts) / get(kIdealWavefronts);
    const Number conflicts = plus(get(kLoadConflicts), get(kStoreConflicts));
    if (!get(kWavefronts) && conflicts < shared_wavefronts())
      found_.conflict_degree = shared_wavefronts() / (shared_wavefronts() - conflicts);

    // A block of fewer threads than a warp is no divergence.
    const double threads = get(kBlockSize).value_or(kLanes);
    const Number lanes = launch_.find({kEnabledLanes, kActiveLanes});
    if (lanes > 0)
      found_.lane_use =
          std::min(1.0, *lanes * std::ceil(threads / kLanes) / std::max(threads, 1.0));
  }

  [[nodiscard]] Number shared_wavefronts() const {
    return plus(get("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum"),
                get("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum"));
  }

  // An integrated GPU has no DRAM counters: what L2 fetches from the host's memory stands in. On
  // any other, that crosses the host link.
  [[nodiscard]] Number host_memory_bytes() const {
    return same_gpu_ && gpu_.device().is_integrated()
               ? get("lts__d_sectors_fill_sysmem.sum") * kSectorBytes
               : Number();
  }

  void examine_dram() {
    const Number read = launch_.find({"dram__bytes_read.sum", "dram__bytes_op_read.sum"});
    const Number written = launch_.find({"dram__bytes_write.sum", "dram__bytes_op_write.sum"});
    const Number ns = found_.us * 1000;
    const Number of_pins =
        launch_.find({kDram, "dram__throughput.avg.pct_of_peak_sustained_elapsed"}) / 100;
    const Number bytes = plus(read, written)
                             .otherwise(get("dram__bytes.sum"))
                             .otherwise(get(kDramRate) / 1e9 * ns)
                             .otherwise(of_pins * measured(memory::kPinRate) * ns)
                             .otherwise(host_memory_bytes());
    found_.dram_gb_s = bytes / ns;
    found_.useful_dram = get(kIdealSectors) * kSectorBytes / bytes;
    raise("dram", of_pins);
    raise("dram", needs(bytes, memory::kDramRead));
    if (!read || !written) return;
    if (measured(memory::kDramCopy) && measured(memory::kDramRead) && measured(memory::kDramWrite))
      raise("dram", dram_us(gpu_, *read, *written) / found_.us);
  }

  void examine_caches() {
    raise("l2", percent(kL2));
    raise("l2",
          needs(get("lts__t_sectors_srcunit_tex_op_read.sum") * kSectorBytes, memory::kL2Read));
    raise("l2",
          needs(get("lts__t_sectors_srcunit_tex_op_write.sum") * kSectorBytes, memory::kL2Write));
    raise("l1", percent("l1tex__throughput.avg.pct_of_peak_sustained_elapsed"));
    raise("l1", percent(kL1WhileActive) * get(kSmCycles) / get(kCycles));
    raise("l1", needs(shared_wavefronts() * 4 * kLanes, memory::kAllSharedRead));
    if (!found_.load.contains("l1") || !found_.load.contains("l2"))
      raise("memory", percent(kMemory));
    raise("dispatch", get(kGridSize) * measured(launches::kBlockCost) / (found_.us * 1000));
  }

  void examine_compute() {
    // The SM's overall figure also counts the issue of loads and barriers. Where that sets it, it
    // equals the memory pipes' figure, or that of all memory.
    const Number overall = percent(kSmThroughput);
    const Number by_memory = percent(kSmMemory).otherwise(percent(kMemory));
    const bool special =
        percent("sm__inst_executed_pipe_xu.avg.pct_of_peak_sustained_elapsed") >= overall;
    found_.covers_compute = overall.has_value();
    found_.knows_arithmetic = get(kSmMemory).has_value();
    if (overall && (special || !by_memory || std::abs(*overall - *by_memory) > 0.002))
      raise("compute", overall);
    raise("compute", percent("sm__issue_active.avg.pct_of_peak_sustained_elapsed"));
    // Older versions count this one only while an SM is active.
    if (get(kSmArithmetic))
      raise("compute", std::min(percent(kSmArithmetic).value_or(0), overall.value_or(1)));
    for (const auto& [type, letter] : {std::pair{&compute::kFp32, 'f'}, {&compute::kFp64, 'd'}}) {
      Number instructions;
      for (const char* operation : {"add", "mul", "fma"}) {
        const std::string name =
            fmt::format("smsp__sass_thread_inst_executed_op_{}{}_pred_on.sum", letter, operation);
        instructions = plus(instructions,
                            get(name).otherwise(get(name + ".per_cycle_elapsed") * get(kCycles)));
      }
      raise_floating(needs(instructions * 2, *type->tflop_s, 1000));
    }
    for (const tensor::Type* type : tensor::kTypes) {
      const std::string name = fmt::format("sm__ops_path_tensor_src_{}", type->type.word);
      // Sparse products count their zeros too, and may pass the dense ceiling.
      const Number share =
          needs(launch_.find({name + ".sum", name + "_dst_fp32.sum"}), type->rate, 1000);
      if (share <= 1) raise_floating(share);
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
    for (const auto& [name, cycles] : launch_.counters) {
      if (!name.starts_with(kStallPrefix) || !name.ends_with(kStallSuffix)) continue;
      const std::string_view rest = std::string_view(name).substr(kStallPrefix.size());
      found_.stalls[std::string(rest.substr(0, rest.size() - kStallSuffix.size()))] = cycles;
      sum += cycles;
    }
    // A few reasons with no total say nothing of their shares.
    constexpr std::size_t kMostReasons = 10;
    found_.knows_stalls = get(kWarpCycles) || found_.stalls.size() >= kMostReasons;
    const double total = std::max(sum, get(kWarpCycles).value_or(0));
    for (auto& [reason, cycles] : found_.stalls) cycles /= total;
    std::erase_if(found_.stalls, [&](const auto& stall) {
      return !found_.knows_stalls || stall.first == "selected" || !(stall.second >= 0.05);
    });
  }

  void examine_atomics() {
    const Number in_l2 = plus(get("lts__t_sectors_srcunit_tex_op_red.sum"),
                              get("lts__t_sectors_srcunit_tex_op_atom.sum"));
    const Number in_shared = get("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum");
    found_.counts_atomics = in_l2.has_value();
    const bool idle = std::max(found_.share("compute"), found_.memory_share()) < 0.3;
    double share = 0;
    if (found_.counts_atomics) {
      // Atomics could fill the time if they met in one word, and nothing else does fill it.
      const Number at_one_word = in_l2 / (gpu_.find(sync::kContendedGlobalRate) * found_.us * 1000);
      if (idle) share = std::min(1.0, at_one_word.value_or(0));
      const Number busiest =
          percent("lts__d_atomic_input_cycles_active.max.pct_of_peak_sustained_elapsed");
      if (busiest > 2 * found_.share("l2")) share = std::max(share, *busiest);
      if (in_shared / get("smsp__inst_executed_op_shared_atom.sum") > 4) {
        share = std::max(share, found_.share("l1") *
                                    (in_shared / plus(in_shared, shared_wavefronts())).value_or(0));
      }
    } else if (found_.conflict_degree > 4 && !launch_.find({kLoadConflicts, kStoreConflicts}) &&
               found_.knows_stalls) {
      share = found_.share("l1");  // extra passes that are of neither loads nor stores
    } else if (idle && found_.occupancy > 0.4 &&
               (get(kL2Cycles) / get(kCycles)).value_or(1) < 0.25 &&
               found_.share("compute") < 0.05 && get(kSmCycles) / get(kCycles) > 0.5) {
      share = 1;  // full SMs wait, while all but a few slices of L2 stand idle
    }
    found_.contended_atomics = share;
  }

  Constants gpu_;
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

Symptoms symptoms_of(const Profile& profile, const CapturedLaunch& launch, bool same_gpu) {
  return Examiner(profile, launch, same_gpu).examine();
}

std::string gpu_difference(const Device& gpu, const CapturedLaunch& launch) {
  for (const auto& [captured, own, words] :
       {std::tuple{launch.device_name, gpu.name, "is"},
        {launch.compute_capability, gpu.compute_capability, "has compute capability"}}) {
    if (!captured.empty() && captured != own)
      return fmt::format("{} {:.80}, not {}", words, captured, own);
  }
  // The details page has no name, and an H100 differs from an H200 only in its memory.
  for (const auto& [captured, own, words, slack] :
       {std::tuple{launch.find({kSms}), gpu.sm_count, "SMs", 0.0},
        {launch.find({kMemoryClock}) / 1e6, gpu.max_memory_mhz, "MHz of memory clock", 0.1}}) {
    const bool too_short_to_tell =
        slack > 0 && (!launch.device_name.empty() || launch.find({kDuration}).value_or(0) < 20'000);
    if (captured && own && !too_short_to_tell && std::abs(*captured - *own) > slack * *own)
      return fmt::format("has {:.0f} {}, not {:.0f}", *captured, words, *own);
  }
  return "";
}

}  // namespace warpgauge
