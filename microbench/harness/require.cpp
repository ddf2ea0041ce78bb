#include "harness/require.hpp"

#include <fmt/format.h>

#include "harness/case.hpp"
#include "topics/memory.hpp"

namespace warpgauge {

void require_mapped_memory(const Device& gpu) {
  if (gpu.encrypts_copies())
    throw lacking("in confidential-computing mode a kernel cannot reach host memory");
  if (gpu.maps_host_memory == false) throw lacking("this GPU cannot map host memory");
}

void require_queued_copies(const Device& gpu) {
  if (gpu.encrypts_copies())
    throw lacking("in confidential-computing mode a copy blocks the host, so none can overlap");
}

void require_code(const Target& gpu, unsigned architecture, const std::string& feature) {
  if (gpu.architecture < architecture)
    throw lacking(fmt::format("{} needs compute capability {}.{}", feature, architecture / 10,
                              architecture % 10));
  if (gpu.code.architecture < architecture)
    throw skipped(fmt::format("the loaded code is for sm_{}, which lacks {}; build for this GPU",
                              gpu.code.architecture, feature));
}

void require_beyond_l2(const Target& gpu, std::size_t footprint) {
  const std::size_t needed = memory::kDramFootprintOverL2 * gpu.cached_bytes;
  if (footprint >= needed) return;
  throw skipped("a DRAM figure needs a footprint of " + format_bytes(static_cast<double>(needed)) +
                ", and memory allows " + format_bytes(static_cast<double>(footprint)));
}

Unmeasurable unproven_result(const std::string& what) {
  return {Gap::Cause::unproven, what +
                                    " gave a wrong result; this kernel has never run on such a "
                                    "GPU, so the fault may be warpgauge's"};
}

void throw_wrong_result(const Target& gpu, const std::string& what) {
  if (gpu.architecture == 90) throw CorruptCopy(what + " gave a wrong result");
  throw unproven_result(what);
}

void require_room_for_load(const Target& gpu) {
  if (gpu.others.share > 0.1)
    throw Disturbed("another process leaves no room for a sustained load");
}

void require_clusters(const Target& gpu) {
  require_code(gpu, 90, "a cluster");
  if (gpu.device.cluster_launch == false) throw lacking("this GPU takes no cluster launch");
}

}  // namespace warpgauge
