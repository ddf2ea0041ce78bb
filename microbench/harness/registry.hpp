// Each probe's entry point. samples/probes.hpp names and describes them.
#pragma once

#include "harness/case.hpp"
#include "harness/gpu.hpp"

namespace warpgauge {

// The plan refers to `gpu`. Throws Unmeasurable where the probe does not apply.
Plan plan_task(Gpu& gpu, const Task& task);

bool is_implemented(const std::string& probe);

namespace probes {

Plan latency_register(Gpu& gpu);
Plan latency_shared(Gpu& gpu);
Plan latency_global(Gpu& gpu);
Plan latency_sector(Gpu& gpu);
Plan latency_line(Gpu& gpu);
Plan bandwidth_shared(Gpu& gpu);
Plan bandwidth_l1(Gpu& gpu);
Plan bandwidth_l2(Gpu& gpu);
Plan bandwidth_dram(Gpu& gpu);
Plan banks_latency(Gpu& gpu);
Plan banks_throughput(Gpu& gpu);
Plan coalescing_l1(Gpu& gpu);
Plan coalescing_l2(Gpu& gpu);
Plan coalescing_dram(Gpu& gpu);
Plan coalescing_stores(Gpu& gpu);
Plan host_pinned(Gpu& gpu);
Plan host_opposed(Gpu& gpu);
Plan host_registered(Gpu& gpu);
Plan host_pageable(Gpu& gpu);
Plan host_numa(Gpu& gpu);
Plan host_link(Gpu& gpu);
Plan host_overlap(Gpu& gpu);
Plan host_mapped(Gpu& gpu);
Plan host_together(Gpu& gpu, const std::vector<int>& others);
Plan peer_copy(Gpu& gpu, int peer);
Plan peer_latency(Gpu& gpu, int peer);
Plan launch_cold(Gpu& gpu);
Plan launch_stream(Gpu& gpu);
Plan launch_graph(Gpu& gpu);
Plan instruction_latency(Gpu& gpu);
Plan instruction_throughput(Gpu& gpu);
Plan instruction_surface(Gpu& gpu);
Plan divergence_paths(Gpu& gpu);
Plan divergence_branch(Gpu& gpu);
Plan occupancy_bandwidth(Gpu& gpu);
Plan occupancy_latency(Gpu& gpu);
Plan occupancy_resident(Gpu& gpu);
Plan occupancy_spill(Gpu& gpu);
Plan occupancy_tail(Gpu& gpu);
Plan sync_barrier(Gpu& gpu);
Plan sync_fence(Gpu& gpu);
Plan atomic_latency(Gpu& gpu);
Plan atomic_shared(Gpu& gpu);
Plan atomic_global(Gpu& gpu);
Plan path_latency(Gpu& gpu);
Plan path_bandwidth(Gpu& gpu);
Plan async_latency(Gpu& gpu);
Plan async_bandwidth(Gpu& gpu);
Plan cluster_latency(Gpu& gpu);
Plan cluster_bandwidth(Gpu& gpu);
Plan latency_carveout(Gpu& gpu);
Plan latency_translation(Gpu& gpu);
Plan layout_latency(Gpu& gpu);
Plan layout_homes(Gpu& gpu);
Plan layout_dram(Gpu& gpu);
Plan layout_compute(Gpu& gpu);
Plan layout_bandwidth(Gpu& gpu);
Plan launch_dependent(Gpu& gpu);
Plan launch_blocks(Gpu& gpu);
Plan tensor_latency(Gpu& gpu);
Plan tensor_burst(Gpu& gpu);
Plan tensor_sustained(Gpu& gpu);

Plan verify(Gpu& gpu);

}  // namespace probes
}  // namespace warpgauge
