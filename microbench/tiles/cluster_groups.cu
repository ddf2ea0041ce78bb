// Which SMs ever hold blocks of one cluster. Many small clusters linger for unequal times, so that
// each way to place one comes up.
#include <algorithm>
#include <map>

#include "base/hash.hpp"
#include "harness/cycles.cuh"
#include "harness/placement.cuh"
#include "harness/plan.hpp"
#include "topics/tiles.hpp"

namespace warpgauge {
namespace {

__global__ void note_cluster_sms(unsigned* sms) {
  sms[blockIdx.x] = this_sm();
  span_since(clocks_at_step(), static_cast<std::int64_t>(mix_bits(blockIdx.x) % 4000));
}

// For each SM its group, from 1. An SM that no cluster reached is alone in its own.
std::vector<Reading> survey_groups(const Gpu& gpu, unsigned size, Fields& shape) {
  const std::size_t whole_sm = gpu.lone_block_shared_bytes();
  allow_shared(note_cluster_sms, whole_sm);
  const unsigned resident = resident_clusters(note_cluster_sms, size, 1, whole_sm);
  if (resident == 0) throw lacking("this GPU has no cluster of that size");
  shape.insert(tiles::kResident(resident));

  const std::vector<unsigned> sms = list_sms(gpu);
  if (sms.size() != gpu.sm_count) throw skipped("fewer SMs ran a block than the driver reports");
  std::map<unsigned, unsigned> group_of;
  for (const unsigned sm : sms) group_of[sm] = sm;
  const unsigned blocks = 128 * gpu.sm_count / size * size;
  launch(note_cluster_sms, {gpu.stream(), blocks, 1, whole_sm / 3}, in_clusters_of(size),
         gpu.results<unsigned>());
  const auto seen = gpu.fetch_results<unsigned>(blocks);
  for (unsigned block = 0; block < blocks; ++block) {
    const unsigned own = group_of.at(seen[block]);
    const unsigned first = group_of.at(seen[block / size * size]);
    if (own == first) continue;
    for (auto& [sm, group] : group_of)
      group = group == std::max(own, first) ? std::min(own, first) : group;
  }
  const double mhz = measure_sm_mhz(gpu);
  std::vector<Reading> readings;
  readings.reserve(sms.size());
  for (const auto& [sm, group] : group_of) readings.push_back({group + 1.0, mhz, 0});
  return readings;
}

}  // namespace

template <>
Plan plan_of<tiles::kClusterCensus>(const Target& target) {
  require_clusters(target);
  Plan plan;
  for (const unsigned size : tiles::kClusterSizes) {
    plan.cases.push_back(
        survey_case({tiles::kClusterBlocks(size)}, target.sm_count,
                    [=](Gpu& gpu, Fields& shape) { return survey_groups(gpu, size, shape); }));
  }
  return plan;
}

}  // namespace warpgauge
