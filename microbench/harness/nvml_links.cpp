// A GPU's NVLinks and its C2C link to the host, as NVML shows them.
#include <fmt/format.h>

#include <cstdint>
#include <vector>

#include "harness/numa.hpp"
#include "harness/nvml.hpp"
#include "harness/nvml_call.hpp"
#include "topics/telemetry.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kMaxNvlinks = 36;
constexpr int kPairHasNvlink = 2;
constexpr int kLinkServesPeers = 0;

enum class Field : unsigned {
  replays = 161,
  recoveries = 162,
  crc_errors = 163,
  nvlink_state = 165,
  c2c_count = 170,
  c2c_state = 171,
  blackwell_bad_packets = 208,
  blackwell_recoveries = 215
};
enum class FarEnd : unsigned { gpu = 0, host = 1, nvswitch = 2, unknown = 255 };

struct FieldValue {
  Field field;
  unsigned link;
  std::int64_t timestamp, latency;
  int type, result;
  std::uint64_t value;
};

// The call succeeds even where the field is not supported.
std::optional<std::uint64_t> field_of(void* device, Field field, unsigned link = 0) {
  FieldValue asked{field, link, 0, 0, 0, -1, 0};
  const bool answered = device != nullptr &&
                        nvml::call("nvmlDeviceGetFieldValues", device, 1, &asked) &&
                        asked.result == 0;
  constexpr int kUnsignedInt = 1;
  if (asked.type == kUnsignedInt) asked.value &= 0xffffffffU;
  return answered ? std::optional(asked.value) : std::nullopt;
}

// Nothing where no link's state is to be had. From Hopper on only the field gives it.
std::optional<std::vector<unsigned>> links_that_are_up(void* device) {
  constexpr unsigned kActive = 1;
  constexpr unsigned kAsleep = 2;  // to save power, until there is traffic
  std::optional<std::vector<unsigned>> up;
  for (unsigned link = 0; link < kMaxNvlinks; ++link) {
    auto state = field_of(device, Field::nvlink_state, link);
    if (!state) state = nvml::query("nvmlDeviceGetNvLinkState", device, link);
    if (!state) continue;
    if (!up) up.emplace();
    if (state == kActive || state == kAsleep) up->push_back(link);
  }
  return up;
}

}  // namespace

Number NvmlDevice::active_nvlinks() const {
  const auto up = links_that_are_up(handle_);
  return up ? static_cast<double>(up->size()) : Number();
}

Number NvmlDevice::active_c2c_links() const {
  const auto count = field_of(handle_, Field::c2c_count);
  if (!count) return {};
  double active = 0;
  for (unsigned link = 0; link < *count && link < kMaxNvlinks; ++link)
    active += field_of(handle_, Field::c2c_state, link).value_or(1) == 1 ? 1 : 0;
  return active;
}

// Each generation has its own way to give them.
Fields NvmlDevice::nvlink_error_counters() const {
  struct Counter {
    const Param<>& name;
    std::vector<Field> fields;
    int before_hopper;
  };
  const auto up = links_that_are_up(handle_).value_or(std::vector<unsigned>{});
  Fields sums;
  for (const auto& [name, fields, before_hopper] :
       {Counter{telemetry::kNvlinkReplays, {Field::replays}, 0},
        Counter{telemetry::kNvlinkRecoveries, {Field::recoveries, Field::blackwell_recoveries}, 1},
        Counter{
            telemetry::kNvlinkCrcErrors, {Field::crc_errors, Field::blackwell_bad_packets}, 2}}) {
    for (const unsigned link : up) {
      std::optional<std::uint64_t> count;
      for (const Field field : fields) count = count ? count : field_of(handle_, field, link);
      if (!count)
        count = nvml::query<std::uint64_t>("nvmlDeviceGetNvLinkErrorCounter", handle_, link,
                                           before_hopper);
      if (count) sums[name.name] = name.in(sums).value_or(0) + static_cast<double>(*count);
    }
  }
  return sums;
}

LinkEnds NvmlDevice::link_ends() const {
  const auto up = links_that_are_up(handle_);
  if (!up) return {};
  LinkEnds ends{.are_known = true};
  for (const unsigned link : *up) {
    if (nvml::query("nvmlDeviceGetNvLinkCapability", handle_, link, kLinkServesPeers) == 0U)
      continue;
    const auto pci =
        nvml::query<nvml::PciInfo>("nvmlDeviceGetNvLinkRemotePciInfo_v2", handle_, link);
    const std::string address =
        pci ? fmt::format("{:04x}:{:02x}:{:02x}.0", pci->domain, pci->bus, pci->device) : "";
    const FarEnd far = nvml::query<FarEnd>("nvmlDeviceGetNvLinkRemoteDeviceType", handle_, link)
                           .value_or(FarEnd::unknown);
    const bool is_gpu =
        far == FarEnd::gpu || (far == FarEnd::unknown &&
                               (NvmlDevice(address).handle_ != nullptr || is_gpu_address(address)));
    if (is_gpu && pci) ++ends.at_gpus[address];
    // A virtual machine hides its switches, so a far end that nothing identifies is one.
    if (!is_gpu && far != FarEnd::host) ++ends.at_switches;
  }
  return ends;
}

std::optional<bool> NvmlDevice::has_nvlink_to(const NvmlDevice& other) const {
  if (other.handle_ == nullptr) return std::nullopt;
  const auto status =
      nvml::query<int>("nvmlDeviceGetP2PStatus", handle_, other.handle_, kPairHasNvlink);
  return status ? std::optional(*status == 0) : std::nullopt;
}

}  // namespace warpgauge
