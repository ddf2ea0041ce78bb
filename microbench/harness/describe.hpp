// What the driver says of the GPUs. Nothing here creates a context on one.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "harness/nvml.hpp"
#include "run/inventory.hpp"

namespace warpgauge {

int device_attribute(cudaDeviceAttr attribute, int device);
std::string pci_bus_id_of(int device);

// "pcie", "c2c" or "integrated". The last two report a PCIe link that means nothing.
std::string host_link_kind(bool integrated, bool uses_host_page_tables);

// "mig", "vgpu" or "mps" where the described GPU is a part of one; empty for a whole one.
std::string share_kind(const Fields& gpu, bool under_mps);

Fields describe_gpu(int device, const NvmlDevice& nvml);

Inventory describe_node();

}  // namespace warpgauge
