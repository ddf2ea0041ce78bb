#pragma once

#include <string>
#include <vector>

#include "samples/fields.hpp"

namespace warpgauge {

// What the driver says of this node.
struct Inventory {
  Fields machine{};             // driver, CUDA and toolkit versions
  std::vector<Fields> gpus{};   // in CUDA's order
  std::vector<Fields> pairs{};  // "from", "to", "access", and "nvlink" where NVML says
};

// The GPUs that --device names, in CUDA's order: "all", indices, UUIDs or their prefixes, or PCI
// addresses. No selector means all. Throws InputError.
std::vector<int> select_devices(const Inventory& inventory,
                                const std::vector<std::string>& selectors);

// Refuses a selector that could name no GPU on any machine, before a GPU is looked for.
void check_device_selector(const std::string& selector);

struct Peer {
  int index;
  std::string uuid;
  std::string link;  // "nvlink", "pcie", "unknown", or "none" without peer access
};

// The other selected GPUs, as `device` sees them.
std::vector<Peer> peers_of(const Inventory& inventory, const std::vector<int>& selected,
                           int device);

}  // namespace warpgauge
