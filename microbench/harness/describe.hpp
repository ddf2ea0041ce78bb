// What the driver says of the GPUs. Nothing here creates a context on one.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "run/inventory.hpp"

namespace warpgauge {

int device_attribute(cudaDeviceAttr attribute, int device);
std::string pci_bus_id_of(int device);

// "pcie", "c2c" or "integrated". The last two report a PCIe link that means nothing.
std::string host_link_of(int device);

Inventory describe_node();

}  // namespace warpgauge
