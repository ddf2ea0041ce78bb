// An NVML that answers few queries, as in a container. It has two GPUs, in another order than their
// addresses: a vGPU, and one in MIG mode. The system is in confidential-computing mode.
#include <array>
#include <string_view>

namespace {

constexpr int kNotSupported = 3;
constexpr int kNotFound = 6;

struct Device {
  std::string_view address;
  unsigned milliwatts;
  bool is_vgpu;
};
constexpr std::array kDevices{Device{"0000:9A:00.0", 300'000, true},
                              Device{"0000:18:00.0", 700'000, false}};

}  // namespace

extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* address, const Device** handle) {
  for (const Device& device : kDevices) {
    if (device.address != address) continue;
    *handle = &device;
    return 0;
  }
  return kNotFound;
}

int nvmlDeviceGetEnforcedPowerLimit(const Device* device, unsigned* milliwatts) {
  *milliwatts = device->milliwatts;
  return 0;
}

// What a failed call leaves behind must not be taken for an answer.
int nvmlDeviceGetTemperature(const Device* /*device*/, int /*sensor*/, unsigned* celsius) {
  *celsius = 999;
  return kNotSupported;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(const Device* /*device*/, unsigned long long* mask) {
  *mask = 0x24;
  return 0;
}

int nvmlDeviceGetVirtualizationMode(const Device* device, int* mode) {
  *mode = device->is_vgpu ? 2 : 1;
  return 0;
}

int nvmlDeviceGetMigMode(const Device* device, unsigned* current, unsigned* pending) {
  *current = *pending = device->is_vgpu ? 0 : 1;
  return 0;
}

int nvmlDeviceGetTemperatureThreshold(const Device* /*device*/, int which, unsigned* celsius) {
  constexpr int kHardwareSlowdown = 1;
  *celsius = 92;
  return which == kHardwareSlowdown ? 0 : kNotSupported;
}

int nvmlDeviceGetPciInfo_v3(const Device* /*device*/, unsigned* info) {
  info[7] = 0x233010DE;
  return 0;
}

int nvmlDeviceGetTotalEccErrors(const Device* /*device*/, int kind, int since,
                                unsigned long long* count) {
  *count = 5'000'000'000 + kind;
  return since == 0 ? 0 : kNotSupported;
}

int nvmlDeviceGetRetiredPagesPendingStatus(const Device* /*device*/, unsigned* pending) {
  *pending = 1;
  return 0;
}

int nvmlSystemGetConfComputeSettings(unsigned* settings) {
  constexpr int kWrongVersion = 25;
  settings[4] = 1;
  return settings[0] == 0x1000014 ? 0 : kWrongVersion;
}

int nvmlSystemGetConfComputeState(unsigned* state) {
  state[1] = 1;
  return 0;
}
}
