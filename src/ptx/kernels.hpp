// The two kernels of each form, as PTX.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "ptx/form.hpp"

namespace warpgauge::ptx {

// What each of them takes. data/timed-loop.ptx reads it by offset.
struct LoopArguments {
  void* timings = nullptr;
  std::array<unsigned, 3> rounds{};
  std::array<unsigned, 3> rival_rounds{};
  unsigned choice = 0;  // the rival, from 1
  unsigned zero = 0;
  std::array<std::uint64_t, kMostVariables> values{};
};
static_assert(sizeof(LoopArguments) == 296);

inline constexpr unsigned kRivalSteps = 32;

// One warp runs the first. In the second, every other warp of each scheduler runs the chosen rival,
// if there is one.
std::string latency_kernel_name(const Form& form);
std::string throughput_kernel_name(const Form& form);
std::string form_kernels(const Form& form);

// `cuda_version` is the assembler's, as 12040.
std::string module_header(unsigned cuda_version, unsigned architecture);

}  // namespace warpgauge::ptx
