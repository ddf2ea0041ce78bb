#include "harness/describe.hpp"

#include <fmt/format.h>

#include <array>

#include "harness/cuda_check.hpp"
#include "harness/numa.hpp"
#include "run/driver_advice.hpp"

namespace warpgauge {
namespace {

std::string format_uuid(const cudaUUID_t& uuid) {
  std::string text = "GPU";
  for (std::size_t i = 0; i < sizeof uuid.bytes; ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += fmt::format("{:02x}", static_cast<unsigned char>(uuid.bytes[i]));
  }
  return text;
}

// Older drivers do not know the question.
bool is_under_mps(int device) {
  int enabled = 0;
  return succeeded(cudaDeviceGetAttribute(&enabled, cudaDevAttrMpsEnabled, device)) && enabled != 0;
}

}  // namespace

Fields describe_gpu(int device, const NvmlDevice& nvml) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "query a GPU");
  const auto attribute = [&](cudaDeviceAttr which) { return device_attribute(which, device); };
  const std::string pci_bus_id = pci_bus_id_of(device);
  Fields gpu{{"index", device},
             {"name", std::string(properties.name)},
             {"uuid", format_uuid(properties.uuid)},
             {"pci_bus_id", pci_bus_id},
             {"compute_capability", fmt::format("{}.{}", properties.major, properties.minor)},
             {"sm_count", properties.multiProcessorCount},
             {"warp_size", properties.warpSize},
             {"max_threads_per_sm", properties.maxThreadsPerMultiProcessor},
             {"max_blocks_per_sm", properties.maxBlocksPerMultiProcessor},
             {"registers_per_sm", properties.regsPerMultiprocessor},
             {"shared_bytes_per_sm", properties.sharedMemPerMultiprocessor},
             {"max_shared_bytes_per_block", properties.sharedMemPerBlockOptin},
             {"l2_bytes", properties.l2CacheSize},
             {"memory_bytes", properties.totalGlobalMem},
             {"memory_bus_bits", properties.memoryBusWidth},
             {"ecc", properties.ECCEnabled != 0},
             {"copy_engines", properties.asyncEngineCount},
             // CUDA 13 dropped the clocks from cudaDeviceProp.
             {"max_sm_mhz", attribute(cudaDevAttrClockRate) / 1000.0},
             {"max_memory_mhz", attribute(cudaDevAttrMemoryClockRate) / 1000.0},
             {"maps_host_memory", properties.canMapHostMemory != 0},
             {"host_link", host_link_kind(properties.integrated != 0,
                                          properties.pageableMemoryAccessUsesHostPageTables != 0)}};
  if (const auto node = numa_node_of_gpu(pci_bus_id)) gpu["numa_node"] = *node;
  gpu = merged(gpu, nvml.facts());
  if (const std::string share = share_kind(gpu, is_under_mps(device)); !share.empty())
    gpu["share"] = share;
  return gpu;
}

int device_attribute(cudaDeviceAttr attribute, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, device), "query a GPU");
  return value;
}

std::string pci_bus_id_of(int device) {
  std::array<char, 32> address{};
  check(cudaDeviceGetPCIBusId(address.data(), address.size(), device), "query a GPU");
  return address.data();
}

std::string host_link_kind(bool integrated, bool uses_host_page_tables) {
  if (integrated) return "integrated";
  return uses_host_page_tables ? "c2c" : "pcie";
}

std::string share_kind(const Fields& gpu, bool under_mps) {
  // Without NVML, only its name gives a slice away.
  const bool named_mig =
      field<std::string>(gpu, "name").value_or("").find(" MIG ") != std::string::npos;
  if (includes(gpu, {{"vgpu", true}})) return "vgpu";
  if (named_mig || includes(gpu, {{"mig", true}})) return "mig";
  return under_mps ? "mps" : "";
}

Inventory describe_node() {
  int count = 0;
  check(cudaGetDeviceCount(&count), "count the GPUs");
  Inventory inventory{{{"driver_cuda_version", cuda_version_name(driver_cuda_version())},
                       {"toolkit_version", cuda_version_name(CUDART_VERSION)}}};
  if (const auto version = nvml_driver_version()) inventory.machine["driver_version"] = *version;
  for (int from = 0; from < count; ++from) {
    const NvmlDevice nvml(pci_bus_id_of(from));
    inventory.gpus.push_back(describe_gpu(from, nvml));
    for (int to = 0; to < count; ++to) {
      if (to == from) continue;
      int access = 0;
      check(cudaDeviceCanAccessPeer(&access, from, to), "query peer access");
      Fields pair{{"from", from}, {"to", to}, {"access", access != 0}};
      if (const auto nvlink = nvml.has_nvlink_to(NvmlDevice(pci_bus_id_of(to)))) {
        pair["nvlink"] = *nvlink;
      }
      inventory.pairs.push_back(std::move(pair));
    }
  }
  return inventory;
}

}  // namespace warpgauge
