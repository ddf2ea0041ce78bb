// What the commands verify and access ask of a worker. No run holds these, and no figure needs
// them.
#pragma once

#include "topics/probe.hpp"

// clang-format off
namespace warpgauge {

namespace verify {
inline constexpr Param<std::string> kKernel{"kernel"}, kWorkload{"workload"};
// Whether a kernel helped to shape the model, was chosen after it was settled, or is cuBLASLt's.
inline constexpr Choice kSet{"set", "shaping", "held_out", "library"};
inline constexpr Probe kKernels{"verify", "verify/1", "us", Reach::host, Effort::normal, {kKernel, kWorkload}, "ordinary kernels"};
inline constexpr Probe kProducts{"verify.library", "verify/1", "us", Reach::host, Effort::normal, {kKernel, kWorkload}, "products by cuBLASLt"};
}  // namespace verify

namespace patterns {
inline constexpr Param kNumber{"pattern"};  // its place among the task's inputs
// "one_bank" has all lanes in one bank of shared memory, and so shows how long a pass takes.
inline constexpr Choice kLevel{"level", "shared", "one_bank", "l1", "l2", "dram"};
inline constexpr Probe kShared{"access.shared", "access/1", "cycles", Reach::local, Effort::normal, {kLevel}, "a warp's pattern in shared memory"};
inline constexpr Probe kGlobal{"access.global", "access/1", "GB/s", Reach::local, Effort::normal, {kNumber, kLevel}, "a warp's pattern at each level of global memory"};
}  // namespace patterns

inline constexpr std::array kProbesOnRequest{&verify::kKernels, &verify::kProducts, &patterns::kShared, &patterns::kGlobal};

}  // namespace warpgauge
