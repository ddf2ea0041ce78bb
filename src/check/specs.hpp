// What vendors say of each GPU variant, and what healthy ones reach. docs/checking.md has the
// format.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hardware/device.hpp"

namespace warpgauge {

using NumbersByName = std::map<std::string, double>;

inline Number number_in(const NumbersByName& numbers, const std::string& name) {
  const auto found = numbers.find(name);
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

struct Spec {
  std::string name{};  // empty where there is no datasheet
  std::vector<std::string> device_names{};
  std::vector<std::string> pci_ids{};
  NumbersByName tera_op_s{};  // dense, by type: "fp32", "tensor.bf16"
  NumbersByName per_cycle{};  // of one SM, by type
  NumbersByName healthy{};    // the share of its ceiling that a metric has been recorded at
  NumbersByName
      typical{};  // what healthy cards gave of metrics that have no ceiling, in their units
  Number sm_count{}, boost_mhz{}, tensor_mhz{}, memory_gib{}, memory_gb_s{}, l2_mib{}, power_w{};
  Number pcie_generation{}, pcie_width{}, c2c_gb_s{}, nvlinks{}, nvlink_gb_s{};
  // A card whose NVLinks need a bridge has these in place of `nvlinks`.
  Number bridge_links{}, bridge_gpus{};
  bool sold_bridged = false;

  // SMs times work per cycle times the clock that the datasheet's rate of that type assumes.
  [[nodiscard]] Number rate_by_arithmetic(const std::string& type) const;
};

class SpecTable {
 public:
  SpecTable();  // the built-in one

  // Adds a file's architectures and variants, which outrank those before. Throws InputError.
  void extend(std::string_view text);

  // The last variant that has its name or its PCI id. An unknown GPU gets an empty Spec.
  [[nodiscard]] const Spec& find(const Device& gpu) const;
  // What an SM of that compute capability can do at most; empty for an unknown one.
  [[nodiscard]] NumbersByName per_cycle_of(const std::string& compute_capability) const;
  [[nodiscard]] const std::vector<Spec>& all() const { return specs_; }

 private:
  std::map<std::string, NumbersByName> architectures_;  // a user's, which outrank the table's
  std::vector<Spec> specs_;
};

}  // namespace warpgauge
