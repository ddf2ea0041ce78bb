// Which build of the kernels the driver chose. It may be older than the GPU: PTX for sm_75 runs
// everywhere, but holds none of the later instructions.
#pragma once

namespace warpgauge {

struct LoadedCode {
  unsigned architecture;  // 75, 90, 120
  bool wgmma;             // sm_90a alone has it
};

// What this pass of the compiler targets; nothing in the host's pass.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
constexpr LoadedCode kCompiledCode{90, true};
#elif defined(__CUDA_ARCH__)
constexpr LoadedCode kCompiledCode{__CUDA_ARCH__ / 10, false};
#else
constexpr LoadedCode kCompiledCode{0, false};
#endif

// On the current GPU.
LoadedCode read_loaded_code();

}  // namespace warpgauge
