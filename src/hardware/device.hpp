// What the driver says of one GPU. Any fact may be absent: without NVML, or in an older recording.
#pragma once

#include <string_view>
#include <vector>

#include "base/fields.hpp"
#include "base/number.hpp"

namespace warpgauge {

// In each of these the first stands for no word, and the last for one of a later release.
enum class Share { whole, mig, mps, vgpu, other };
// After pcie, the PCIe link is unused.
enum class HostLink { unknown, pcie, c2c, integrated, other };
enum class PeerLink { unknown, nvlink, pcie, none, other };  // none: there is no peer access

struct Peer {
  int index;
  std::string uuid;
  PeerLink link;
  // Of a pair on NVLink. Both are absent where the driver hides them, and up to release 0.2.0.
  Number nvlinks{};  // that serve the pair
  std::optional<bool> switched{};
};

struct Device {
  std::string name{}, uuid{}, pci_bus_id{}, serial{}, vbios{}, compute_capability{};
  std::string pci_device_id{};  // "2330", as lspci shows it after the vendor's 10de
  Number index{}, numa_node{}, copy_engines{}, nvlink_active_links{}, c2c_links{};
  Number sm_count{}, warp_size{}, max_threads_per_sm{}, max_blocks_per_sm{}, registers_per_sm{};
  Number shared_bytes_per_sm{}, max_shared_bytes_per_block{}, l2_bytes{}, memory_bytes{};
  Number memory_bus_bits{}, max_sm_mhz{}, top_sm_mhz{}, max_memory_mhz{};
  Number power_limit_w{}, default_power_limit_w{}, pcie_max_generation{}, pcie_max_width{};
  Number throttle_temperature_c{};  // from which the GPU lowers its clock
  std::optional<bool> ecc{}, mig{}, vgpu{}, confidential{}, maps_host_memory{};
  std::optional<bool> cluster_launch{}, cooperative_launch{};
  std::optional<bool> protected_pcie{}, display{};
  Share share{};
  HostLink host_link{};
  std::vector<Peer> peers{};  // the other GPUs of the run

  // The index, for CUDA's calls.
  [[nodiscard]] int ordinal() const { return static_cast<int>(std::fmin(index.value_or(0), 1e6)); }
  // 90 for "9.0"; 0 if it is unknown.
  [[nodiscard]] unsigned capability() const;
  [[nodiscard]] bool is_mig_slice() const { return share == Share::mig || mig == true; }
  // "a MIG slice", "an MPS share" or "a vGPU" for a part of a GPU; empty for a whole one.
  [[nodiscard]] std::string share_name() const;
  // The name, and the share in brackets.
  [[nodiscard]] std::string title(const char* if_unnamed) const;
  [[nodiscard]] bool is_whole() const { return share == Share::whole && !is_mig_slice(); }
  [[nodiscard]] bool is_integrated() const { return host_link == HostLink::integrated; }
  // The driver encrypts each copy to or from the host, and the caller waits for it.
  [[nodiscard]] bool encrypts_copies() const {
    return confidential == true || protected_pcie == true;
  }
  // What the caches before DRAM may hold. An integrated GPU has a system cache beyond L2, which no
  // query shows. Those of Orin, Thor and GB10 are no larger than this allows for.
  [[nodiscard]] Number cached_bytes() const;
  // Twice the highest memory clock, times the bus width. It may be wrong on an integrated GPU.
  [[nodiscard]] Number pin_rate_gb_s() const {
    return 2 * max_memory_mhz * memory_bus_bits / 8 / 1e3;
  }
};

// All but the peers. A number is absent unless it is from 1 to 1e15, since the driver gives 0 for
// what it does not know. An index, and a count of engines or links, may be 0.
Device device_of(const Fields& facts);
Fields fields_of(const Device& device);

using DeviceFact = Number Device::*;

// "device.sm_count"
std::string key_of(DeviceFact fact);

// Throws MeasureError, naming the fact, where the device lacks it.
double needed(const Device& device, DeviceFact fact);

std::string_view name_of(HostLink link);
std::string_view name_of(PeerLink link);
PeerLink peer_link_named(std::string_view word);

}  // namespace warpgauge
