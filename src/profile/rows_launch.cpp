#include "profile/catalogue_rows.hpp"

namespace warpgauge {

// clang-format off
std::vector<MetricInfo> launch_rows() {
  return {
    {"launch.enqueue_us", kHostTime, "launch.stream", "the host's time to enqueue an empty kernel"},
    {"launch.stream_us", kHostTime, "launch.stream", "each of many empty kernels launched back to back, to completion"},
    {"launch.device_gap_us", kHostTime, "launch.stream", "each of many empty kernels that are already queued"},
    {"launch.round_trip_us", kHostTime, "launch.stream", "launching one empty kernel and waiting for it"},
    {"launch.enqueue_4kib_us", kHostTime, "launch.stream", "launch.enqueue_us with 4 KiB of parameters"},
    {"launch.stream_4kib_us", kHostTime, "launch.stream", "launch.stream_us with 4 KiB of parameters"},
    {"launch.device_gap_4kib_us", kHostTime, "launch.stream", "launch.device_gap_us with 4 KiB of parameters"},
    {"launch.round_trip_4kib_us", kHostTime, "launch.stream", "launch.round_trip_us with 4 KiB of parameters"},
    {"launch.dependent_us", kHostTime, "launch.dependent", "each of a queued chain of small kernels that need the one before"},
    {"launch.programmatic_us", kHostTime, "launch.dependent", "the same with programmatic dependent launch"},
    {"launch.block_ns", {"ns", "fitted", "lower"}, "launch.blocks", "what each further empty block of 128 threads adds to a grid"},
    {"launch.block_turnaround_ns", {"ns", "fitted", "lower"}, "launch.blocks", "from one empty block's start to the next's, where an SM holds only one"},
    {"launch.cold_us", kHostTime, "launch.cold", "the round trip of a kernel's first launch, its module already loaded"},
    {"launch.graph_fixed_us", kFittedHostTime, "launch.graph", "replaying a chain of empty kernels and waiting: the fixed part"},
    {"launch.graph_node_us", kFittedHostTime, "launch.graph", "what each node adds to a replay"},
    {"launch.graph_capture_node_us", kFittedHostTime, "launch.graph", "what each node adds to a stream capture"},
    {"launch.graph_instantiate_fixed_us", kFittedHostTime, "launch.graph", "instantiating a graph: the fixed part"},
    {"launch.graph_instantiate_node_us", kFittedHostTime, "launch.graph", "what each node adds to an instantiation"},
    {"launch.graph_update_node_us", kFittedHostTime, "launch.graph", "what each changed node adds to cudaGraphExecUpdate"},
    {"launch.graph_break_even_replays", {"count", "derived", "lower"}, "launch.graph", "replays after which a graph of 100 kernels has repaid its capture, instantiation and upload"},
  };
}
// clang-format on

}  // namespace warpgauge
