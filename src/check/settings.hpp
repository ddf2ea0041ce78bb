// What an operator sets up alike on like GPUs.
#pragma once

#include <array>

namespace warpgauge {

struct SettingInfo {
  const char* word;  // in a policy
  const char* key;   // of its rulings: the profile's part, and then the member
  const char* name;
};

inline constexpr std::array kSettings{
    SettingInfo{"driver", "run.driver_version", "Driver"},
    SettingInfo{"vbios", "device.vbios", "VBIOS"}, SettingInfo{"ecc", "device.ecc", "ECC"},
    SettingInfo{"power_limit_w", "device.power_limit_w", "Power limit, W"}};

}  // namespace warpgauge
