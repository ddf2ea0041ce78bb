#include "check/specs.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/embedded.hpp"
#include "base/refuse.hpp"
#include "base/strict_json.hpp"
#include "base/text.hpp"
#include "topics/catalogue.hpp"
#include "topics/roofline.hpp"

namespace warpgauge {
namespace {

// Datasheets round, and some of their rates assume a slightly different clock.
constexpr double kArithmeticSlack = 0.03;

// clang-format off
constexpr auto kFacts = std::to_array<std::pair<const char*, Number Spec::*>>({
    {"sm_count", &Spec::sm_count}, {"boost_mhz", &Spec::boost_mhz}, {"tensor_mhz", &Spec::tensor_mhz},
    {"memory_gib", &Spec::memory_gib}, {"memory_gb_s", &Spec::memory_gb_s}, {"l2_mib", &Spec::l2_mib},
    {"power_w", &Spec::power_w}, {"pcie_generation", &Spec::pcie_generation}, {"pcie_width", &Spec::pcie_width},
    {"c2c_gb_s", &Spec::c2c_gb_s}, {"nvlinks", &Spec::nvlinks}, {"nvlink_gb_s", &Spec::nvlink_gb_s},
    {"bridge_links", &Spec::bridge_links}, {"bridge_gpus", &Spec::bridge_gpus}});
// clang-format on

std::vector<std::string> type_names() {
  return collect(roofline::kCeilings, &roofline::Ceiling::name);
}

// A null takes away what `numbers` held.
NumbersByName with_numbers(NumbersByName numbers, const Json& object,
                           const std::vector<std::string>& known) {
  require_known_keys(object, known);
  for (const auto& item : object.items()) {
    numbers.erase(item.key());
    if (const auto number = positive_member(object, item.key())) numbers[item.key()] = *number;
  }
  return numbers;
}

// It catches a sparse rate, or one in another unit.
void check_arithmetic(const Spec& spec) {
  for (const auto& [type, rate] : spec.tera_op_s) {
    const auto computed = spec.rate_by_arithmetic(type);
    if (!computed || std::abs((rate / *computed) - 1) <= kArithmeticSlack) continue;
    refuse(
        "{} is {}, but SMs, clock and work per cycle give {:.1f}; rates are dense, and in "
        "10^12 per second; \"per_cycle\" says where a variant differs",
        type, rate, *computed);
  }
}

// As lspci writes them ("10de:2330"), as nvidia-smi does ("0x233010DE"), or the device's part
// alone.
std::vector<std::string> pci_ids_of(const Json& entry) {
  return collect(texts_member(entry, "pci_ids"), [](const std::string& written) {
    std::string id = lowercase(trim(written));
    for (const std::string_view prefix : {"0x", "10de:"}) {
      if (id.starts_with(prefix)) id.erase(0, prefix.size());
    }
    if (id.size() == 8 && id.ends_with("10de")) id.resize(4);
    if (id.size() != 4 || id.find_first_not_of("0123456789abcdef") != std::string::npos)
      refuse("'{:.40}' is no PCI id of NVIDIA's; write it like \"2330\"", written);
    return id;
  });
}

// A name pasted from a web page brings no-break spaces, and spaces at its ends.
std::vector<std::string> device_names_of(const Json& entry) {
  return collect(texts_member(entry, "device_names"), [](std::string name) {
    constexpr std::string_view kNoBreakSpace = "\u00a0";
    for (std::size_t at = 0; (at = name.find(kNoBreakSpace, at)) != std::string::npos;)
      name.replace(at, kNoBreakSpace.size(), 1, ' ');
    return std::string(trim(name));
  });
}

// Old drivers leave the vendor out.
std::string_view without_vendor(std::string_view name) {
  constexpr std::string_view kVendor = "NVIDIA ";
  return name.substr(name.starts_with(kVendor) ? kVendor.size() : 0);
}

// A name that ends in * stands for a family. That is a guess, so the SMs must agree too.
bool is_named(const Spec& spec, const Device& gpu) {
  const std::string_view own = without_vendor(gpu.name);
  return std::ranges::any_of(spec.device_names, [&](const std::string& name) {
    const std::string_view listed = without_vendor(name);
    if (!listed.ends_with('*')) return own == listed;
    return own.starts_with(listed.substr(0, listed.size() - 1)) && gpu.sm_count == spec.sm_count;
  });
}

Spec spec_of(const Json& entry, const SpecTable& table) try {
  std::vector<std::string> known{
      "name",       "device_names", "compute_capability", "tera_op_s", "per_cycle", "healthy",
      "confidence", "sources",      "sold_bridged",       "pci_ids",   "typical"};
  for (const auto& fact : kFacts) known.emplace_back(fact.first);
  require_known_keys(entry, known);

  const std::string capability = text_of(member(entry, "compute_capability"));
  Spec spec{text_of(member(entry, "name")),
            device_names_of(entry),
            pci_ids_of(entry),
            with_numbers({}, section(entry, "tera_op_s"), type_names()),
            with_numbers(table.per_cycle_of(capability), section(entry, "per_cycle"), type_names()),
            with_numbers({}, section(entry, "healthy"), metric_keys()),
            with_numbers({}, section(entry, "typical"), metric_keys())};
  for (const auto& [key, fact] : kFacts) spec.*fact = positive_member(entry, key);
  const Json& bridged = member(entry, "sold_bridged");
  if (!bridged.is_null() && !bridged.is_boolean()) refuse("\"sold_bridged\" is not true or false");
  spec.sold_bridged = bridged == true;
  if (spec.name.empty() || (spec.device_names.empty() && spec.pci_ids.empty()) || !spec.sm_count ||
      !spec.boost_mhz)
    refuse("it needs a name, device_names or pci_ids, sm_count and boost_mhz");
  for (const auto& [key, share] : spec.healthy) {
    if (share > 1.5) refuse("healthy {} is {}; give a share, as 0.95", key, share);
  }
  for (const auto& [key, value] : spec.typical) {
    if (find_figure(key)->quantity.better == Better::same)
      refuse("typical {} has no better direction", key);
  }
  check_arithmetic(spec);
  return spec;
} catch (const InputError& error) {
  refuse("GPU '{:.80}': {}", text_of(member(entry, "name")), error.what());
}

}  // namespace

Number Spec::rate_by_arithmetic(const std::string& type) const {
  const bool narrow_tensor = type != tensor::kFp64.name &&
                             std::ranges::count(tensor::kTypes, type, &tensor::Type::name) > 0;
  return sm_count * number_in(per_cycle, type) *
         (narrow_tensor ? tensor_mhz.otherwise(boost_mhz) : boost_mhz) * 1e-6;
}

SpecTable::SpecTable() { extend(embedded::gpu_specs_json); }

void SpecTable::extend(std::string_view text) {
  const Json file = parse_strict_json(text);
  require_known_keys(file, {"schema", "about", "sources", "architectures", "gpus"});
  if (file.contains("schema")) require_schema(file, 1);
  const Json architectures = section(file, "architectures");
  for (const auto& [capability, work] : architectures.items())
    architectures_[capability] = with_numbers({}, work, type_names());
  if (!member(file, "gpus").is_array()) refuse("\"gpus\" is missing or not a list");
  for (const Json& entry : file["gpus"]) specs_.push_back(spec_of(entry, *this));
}

const Spec& SpecTable::find(const Device& gpu) const {
  for (const Spec& spec : std::views::reverse(specs_)) {
    if (is_named(spec, gpu) || std::ranges::count(spec.pci_ids, gpu.pci_device_id) > 0) return spec;
  }
  static const Spec none;
  return none;
}

NumbersByName SpecTable::per_cycle_of(const std::string& compute_capability) const {
  if (architectures_.contains(compute_capability)) return architectures_.at(compute_capability);
  const SmRates rates =
      architecture_of(Device{.compute_capability = compute_capability}.capability()).per_cycle;
  NumbersByName known;
  for (const auto& type : roofline::kCeilings) {
    if (rates.*type.most > 0) known[type.name] = rates.*type.most;
  }
  return known;
}

}  // namespace warpgauge
