// What a launch costs, in a stream and in a graph.
#pragma once

#include "topics/topic.hpp"

// clang-format off
namespace warpgauge::launches {

inline Topic topic;
inline constexpr Choice kCost{"cost", "enqueue", "stream", "device_gap", "round_trip"};
inline constexpr Choice kStep{"step", "stream", "replay", "capture", "instantiate", "first_replay", "update"};
inline constexpr Param kParamBytes{"param_bytes"}, kNodes{"nodes"};
inline constexpr Param<bool> kProgrammatic{"programmatic"}, kAlone{"alone"};
inline constexpr Param<std::string> kModuleLoading{"module_loading"};

inline constexpr Probe kCold{"launch.cold", "launch/2", "us", Reach::host, Effort::normal, {}, "the first launch of a kernel"};
inline constexpr Probe kStream{"launch.stream", "launch/2", "us", Reach::host, Effort::quick, {kCost, kParamBytes}, "enqueue, back-to-back and round-trip cost, by parameter size"};
inline constexpr Probe kGraph{"launch.graph", "launch/2", "us", Reach::host, Effort::normal, {kStep, kNodes}, "building, updating and replaying graphs, against a stream"};
inline constexpr Probe kDependent{"launch.dependent", "launch/2", "us", Reach::host, Effort::normal, {kProgrammatic}, "a chain of kernels, with and without programmatic dependent launch"};
inline constexpr Probe kEmptyBlocks{"launch.blocks", "launch/1", "us", Reach::host, Effort::normal, {kAlone, kBlocksPerSm}, "grids of empty blocks, many to an SM and one to an SM"};

inline const auto& kEnqueue = topic.add("launch.enqueue_us", kTime, direct(kStream, {kCost("enqueue"), kParamBytes(4)}), "the host's time to enqueue an empty kernel");
inline const auto& kInStream = topic.add("launch.stream_us", kTime, direct(kStream, {kCost("stream"), kParamBytes(4)}), "each of many empty kernels launched back to back, to completion");
inline const auto& kDeviceGap = topic.add("launch.device_gap_us", kTime, direct(kStream, {kCost("device_gap"), kParamBytes(4)}), "each of many empty kernels that are already queued");
inline const auto& kRoundTrip = topic.add("launch.round_trip_us", kTime, direct(kStream, {kCost("round_trip"), kParamBytes(4)}), "launching one empty kernel and waiting for it");
inline const auto& kEnqueue4Kib = topic.add("launch.enqueue_4kib_us", kTime, direct(kStream, {kCost("enqueue"), kParamBytes(4096)}), "launch.enqueue_us with 4 KiB of parameters");
inline const auto& kInStream4Kib = topic.add("launch.stream_4kib_us", kTime, direct(kStream, {kCost("stream"), kParamBytes(4096)}), "launch.stream_us with 4 KiB of parameters");
inline const auto& kDeviceGap4Kib = topic.add("launch.device_gap_4kib_us", kTime, direct(kStream, {kCost("device_gap"), kParamBytes(4096)}), "launch.device_gap_us with 4 KiB of parameters");
inline const auto& kRoundTrip4Kib = topic.add("launch.round_trip_4kib_us", kTime, direct(kStream, {kCost("round_trip"), kParamBytes(4096)}), "launch.round_trip_us with 4 KiB of parameters");
inline const auto& kDependentLaunch = topic.add("launch.dependent_us", kTime, direct(kDependent, {kProgrammatic(false)}), "each of a queued chain of small kernels that need the one before");
inline const auto& kProgrammaticLaunch = topic.add("launch.programmatic_us", kTime, direct(kDependent, {kProgrammatic(true)}), "the same with programmatic dependent launch");
inline const auto& kBlockCost = topic.add("launch.block_ns", kFittedNs, kEmptyBlocks, "what each further empty block of 128 threads adds to a grid");
inline const auto& kBlockTurnaround = topic.add("launch.block_turnaround_ns", kFittedNs, kEmptyBlocks, "from one empty block's start to the next's, where an SM holds only one");
inline const auto& kColdLaunch = topic.add("launch.cold_us", kTime, direct(kCold), "the round trip of a kernel's first launch, its module already loaded");
inline const auto& kGraphFixed = topic.add("launch.graph_fixed_us", kFittedTime, kGraph, "replaying a chain of empty kernels and waiting: the fixed part");
inline const auto& kGraphNode = topic.add("launch.graph_node_us", kFittedTime, kGraph, "what each node adds to a replay");
inline const auto& kCaptureNode = topic.add("launch.graph_capture_node_us", kFittedTime, kGraph, "what each node adds to a stream capture");
inline const auto& kInstantiateFixed = topic.add("launch.graph_instantiate_fixed_us", kFittedTime, kGraph, "instantiating a graph: the fixed part");
inline const auto& kInstantiateNode = topic.add("launch.graph_instantiate_node_us", kFittedTime, kGraph, "what each node adds to an instantiation");
inline const auto& kUpdateNode = topic.add("launch.graph_update_node_us", kFittedTime, kGraph, "what each changed node adds to cudaGraphExecUpdate");
inline const auto& kBreakEven = topic.add("launch.graph_break_even_replays", {"count", Origin::derived, Better::lower}, kGraph, "replays after which a graph of 100 kernels has repaid its capture, instantiation and upload");

inline CurveTable graph_times(Option step) { return {{kGraph, {"launch", "graph", step.word}, "points"}, kNodes, Param<>{"us"}}; }

}  // namespace warpgauge::launches
