#pragma once

#include <optional>
#include <string>

#include "hardware/topology.hpp"

namespace warpgauge {

// One GPU through NVML, which is loaded at run time. The library may be absent or answer only some
// queries, so every answer is optional.
class NvmlDevice {
 public:
  NvmlDevice() = default;
  // By address, because NVML counts GPUs in another order than CUDA.
  explicit NvmlDevice(const std::string& pci_bus_id);

  // Facts that hold for a whole run: serial, power limit, the link's limits, NVLinks.
  [[nodiscard]] Device facts() const;

  // Clocks, temperature, power and throttle reasons, now.
  [[nodiscard]] Fields state() const;

  // Those of topics/telemetry.hpp that the driver gives.
  [[nodiscard]] Fields error_counters() const;

  // The board's, since the driver was loaded. It moves in steps.
  [[nodiscard]] Number energy_joules() const;

  [[nodiscard]] std::optional<unsigned> pcie_generation() const;
  [[nodiscard]] std::optional<unsigned> pcie_width() const;
  // The busier direction's, each over 20 ms.
  [[nodiscard]] Number pcie_traffic_gb_s() const;
  [[nodiscard]] std::optional<bool> has_nvlink_to(const NvmlDevice& other) const;
  // Without its own address.
  [[nodiscard]] LinkEnds link_ends() const;

 private:
  [[nodiscard]] Fields nvlink_error_counters() const;
  [[nodiscard]] Number active_nvlinks() const;
  [[nodiscard]] Number active_c2c_links() const;
  void* handle_ = nullptr;
};

std::optional<std::string> nvml_driver_version();

// NVML's bit mask as names, separated by commas.
std::string throttle_reason_names(unsigned long long mask);

}  // namespace warpgauge
