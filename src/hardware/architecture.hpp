// What no query tells of a compute capability.
#pragma once

#include <array>

namespace warpgauge {

// The most operations of one SM per cycle, dense; 0 where there is none, or it is not known.
struct SmRates {
  double fp64, fp32, fp16, bf16, tensor_fp64, tensor_tf32, tensor_fp16, tensor_bf16, tensor_fp8,
      tensor_int8, tensor_mxfp8 = 0, tensor_fp6 = 0, tensor_fp4 = 0;
};

// Of the generation's best-connected board; all 0 where it has no NVLink, or that is not known.
struct NvlinkGeneration {
  unsigned links;
  double link_gb_s;     // one way
  unsigned mesh_peers;  // the most GPUs that those links reach with no switch
};

struct Architecture {
  enum TensorInstruction { unknown, mma_sync, wgmma, tcgen05 };

  // Half-width: an FP32 instruction takes two cycles, in which integer and FP16 pipes of their own
  // can work. Full-width: FP32 alone can take every issue slot.
  enum Pipes { half_width, full_width };

  unsigned capability;               // 90 for 9.0
  TensorInstruction fastest_tensor;  // FP64 has mma.sync alone
  Pipes pipes;
  unsigned shared_unit_bytes;   // in which a block is given shared memory
  unsigned least_carveout_kib;  // above none
  SmRates per_cycle;
  NvlinkGeneration nvlink{};
  // FP16's and BF16's ceiling by mma.sync, where a faster instruction exists and it is known.
  double mma_sync_per_cycle = 0;
  // The same by the shape of half the depth, which PTX for 7.5 has.
  double turing_mma_per_cycle = 0;
};

// The rates are from the throughput tables of NVIDIA's CUDA Programming and Best Practices Guides.
// Tensor rates are datasheet rates over SMs and clock, and for 12.1 one measurement of a GB10.
// mma.sync's are measured: by warpgauge for 9.0, and by others on B200 and B300.
// clang-format off
inline constexpr auto kArchitectures = std::to_array<Architecture>({
    { 70, Architecture::mma_sync, Architecture::half_width, 256, 32, { 64, 128, 256, 0,   0,    0, 1024,    0,     0,     0}, { 6, 25, 4}},
    { 75, Architecture::mma_sync, Architecture::half_width, 256, 32, {  4, 128, 256, 0,   0,    0, 1024,    0,     0,  2048}, { 2, 25, 1}},
    { 80, Architecture::mma_sync, Architecture::half_width, 128,  8, { 64, 128, 512, 0, 128, 1024, 2048, 2048,     0,  4096}, {12, 25, 3}},
    { 86, Architecture::mma_sync, Architecture::full_width, 128,  8, {  4, 256, 256, 0,   0,  512, 1024, 1024,     0,  2048}, { 4, 14.0625, 1}},
    { 87, Architecture::mma_sync, Architecture::full_width, 128,  8, {  4, 256,   0, 0,   0,    0,    0,    0,     0,  4096}},
    { 89, Architecture::mma_sync, Architecture::full_width, 128,  8, {  4, 256, 256, 0,   0,  512, 1024, 1024,  2048,  2048}},
    { 90, Architecture::wgmma,    Architecture::full_width, 128,  8, {128, 256, 512, 0, 256, 2048, 4096, 4096,  8192,  8192}, {18, 25, 3}, 4096 * 2 / 3.0, 2048},
    {100, Architecture::tcgen05,  Architecture::full_width, 128,  8, {128, 256, 256, 0, 128, 4096, 8192, 8192, 16384, 16384, 16384, 16384, 32768}, {18, 50, 3}, 2048},
    {103, Architecture::tcgen05,  Architecture::full_width, 128,  8, {  4, 256, 256, 0,   0, 4096, 8192, 8192, 16384,     0, 16384, 16384,     0}, {18, 50, 3}, 2048},
    {110, Architecture::tcgen05,  Architecture::full_width, 128,  8, {  4, 256, 256, 0,   0,    0,    0,    0,     0,     0}},
    {120, Architecture::mma_sync, Architecture::full_width, 128,  8, {  4, 256, 256, 0,   0,  512, 1024, 1024,  2048,  2048,  2048,  2048,  4096}},
    {121, Architecture::mma_sync, Architecture::full_width, 128,  8, {  4, 256, 256, 0,   0,    0,    0, 1024,  2048,     0}},
});
// clang-format on

// A capability with no row is like the others of its generation, if there are any, but has no
// rates.
constexpr Architecture architecture_of(unsigned capability) {
  Architecture found{capability, Architecture::unknown, Architecture::full_width, 128, 8, {}};
  for (const Architecture& row : kArchitectures) {
    if (row.capability == capability) return row;
    if (row.capability / 10 == capability / 10)
      found = {
          capability, row.fastest_tensor, row.pipes, row.shared_unit_bytes, row.least_carveout_kib,
          {}};
  }
  return found;
}

}  // namespace warpgauge
