// All that a plan may know of a GPU. It is plain data, so a test can describe any.
#pragma once

#include <algorithm>
#include <bit>

#include "base/units.hpp"
#include "hardware/laws.hpp"
#include "hardware/topology.hpp"
#include "harness/contention.hpp"
#include "harness/loaded_code.hpp"
#include "topics/probe.hpp"

namespace warpgauge {

struct Target {
  Device device{};
  LoadedCode code{};
  Effort effort = Effort::normal;
  std::size_t memory_limit = 0;  // of each GPU's buffers and the host's; 0 is none
  std::size_t workspace_bytes = 0;
  std::size_t free_bytes = 0;     // beside the workspace
  std::vector<int> numa_nodes{};  // of the host's memory
  bool reports_link = false;      // NVML gives the PCIe link's state
  std::vector<int> peers{};       // those that the task names
  std::vector<Route> routes{};
  double soak_seconds = 0;
  std::vector<std::string> inputs{};
  Contention others{};

  // The device's facts as launches take them.
  int index = device.ordinal();
  unsigned architecture = device.capability();
  unsigned sm_count = static_cast<unsigned>(device.sm_count.value_or(0));
  unsigned max_threads_per_sm = static_cast<unsigned>(device.max_threads_per_sm.value_or(0));
  std::size_t max_shared_bytes =
      static_cast<std::size_t>(device.max_shared_bytes_per_block.value_or(0));
  std::size_t l2_bytes = static_cast<std::size_t>(device.l2_bytes.value_or(0));
  std::size_t cached_bytes = static_cast<std::size_t>(device.cached_bytes().value_or(0));
  std::size_t shared_bytes = static_cast<std::size_t>(device.shared_bytes_per_sm.value_or(0));

  // With this much shared memory, a block has its SM to itself.
  [[nodiscard]] std::size_t lone_block_shared_bytes() const { return max_shared_bytes * 3 / 4; }

  // The host or a desktop needs this GPU's memory too. WSL2 would move what is too much to the
  // host, and the probes would time that.
  [[nodiscard]] bool shares_memory() const {
    return device.is_integrated() || device.display == true;
  }

  // `wanted`, or less where that much work, at `per_ns`, would not fit between two turns of another
  // process: twice, and with room to spare. Then it is a power of two, and `least` or more.
  [[nodiscard]] std::size_t between_turns(std::size_t wanted, Number per_ns,
                                          std::size_t least) const {
    const double fits = per_ns.value_or(0) * 1e9 * others.free_seconds / 5;
    if (!others.takes_turns() || fits >= static_cast<double>(wanted)) return wanted;
    return std::min(wanted,
                    std::max(std::bit_floor(static_cast<std::size_t>(fits)), std::bit_ceil(least)));
  }
  // The same for a pass over DRAM, which must still be far beyond L2.
  [[nodiscard]] std::size_t dram_pass_bytes(std::size_t wanted) const {
    return between_turns(wanted, device.pin_rate_gb_s(), 8 * cached_bytes);
  }

  // The same for a copy over the host link.
  [[nodiscard]] std::size_t link_copy_bytes(std::size_t wanted) const {
    return between_turns(wanted, pcie_gb_s(device.pcie_max_generation, device.pcie_max_width),
                         16 * kMiB);
  }

  // The share of a pass over DRAM after which L2 holds nothing of the pass's start, nor of what
  // came before it.
  [[nodiscard]] double share_to_turn_l2_over(std::size_t pass_bytes) const {
    const std::size_t enough = std::max(4 * cached_bytes, 256 * kMiB);
    return std::min(1.0, static_cast<double>(enough) / static_cast<double>(pass_bytes));
  }

  // Picks by --quick, the default and --full.
  template <class T>
  [[nodiscard]] T by_effort(T quick, T normal, T full) const {
    if (effort == Effort::quick) return quick;
    return effort == Effort::full ? full : normal;
  }

  // The size of a buffer at the far end of a link.
  [[nodiscard]] std::size_t link_buffer_bytes() const {
    return std::min(256 * kMiB, std::bit_floor(workspace_bytes));
  }
  [[nodiscard]] std::size_t small_host_bytes() const {
    return std::min(64 * kMiB, link_buffer_bytes());
  }
};

}  // namespace warpgauge
