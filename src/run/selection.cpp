#include "run/selection.hpp"

#include <set>

#include "base/refuse.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

// Domain, bus and device. CUDA, NVML and lspci each write the domain with another width.
std::optional<std::vector<unsigned>> parse_pci_address(std::string_view text) {
  if (text.ends_with(".0")) text.remove_suffix(2);
  std::vector<unsigned> numbers;
  if (std::ranges::count(text, ':') == 1) numbers.push_back(0);
  for (const auto piece : split(text, ':')) {
    const auto number = number_from<unsigned>(piece, 16);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers.size() == 3 ? std::optional(numbers) : std::nullopt;
}

bool is_uuid(const std::string& selector) {
  return matches_glob("gpu-?*", lowercase(selector)) || matches_glob("mig-?*", lowercase(selector));
}

bool names(const std::string& selector, const Device& gpu) {
  if (selector == "all") return true;
  if (const auto number = number_from<unsigned>(selector, 10)) return *number == gpu.index;
  if (is_uuid(selector)) return lowercase(gpu.uuid).find(lowercase(selector.substr(3))) == 3;
  return parse_pci_address(selector) == parse_pci_address(gpu.pci_bus_id);
}

}  // namespace

void check_device_selector(const std::string& selector) {
  if (selector == "all" || number_from<unsigned>(selector, 10) || is_uuid(selector) ||
      parse_pci_address(selector)) {
    return;
  }
  refuse("--device '{}' is not 'all', an index, a UUID (GPU-...) or a PCI address (0000:3b:00.0)",
         selector);
}

std::vector<Device> select_devices(const Inventory& inventory,
                                   const std::vector<std::string>& selectors) {
  std::set<int> selected;
  for (const std::string& selector :
       selectors.empty() ? std::vector<std::string>{"all"} : selectors) {
    check_device_selector(selector);
    std::size_t matches = 0;
    for (const Device& gpu : inventory.gpus) {
      if (!names(selector, gpu)) continue;
      selected.insert(gpu.ordinal());
      ++matches;
    }
    if (matches == 0 || (matches > 1 && selector != "all"))
      refuse("--device {} matches {} of the {} visible GPUs; 'warpgauge doctor' lists them",
             selector, matches, inventory.gpus.size());
  }
  std::vector<Device> gpus = inventory.gpus;
  std::erase_if(gpus, [&](const Device& gpu) { return !selected.contains(gpu.ordinal()); });
  for (Device& gpu : gpus)
    std::erase_if(gpu.peers, [&](const Peer& peer) { return !selected.contains(peer.index); });
  return gpus;
}

}  // namespace warpgauge
