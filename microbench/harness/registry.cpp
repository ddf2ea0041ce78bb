#include "harness/registry.hpp"

#include <map>

#include "samples/probes.hpp"

namespace warpgauge {
namespace {

const auto& local_probes() {
  static const std::map<std::string, Plan (*)(Gpu&)> table{
      {"latency.register", probes::latency_register},
      {"latency.shared", probes::latency_shared},
      {"latency.global", probes::latency_global},
      {"latency.sector", probes::latency_sector},
      {"latency.line", probes::latency_line},
      {"bandwidth.shared", probes::bandwidth_shared},
      {"bandwidth.l1", probes::bandwidth_l1},
      {"bandwidth.l2", probes::bandwidth_l2},
      {"bandwidth.dram", probes::bandwidth_dram},
      {"banks.latency", probes::banks_latency},
      {"banks.throughput", probes::banks_throughput},
      {"coalescing.l1", probes::coalescing_l1},
      {"coalescing.l2", probes::coalescing_l2},
      {"coalescing.dram", probes::coalescing_dram},
      {"coalescing.stores", probes::coalescing_stores},
      {"host.pinned", probes::host_pinned},
      {"host.opposed", probes::host_opposed},
      {"host.registered", probes::host_registered},
      {"host.pageable", probes::host_pageable},
      {"host.numa", probes::host_numa},
      {"host.link", probes::host_link},
      {"host.overlap", probes::host_overlap},
      {"host.mapped", probes::host_mapped},
      {"launch.cold", probes::launch_cold},
      {"launch.stream", probes::launch_stream},
      {"launch.graph", probes::launch_graph},
      {"instruction.latency", probes::instruction_latency},
      {"instruction.throughput", probes::instruction_throughput},
      {"instruction.surface", probes::instruction_surface},
      {"divergence.paths", probes::divergence_paths},
      {"divergence.branch", probes::divergence_branch},
      {"occupancy.bandwidth", probes::occupancy_bandwidth},
      {"occupancy.latency", probes::occupancy_latency},
      {"occupancy.resident", probes::occupancy_resident},
      {"occupancy.spill", probes::occupancy_spill},
      {"occupancy.tail", probes::occupancy_tail},
      {"sync.barrier", probes::sync_barrier},
      {"sync.fence", probes::sync_fence},
      {"atomic.latency", probes::atomic_latency},
      {"atomic.shared", probes::atomic_shared},
      {"atomic.global", probes::atomic_global},
      {"path.latency", probes::path_latency},
      {"path.bandwidth", probes::path_bandwidth},
      {"async.latency", probes::async_latency},
      {"async.bandwidth", probes::async_bandwidth},
      {"cluster.latency", probes::cluster_latency},
      {"cluster.bandwidth", probes::cluster_bandwidth},
      {"latency.carveout", probes::latency_carveout},
      {"latency.translation", probes::latency_translation},
      {"layout.latency", probes::layout_latency},
      {"layout.homes", probes::layout_homes},
      {"layout.dram", probes::layout_dram},
      {"layout.compute", probes::layout_compute},
      {"layout.bandwidth", probes::layout_bandwidth},
      {"launch.dependent", probes::launch_dependent},
      {"launch.blocks", probes::launch_blocks},
      {"tensor.latency", probes::tensor_latency},
      {"tensor.burst", probes::tensor_burst},
      {"tensor.sustained", probes::tensor_sustained},
  };
  return table;
}

const auto& peer_probes() {
  static const std::map<std::string, Plan (*)(Gpu&, int)> table{
      {"peer.copy", probes::peer_copy},
      {"peer.latency", probes::peer_latency},
  };
  return table;
}

}  // namespace

Plan plan_task(Gpu& gpu, const Task& task) {
  if (task.probe == kVerifyTask.name) return probes::verify(gpu);
  if (task.probe == kAllLinksProbe) return probes::host_together(gpu, task.others);
  return task.peer ? peer_probes().at(task.probe)(gpu, *task.peer)
                   : local_probes().at(task.probe)(gpu);
}

bool is_implemented(const std::string& probe) {
  return probe == kAllLinksProbe || local_probes().contains(probe) || peer_probes().contains(probe);
}

}  // namespace warpgauge
