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
Plan host_pinned(Gpu& gpu);
Plan host_registered(Gpu& gpu);
Plan host_pageable(Gpu& gpu);
Plan host_numa(Gpu& gpu);
Plan host_link(Gpu& gpu);
Plan host_overlap(Gpu& gpu);
Plan host_mapped(Gpu& gpu);
Plan peer_copy(Gpu& gpu, int peer);
Plan peer_latency(Gpu& gpu, int peer);
Plan launch_cold(Gpu& gpu);
Plan launch_stream(Gpu& gpu);
Plan launch_graph(Gpu& gpu);

}  // namespace probes
}  // namespace warpgauge
