#include <fmt/format.h>

#include "profile/catalogue_rows.hpp"
#include "profile/compute_types.hpp"

namespace warpgauge {
namespace {

using Rows = std::vector<MetricInfo>;

// clang-format off
void add_instructions(Rows& rows) {
  for (const InstructionType& type : kFloatTypes) {
    rows.push_back({fmt::format("{}.latency_cycles", type.name), kSmLatency, "instruction.latency", fmt::format("a dependent {}", type.description)});
    rows.push_back({fmt::format("{}.flop_per_cycle", type.name), {"FLOP/cycle", "measured", "higher"}, "instruction.throughput", fmt::format("independent {}s on the median SM, at two FLOP a result", type.description)});
    rows.push_back({fmt::format("{}.tflop_s", type.name), {"TFLOP/s", "derived", "higher"}, "instruction.throughput", "that on every SM, at the same sample's clock"});
  }
  for (const InstructionType& type : kOtherInstructions) {
    rows.push_back({fmt::format("instruction.{}.latency_cycles", type.name), kSmLatency, "instruction.latency", fmt::format("a dependent {}", type.description)});
    rows.push_back({fmt::format("instruction.{}.op_per_cycle", type.name), kSmOperations, "instruction.throughput", "independent ones on the median SM"});
  }
}

void add_tensor(Rows& rows, const TensorType& type) {
  const Quantity rate{type.rate_unit(), "derived", "higher"};
  const Quantity per_cycle{type.cycle_unit(), "measured", "higher"};
  const auto add = [&](const std::string& key, const Quantity& quantity, std::string_view probe, const char* definition) {
    rows.push_back({key, quantity, probe, definition});
  };
  add(type.rate_key(), rate, "tensor.burst", "a millisecond of the fastest dense instruction, on random data");
  add(type.cycle_key(), per_cycle, "tensor.burst", "the same on the median SM");
  add(type.rate_key("zeros_"), rate, "tensor.burst", "the same on zeros, which draw less power");
  add(type.rate_key("sustained_"), rate, "tensor.sustained", "the last half second of three, on random data");
  add(type.key("sustained_clock_mhz"), {"MHz", "measured", "higher"}, "tensor.sustained", "the SM clock in that time");
  add(type.key("sustained_power_w"), {"W", "queried", "same"}, "tensor.sustained", "the board's power just before it");
  add(type.rate_key("mma_"), rate, "tensor.burst", "a burst of dense mma.sync");
  add(type.cycle_key("mma_"), per_cycle, "tensor.burst", "the same on the median SM");
  add(type.key("mma_latency_cycles"), kSmLatency, "tensor.latency", "a dense mma.sync that needs the one before");
  if (!type.has_sparse_and_wgmma) return;
  add(type.key("wgmma_latency_cycles"), kSmLatency, "tensor.latency", "one dense wgmma of 64 by 128, and the wait for it");
  add(type.rate_key("sparse_"), rate, "tensor.burst", "a burst with A half zeros in a fixed pattern, counting the zeros");
  add(type.cycle_key("sparse_"), per_cycle, "tensor.burst", "the same on the median SM");
}

void add_roofline(Rows& rows) {
  const Quantity whole_gpu{"GB/s", "derived", "higher"};
  rows.push_back({"shared.read_gb_s", whole_gpu, "bandwidth.shared", "shared.read_bytes_per_cycle on every SM, at its clock"});
  rows.push_back({"l1.read_gb_s", whole_gpu, "bandwidth.l1", "l1.read_bytes_per_cycle on every SM, at its clock"});
  for (const Ceiling& ceiling : compute_ceilings()) {
    for (const std::string_view level : kRooflineLevels) {
      rows.push_back({ceiling.ridge_key(level), {ceiling.integer ? "op/B" : "FLOP/B", "derived", "same"}, ceiling.probe,
                      fmt::format("the ridge: {} over {}.read_gb_s", ceiling.key, level)});
    }
  }
}

}  // namespace

std::vector<MetricInfo> compute_rows() {
  Rows rows{
    {"sm.warp_size", kFittedCount, "divergence.paths", "the fewest neighbouring threads that can take a path of their own for free"},
    {"sm.schedulers", kFittedCount, "instruction.surface", "warp schedulers in an SM"},
    {"sm.fp32_lanes", kFittedCount, "instruction.surface", "FP32 lanes in an SM"},
  };
  add_instructions(rows);
  for (const TensorType& type : kTensorTypes) add_tensor(rows, type);
  add_roofline(rows);
  rows.insert(rows.end(), {
    {"divergence.path_cost", {"ratio", "fitted", "lower"}, "divergence.paths", "what each further path adds to a warp's time, in units of one path"},
    {"divergence.full_slowdown", kSlowdown, "divergence.paths", "a warp's time on 32 paths over that on one"},
    {"divergence.one_lane_cost", kSlowdown, "divergence.paths", "a warp's time with one active lane over that with all"},
    {"divergence.predicated_cycles", kSmLatency, "divergence.branch", "an if-else of 16 dependent FMAs a side, predicated, with the lanes split"},
    {"divergence.branch_cycles", kSmLatency, "divergence.branch", "the same as a branch"},
    {"divergence.uniform_branch_cycles", kSmLatency, "divergence.branch", "that branch with all lanes on one side"},
  });
  return rows;
}
// clang-format on

}  // namespace warpgauge
