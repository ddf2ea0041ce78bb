// Copies between the GPU and each kind of host memory. Page-locked copies are queued behind a gate;
// pageable ones block the host, so they are timed on its clock, with their pages already touched.
#include "harness/numa.hpp"
#include "harness/registry.hpp"
#include "harness/require.hpp"
#include "link/transfer.hpp"

namespace warpgauge {
namespace {

double sizes_per_doubling(const Gpu& gpu) { return gpu.by_effort(0.25, 0.5, 1.0); }

}  // namespace

Plan probes::host_pinned(Gpu& gpu) {
  Plan plan{engine_and_kernel_copies(gpu, link_to_host(gpu, HostMemory::pinned),
                                     sizes_per_doubling(gpu))};
  for (Case& next : plan.cases) {
    if (!includes(next.params, {{"by", "kernel"}})) continue;
    next.prepare = [&gpu, prepare = next.prepare](const Scout& scout) {
      require_mapped_memory(gpu.description);
      return prepare(scout);
    };
  }
  return plan;
}

Plan probes::host_registered(Gpu& gpu) {
  return {copy_sweep(gpu, link_to_host(gpu, HostMemory::registered), Mover::engine,
                     sizes_per_doubling(gpu))};
}

Plan probes::host_pageable(Gpu& gpu) {
  return {copy_sweep(gpu, link_to_host(gpu, HostMemory::pageable), Mover::staged,
                     sizes_per_doubling(gpu))};
}

Plan probes::host_numa(Gpu& gpu) {
  const auto nodes = host_memory_nodes();
  if (nodes.empty()) throw Unmeasurable(Gap::Cause::not_applicable, "the host shows no NUMA nodes");
  Plan plan;
  for (const int node : nodes) {
    for (const Flow flow : {Flow::inbound, Flow::outbound}) {
      plan.cases.push_back(copy_case(gpu, link_to_host(gpu, HostMemory::registered, node), flow,
                                     Mover::engine, gpu.link_buffer_bytes()));
      plan.cases.back().params["node"] = node;
    }
  }
  return plan;
}

}  // namespace warpgauge
