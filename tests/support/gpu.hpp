// What the tests that need a GPU share.
#pragma once

#include <iostream>

#include "harness/cuda_check.hpp"
#include "support/profiles.hpp"
#include "support/shell.hpp"

namespace warpgauge {

// Catch2 2 cannot skip, so CTest looks for this word. It makes no context on the GPU.
inline bool lacks_gpu() {
  int count = 0;
  if (succeeded(cudaGetDeviceCount(&count)) && count > 0) return false;
  std::cout << "needs-a-GPU\n";
  return true;
}

// A script that ends with one run of the first GPU.
struct GpuRun {
  explicit GpuRun(const std::string& script)
      : result(shell(script)), profile(read(shell, result)) {}

  Shell shell;
  ShellResult result;
  Profile profile;

 private:
  static Profile read(const Shell& shell, const ShellResult& result) {
    const ShellResult stored = shell("cat runs/*/*/gpu0/profile.json");
    if (stored.code != 0) throw std::runtime_error("the run left no profile: " + result.err);
    return parse_profile(stored.out);
  }
};

}  // namespace warpgauge
