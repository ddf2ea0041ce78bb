// Barriers, fences and atomics.
#include <fmt/format.h>

#include "fit/topics.hpp"

namespace warpgauge {

void fit_synchronisation(const Evidence& evidence, Findings& findings) {
  const char* const barrier = "sync.barrier";
  findings.take("sync.warp_cycles", barrier, {{"scope", "warp"}});
  findings.take("sync.block_cycles", barrier, {{"scope", "block"}, {"threads", 256}});
  findings.take("sync.block_1024_cycles", barrier, {{"scope", "block"}, {"threads", 1024}});
  findings.take("sync.cluster_cycles", barrier, {{"scope", "cluster"}, {"blocks", 2}});
  findings.take("sync.cluster_relaxed_cycles", barrier,
                {{"scope", "cluster_relaxed"}, {"blocks", 2}});
  findings.take("sync.grid_cycles", barrier,
                {{"scope", "grid"}, {"blocks", evidence.limit("sm_count").value_or(0)}});
  findings.add_cases("sync", "barriers", barrier, "cycles");
  for (const char* scope : {"block", "device", "system"}) {
    findings.take(fmt::format("sync.{}_fence_cycles", scope), "sync.fence", {{"scope", scope}});
  }

  findings.take("atomic.shared_latency_cycles", "atomic.latency", {{"space", "shared"}});
  findings.take("atomic.shared_op_per_cycle", "atomic.shared", {{"threads_per_word", 1}});
  findings.take("atomic.shared_contended_op_per_cycle", "atomic.shared",
                {{"threads_per_word", 1024}});
  findings.take("atomic.global_contended_gop_s", "atomic.global", {{"words", 1}});
  for (const Series* series : evidence.select("atomic.global")) {
    if (param(*series, "words") == param(*series, "threads"))
      findings.set("atomic.global_gop_s", estimate_of(*series));
  }
  findings.add_cases("atomic", "shared", "atomic.shared", "op_per_cycle");
  findings.add_cases("atomic", "global", "atomic.global", "gop_s");
}

}  // namespace warpgauge
