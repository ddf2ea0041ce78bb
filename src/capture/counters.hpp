// The counters of Nsight Compute that are read, under each name and label that they have had.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/number.hpp"

namespace warpgauge {

struct Counter {
  std::size_t index;
};

inline constexpr std::size_t kMostCounters = 128;

// One launch of one kernel. Times are in ns, rates are per second, and sizes are bytes.
struct CapturedLaunch {
  std::string kernel{};
  std::string device_name{};
  std::string compute_capability{};
  std::array<Number, kMostCounters> counters{};
  bool has_only_times = true;  // and its shape, as the longest captures do

  [[nodiscard]] Number operator[](Counter counter) const { return counters.at(counter.index); }
};

// What a column or a row of a capture holds.
struct Spelling {
  Counter counter;
  std::size_t rank = 0;  // where a capture has several spellings, the lowest stands
  double scale = 1;
  bool is_whole = false;
};

// Nothing for a metric that is not read.
std::optional<Spelling> spelling_of(std::string_view label, std::string_view unit);

// The details page gives stalls, wasted accesses and the busiest pipe only in its rules' sentences.
std::vector<std::pair<Counter, double>> readings_in_rule(std::string_view sentences);

// An ncu command with the few metrics that suffice. `flags` end in a blank.
std::string capture_command(std::string_view flags = "");

namespace counter {

// The first spelling is the metric's name. '~' stands for its usual ending, a share of the peak
// over the elapsed time. A '+' before it puts it in capture_command, whose sections lack it.
Counter add(std::initializer_list<std::string_view> spellings);

struct Named {
  std::string name;
  Counter counter;
};
std::vector<Named> add_each(std::string_view names, std::initializer_list<std::string_view> forms);

// clang-format off
inline const Counter kDuration = add({"gpu__time_duration.sum", "gpu__time_duration.avg", "gpu__time_duration", "Duration"});
inline const Counter kCycles = add({"gpc__cycles_elapsed.max", "sm__cycles_elapsed.max", "sm__cycles_elapsed.avg", "Elapsed Cycles", "Cycles"});
inline const Counter kSmClock = add({"gpc__cycles_elapsed.avg.per_second", "sm__cycles_elapsed.avg.per_second", "SM Frequency"});
inline const Counter kMemoryClock = add({"dram__cycles_elapsed.avg.per_second", "DRAM Frequency", "Memory Frequency"});
inline const Counter kMemoryKhz = add({"device__attribute_memory_clock_rate"});
inline const Counter kBusBits = add({"device__attribute_global_memory_bus_width", "device__attribute_fb_bus_width"});
inline const Counter kSms = add({"launch__sm_count", "device__attribute_multiprocessor_count", "# SMs"});
inline const Counter kGridSize = add({"launch__grid_size", "Grid Size"});
inline const Counter kBlockSize = add({"launch__block_size", "Block Size"});
// Up to here the counters say nothing of what a launch did, which has_only_times relies on.

// Only the full set of a version that has a rule for bank conflicts samples over time.
inline const Counter kSamplingBuffer = add({"Maximum Buffer Size"});

inline const Counter kSmThroughput = add({"sm__throughput~", "Compute (SM) Throughput", "Compute (SM) [%]", "Compute Throughput", "SM [%]", "SOL SM"});
inline const Counter kSmArithmetic = add({"sm__instruction_throughput~", "SM Busy"});
inline const Counter kSmMemory = add({"+sm__memory_throughput~", "Mem Pipes Busy"});
inline const Counter kIssue = add({"sm__issue_active~"});
inline const Counter kSmCycles = add({"sm__cycles_active.avg", "SM Active Cycles"});
inline const Counter kIpc = add({"+sm__inst_executed.avg.per_cycle_active", "sm__inst_executed.avg.per_cycle_elapsed", "Executed Ipc Active"});
inline const Counter kTensorPipe = add({"sm__pipe_tensor_cycles_active~", "sm__pipe_tensor_op_hmma_cycles_active~", "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active", "sm__pipe_tensor_op_hmma_cycles_active.avg.pct_of_peak_sustained_active"});
inline const Counter kFp32Pipe = add({"sm__pipe_fma_cycles_active~", "sm__pipe_fma_cycles_active.avg.pct_of_peak_sustained_active"});
inline const Counter kFp64Pipe = add({"sm__pipe_fp64_cycles_active~", "sm__pipe_fp64_cycles_active.avg.pct_of_peak_sustained_active"});
inline const Counter kFp16Pipe = add({"sm__pipe_fp16_cycles_active~"});
inline const Counter kIntegerPipe = add({"sm__pipe_alu_cycles_active~", "sm__pipe_alu_cycles_active.avg.pct_of_peak_sustained_active"});
inline const Counter kSpecialPipe = add({"sm__inst_executed_pipe_xu~"});
inline const auto kFloatingCounts = add_each("fadd fmul ffma dadd dmul dfma", {"smsp__sass_thread_inst_executed_op_{}_pred_on.sum", "sm__sass_thread_inst_executed_op_{}_pred_on.sum"});
inline const auto kFloatingRates = add_each("fadd fmul ffma dadd dmul dfma", {"smsp__sass_thread_inst_executed_op_{}_pred_on.sum.per_cycle_elapsed"});
inline const auto kTensorOperations = add_each("fp64 tf32 fp16 bf16 fp8 int8", {"sm__ops_path_tensor_src_{}.sum", "sm__ops_path_tensor_src_{}_dst_fp32.sum", "sm__ops_path_tensor_src_{}_sparsity_off.sum"});

inline const Counter kMemory = add({"gpu__compute_memory_throughput~", "Memory Throughput", "Memory [%]", "SOL Memory"});
inline const Counter kDram = add({"gpu__dram_throughput~", "dram__throughput~", "DRAM Throughput", "SOL DRAM", "SOL FB"});
inline const Counter kDramRead = add({"+dram__bytes_read.sum", "dram__bytes_op_read.sum"});
inline const Counter kDramWritten = add({"+dram__bytes_write.sum", "dram__bytes_op_write.sum"});
inline const Counter kDramBytes = add({"dram__bytes.sum"});
inline const Counter kDramRate = add({"dram__bytes.sum.per_second"});
inline const Counter kDramReadRate = add({"dram__bytes_read.sum.per_second"});
inline const Counter kDramWriteRate = add({"dram__bytes_write.sum.per_second"});
inline const Counter kHostFills = add({"+lts__d_sectors_fill_sysmem.sum"});
inline const Counter kL2 = add({"lts__throughput~", "L2 Cache Throughput", "SOL L2 Cache", "SOL L2"});
inline const Counter kL2Reads = add({"lts__t_sectors_srcunit_tex_op_read.sum"});
inline const Counter kL2Writes = add({"lts__t_sectors_srcunit_tex_op_write.sum"});
inline const Counter kL2Cycles = add({"lts__cycles_active.avg", "Average L2 Active Cycles"});
inline const Counter kL2Hits = add({"+lts__t_sector_hit_rate.pct", "L2 Hit Rate"});
inline const Counter kL1 = add({"l1tex__throughput~"});
inline const Counter kL1WhileActive = add({"l1tex__throughput.avg.pct_of_peak_sustained_active", "L1/TEX Cache Throughput", "SOL L1/TEX Cache", "SOL TEX"});
inline const Counter kL1Hits = add({"l1tex__t_sector_hit_rate.pct", "L1/TEX Hit Rate", "L1 Hit Rate"});

inline const Counter kOccupancy = add({"sm__warps_active.avg.pct_of_peak_sustained_active", "Achieved Occupancy"});
inline const Counter kMostOccupancy = add({"sm__maximum_warps_per_active_cycle_pct", "Theoretical Occupancy"});
inline const Counter kByWarps = add({"launch__occupancy_limit_warps", "Block Limit Warps"});
inline const Counter kByBlocks = add({"launch__occupancy_limit_blocks", "Block Limit SM"});
inline const Counter kByRegisters = add({"launch__occupancy_limit_registers", "Block Limit Registers"});
inline const Counter kByShared = add({"launch__occupancy_limit_shared_mem", "Block Limit Shared Mem"});

inline const Counter kActiveLanes = add({"smsp__thread_inst_executed_per_inst_executed.ratio", "Avg. Active Threads Per Warp"});
inline const Counter kEnabledLanes = add({"smsp__thread_inst_executed_pred_on_per_inst_executed.ratio", "Avg. Not Predicated Off Threads Per Warp"});
inline const Counter kWarpCycles = add({"smsp__average_warp_latency_per_inst_issued.ratio", "Warp Cycles Per Issued Instruction"});
inline const auto kStalls = add_each("barrier branch_resolving dispatch_stall drain gmma imc_miss lg_throttle long_scoreboard math_pipe_throttle membar mio_throttle misc no_instruction not_selected selected short_scoreboard sleeping tex_throttle wait", {"smsp__average_warps_issue_stalled_{}_per_issue_active.ratio"});

inline const Counter kSectors = add({"memory_l2_theoretical_sectors_global"});
inline const Counter kIdealSectors = add({"memory_l2_theoretical_sectors_global_ideal"});
inline const Counter kLoadSectors = add({"+l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"});
inline const Counter kLoadRequests = add({"+l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"});
inline const Counter kSectorsPerLoad = add({"l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld.ratio"});
inline const Counter kWavefronts = add({"memory_l1_wavefronts_shared"});
inline const Counter kIdealWavefronts = add({"memory_l1_wavefronts_shared_ideal"});
inline const Counter kLoadWavefronts = add({"+l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum"});
inline const Counter kStoreWavefronts = add({"+l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum"});
inline const Counter kLoadConflicts = add({"+l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum"});
inline const Counter kStoreConflicts = add({"+l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum"});

inline const Counter kL2Reductions = add({"+lts__t_sectors_srcunit_tex_op_red.sum"});
inline const Counter kL2Atomics = add({"+lts__t_sectors_srcunit_tex_op_atom.sum"});
inline const Counter kBusiestAtomicUnit = add({"lts__d_atomic_input_cycles_active.max.pct_of_peak_sustained_elapsed"});
inline const Counter kAtomicWavefronts = add({"+l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum"});
inline const Counter kSharedAtomics = add({"+smsp__inst_executed_op_shared_atom.sum"});
// clang-format on

}  // namespace counter
}  // namespace warpgauge
