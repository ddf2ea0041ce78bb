// Ordinary kernels' measured times beside what a profile predicts for them.
#pragma once

#include <warpgauge/workload.hpp>

#include "profile/profile.hpp"
#include "run/supervisor.hpp"
#include "samples/records.hpp"

namespace warpgauge {

inline constexpr int kVerificationSchema = 1;
inline constexpr const char* kVerificationFile = "verify.json";

struct TimedKernel {
  std::string name;
  Workload workload;
  double measured_us;
  std::string set{};  // a word of verify::kSet; empty in a file of 0.2.0
};

struct KernelTimes {
  Device device{};  // what tells one kind of GPU from another
  std::vector<TimedKernel> kernels{};
  std::vector<Gap> gaps{};
  std::string no_library{};  // why there are none of its products, which is no gap
};

// The times in a verify.json. Throws InputError.
KernelTimes parse_kernel_times(std::string_view text);

// As verify.json. A kernel that the profile cannot predict has a null, with a reason.
Json verification_of(const Profile& profile, const KernelTimes& times);

std::string render_verification(const Json& verification);

// Runs the kernels on one GPU. Throws MeasureError if that is interrupted, or stays disturbed.
KernelTimes time_kernels(const WorkerCommand& worker, const Device& gpu);

}  // namespace warpgauge
