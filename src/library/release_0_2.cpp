// HardwareProfile::predict for programs that were built with the headers of 0.2.0. These structs
// have that release's layout, and the function has the name that such a program asks the linker
// for.
#include <warpgauge/warpgauge.hpp>

#include <algorithm>
#include <iterator>

#pragma GCC visibility push(default)

// NOLINTBEGIN(misc-use-internal-linkage): the function is exported, so its types must be too
namespace warpgauge::release_0_2 {

struct Access {
  MemoryAccess::Kind kind;
  double bytes, width_bytes;
  std::optional<double> stride_bytes;
  bool random;
  std::optional<double> footprint_bytes, block_footprint_bytes, reuse_bytes, conflict_degree;
};

struct Work {
  std::optional<double> blocks;
  double threads, registers, shared_bytes;
  std::vector<Access> global, shared;
  std::map<std::string, double> operations;
  double paths;
  std::optional<double> dependent_accesses;
  double dependent_shared_accesses, dependent_operations, barriers, launches;
  bool graph, wait;
  double h2d_bytes, d2h_bytes;
  std::string host_memory;
  bool overlap, cold;
};

struct Result {
  double time_us, kernel_us;
  std::string limit;
  std::map<std::string, double> limits_us;
  Occupancy occupancy;
  std::vector<std::string> warnings;
};

namespace {

std::vector<MemoryAccess> current(const std::vector<Access>& accesses) {
  std::vector<MemoryAccess> all;
  std::ranges::transform(accesses, std::back_inserter(all), [](const Access& old) {
    return MemoryAccess{
        old.kind,           old.bytes,           old.width_bytes,           old.stride_bytes,
        old.random,         old.footprint_bytes, old.block_footprint_bytes, old.reuse_bytes,
        old.conflict_degree};
  });
  return all;
}

}  // namespace

Result predict(const HardwareProfile& gpu,
               const Work& old) asm("_ZNK9warpgauge15HardwareProfile7predictERKNS_8WorkloadE");

Result predict(const HardwareProfile& gpu, const Work& old) {
  const Prediction found = gpu.predict({old.blocks,
                                        old.threads,
                                        old.registers,
                                        old.shared_bytes,
                                        current(old.global),
                                        current(old.shared),
                                        old.operations,
                                        old.paths,
                                        old.dependent_accesses,
                                        old.dependent_shared_accesses,
                                        old.dependent_operations,
                                        old.barriers,
                                        old.launches,
                                        old.graph,
                                        old.wait,
                                        old.h2d_bytes,
                                        old.d2h_bytes,
                                        old.host_memory,
                                        old.overlap,
                                        old.cold});
  return {found.time_us,   found.kernel_us, found.limit,
          found.limits_us, found.occupancy, found.warnings};
}

}  // namespace warpgauge::release_0_2
// NOLINTEND(misc-use-internal-linkage)

#pragma GCC visibility pop
