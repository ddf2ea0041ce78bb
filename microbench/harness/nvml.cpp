#include "harness/nvml.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <future>
#include <vector>

#include "base/text.hpp"
#include "harness/nvml_call.hpp"
#include "topics/telemetry.hpp"

namespace warpgauge {
namespace {

using nvml::call;
using nvml::query;

constexpr int kSmClock = 1;
constexpr int kMemoryClock = 2;
constexpr int kDieSensor = 0;
constexpr int kInsideVgpu = 2;
constexpr unsigned kProtectedPcie = 1;

struct ConfidentialState {
  unsigned environment;
  unsigned enabled;
  unsigned developer_tools;
};

struct ConfidentialSettings {
  unsigned version;
  ConfidentialState state;
  unsigned multi_gpu_mode;
};

struct TemperatureMargin {
  unsigned version;
  int degrees;
};

template <class... Args>
std::optional<std::string> query_text(const char* name, Args... args) {
  std::array<char, 96> text{};
  if (!call(name, args..., text.data(), static_cast<unsigned>(text.size() - 1)))
    return std::nullopt;
  return text.data();
}

template <class T>
void put(Fields& fields, const char* key, const std::optional<T>& value) {
  if (value) fields[key] = *value;
}

std::optional<double> watts(std::optional<unsigned> milliwatts) {
  return milliwatts ? std::optional(*milliwatts / 1000.0) : std::nullopt;
}

// From Ada on, a driver may give only how far the GPU is from its limit.
Number throttle_temperature(void* device) {
  constexpr int kMostOperating = 3;
  constexpr int kHardwareSlowdown = 1;
  const char* threshold = "nvmlDeviceGetTemperatureThreshold";
  if (const unsigned limit = query(threshold, device, kMostOperating).value_or(0); limit > 0)
    return limit;
  TemperatureMargin margin{nvml::kVersion1<TemperatureMargin>, 0};
  const auto now = query("nvmlDeviceGetTemperature", device, kDieSensor);
  if (now && call("nvmlDeviceGetMarginTemperature", device, &margin))
    return static_cast<double>(*now) + margin.degrees;
  const auto limit = query(threshold, device, kHardwareSlowdown);
  return limit ? Number(*limit) : Number();
}

}  // namespace

void* nvml::function_named(const char* name) {
  static void* const library = [] {
    void* loaded = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    const auto start = loaded ? reinterpret_cast<int (*)()>(dlsym(loaded, "nvmlInit_v2")) : nullptr;
    return start != nullptr && start() == 0 ? loaded : nullptr;
  }();
  return library ? dlsym(library, name) : nullptr;
}

NvmlDevice::NvmlDevice(const std::string& pci_bus_id) {
  if (!call("nvmlDeviceGetHandleByPciBusId_v2", pci_bus_id.c_str(), &handle_)) handle_ = nullptr;
}

Device NvmlDevice::facts() const {
  if (handle_ == nullptr) return {};
  const auto number = [](std::optional<unsigned> answer) {
    return answer ? Number(*answer) : Number();
  };
  Device facts{
      .serial = query_text("nvmlDeviceGetSerial", handle_).value_or(""),
      .vbios = query_text("nvmlDeviceGetVbiosVersion", handle_).value_or(""),
      .nvlink_active_links = active_nvlinks(),
      .c2c_links = active_c2c_links(),
      .top_sm_mhz = number(query("nvmlDeviceGetMaxClockInfo", handle_, kSmClock)),
      .power_limit_w = watts(query("nvmlDeviceGetEnforcedPowerLimit", handle_)),
      .default_power_limit_w = watts(query("nvmlDeviceGetPowerManagementDefaultLimit", handle_)),
      .pcie_max_generation = number(query("nvmlDeviceGetMaxPcieLinkGeneration", handle_)),
      .pcie_max_width = number(query("nvmlDeviceGetMaxPcieLinkWidth", handle_)),
      .throttle_temperature_c = throttle_temperature(handle_)};
  if (const auto pci = query<nvml::PciInfo>("nvmlDeviceGetPciInfo_v3", handle_))
    facts.pci_device_id = fmt::format("{:04x}", pci->device_and_vendor >> 16U);
  if (const auto active = query("nvmlDeviceGetDisplayActive", handle_))
    facts.display = *active != 0;
  if (unsigned current = 0, pending = 0;
      call("nvmlDeviceGetMigMode", handle_, &current, &pending)) {
    facts.mig = current == 1;
  }
  if (const auto mode = query<int>("nvmlDeviceGetVirtualizationMode", handle_))
    facts.vgpu = *mode == kInsideVgpu;
  if (ConfidentialState state{}; call("nvmlSystemGetConfComputeState", &state))
    facts.confidential = state.enabled == 1;
  if (ConfidentialSettings settings{nvml::kVersion1<ConfidentialSettings>, {}, 0};
      call("nvmlSystemGetConfComputeSettings", &settings)) {
    facts.protected_pcie = settings.multi_gpu_mode == kProtectedPcie;
  }
  return facts;
}

Fields NvmlDevice::state() const {
  Fields state;
  put(state, telemetry::kSmMhz.name, query("nvmlDeviceGetClockInfo", handle_, kSmClock));
  put(state, telemetry::kMemoryMhz.name, query("nvmlDeviceGetClockInfo", handle_, kMemoryClock));
  put(state, telemetry::kTemperature.name, query("nvmlDeviceGetTemperature", handle_, kDieSensor));
  put(state, telemetry::kPower.name, watts(query("nvmlDeviceGetPowerUsage", handle_)));
  auto mask = query<unsigned long long>("nvmlDeviceGetCurrentClocksEventReasons", handle_);
  if (!mask) mask = query<unsigned long long>("nvmlDeviceGetCurrentClocksThrottleReasons", handle_);
  if (mask) state[telemetry::kThrottleReasons.name] = throttle_reason_names(*mask);
  return state;
}

Fields NvmlDevice::error_counters() const {
  using namespace telemetry;
  constexpr int kCorrected = 0;
  constexpr int kUncorrected = 1;
  constexpr int kSinceDriverLoad = 0;
  if (handle_ == nullptr) return {};
  Fields counters = nvlink_error_counters();
  for (const auto& [counter, kind] :
       {std::pair{kEccCorrected, kCorrected}, {kEccUncorrected, kUncorrected}}) {
    put(counters, counter.name,
        query<unsigned long long>("nvmlDeviceGetTotalEccErrors", handle_, kind, kSinceDriverLoad));
  }
  if (unsigned corrected = 0, uncorrected = 0, pending = 0, failed = 0;
      call("nvmlDeviceGetRemappedRows", handle_, &corrected, &uncorrected, &pending, &failed)) {
    counters.insert({kRowsCorrected(corrected), kRowsUncorrected(uncorrected),
                     kRemapPending(pending), kRemapFailed(failed)});
  } else {  // before Ampere, pages are retired
    put(counters, kRemapPending.name, query("nvmlDeviceGetRetiredPagesPendingStatus", handle_));
  }
  put(counters, kPcieReplays.name, query("nvmlDeviceGetPcieReplayCounter", handle_));
  return counters;
}

Number NvmlDevice::energy_joules() const {
  const auto millijoules =
      query<unsigned long long>("nvmlDeviceGetTotalEnergyConsumption", handle_);
  return millijoules ? Number(static_cast<double>(*millijoules) / 1000) : Number();
}

std::optional<unsigned> NvmlDevice::pcie_generation() const {
  return query("nvmlDeviceGetCurrPcieLinkGeneration", handle_);
}

std::optional<unsigned> NvmlDevice::pcie_width() const {
  return query("nvmlDeviceGetCurrPcieLinkWidth", handle_);
}

Number NvmlDevice::pcie_traffic_gb_s() const {
  constexpr int kSent = 0;
  constexpr int kReceived = 1;
  // Each count takes 20 ms.
  const auto count = [this](int way) { return query("nvmlDeviceGetPcieThroughput", handle_, way); };
  auto sent = std::async(std::launch::async, count, kSent);
  const auto received = count(kReceived);
  const auto kb_s = std::max(sent.get(), received);
  return kb_s ? Number(*kb_s * 1e-6) : Number();
}

std::optional<std::string> nvml_driver_version() {
  return query_text("nvmlSystemGetDriverVersion");
}

std::string throttle_reason_names(unsigned long long mask) {
  constexpr std::array kNames{"idle",        "application_clocks", "power_cap",
                              "hw_slowdown", "sync_boost",         "sw_thermal",
                              "hw_thermal",  "hw_power_brake",     "display_clocks",
                              "board_limit", "reliability"};
  std::vector<std::string> names;
  for (std::size_t bit = 0; mask != 0; ++bit, mask >>= 1U) {
    if ((mask & 1U) == 0) continue;
    names.push_back(bit < kNames.size() ? kNames[bit] : "bit" + std::to_string(bit));
  }
  return joined(names, ",");
}

}  // namespace warpgauge
