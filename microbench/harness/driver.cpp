#include "harness/driver.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "base/text.hpp"
#include "harness/cuda_check.hpp"

namespace warpgauge {
namespace {

// A line reads "ptxas application ptx input, line 61; error   : Unknown modifier '.x'".
std::string complaints_in(std::string_view log) {
  std::vector<std::string> complaints;
  for (const std::string_view line : split(log, '\n')) {
    const std::size_t colon = line.find(": ");
    if (colon == std::string_view::npos || line.find("aborted") != std::string_view::npos) continue;
    const std::string complaint(trim(line.substr(colon + 2)));
    if (std::ranges::count(complaints, complaint) == 0) complaints.push_back(complaint);
  }
  return first_few(complaints, 3);
}

}  // namespace

void* driver_function(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  void* function = library == nullptr ? nullptr : dlsym(library, name);
  if (function == nullptr) throw MeasureError(std::string("the driver lacks ") + name);
  return function;
}

// The runtime numbers its errors as the driver does.
void check(CUresult result, const char* action) { check(static_cast<cudaError_t>(result), action); }

std::string assemble(const std::string& ptx) {
  std::vector<char> log(std::size_t{1} << 20U);
  std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
  CUlinkState state = nullptr;
  check(WARPGAUGE_DRIVER(cuLinkCreate)(options.size(), options.data(), values.data(), &state),
        "start the driver's assembler");
  const std::shared_ptr<CUlinkState_st> owner(state, WARPGAUGE_DRIVER(cuLinkDestroy));
  std::string text = ptx;
  const CUresult result = WARPGAUGE_DRIVER(cuLinkAddData)(state, CU_JIT_INPUT_PTX, text.data(),
                                                          text.size() + 1, "", 0, nullptr, nullptr);
  if (result == CUDA_ERROR_INVALID_PTX) throw NotAssembled(complaints_in(log.data()));
  check(result, "assemble PTX");
  void* cubin = nullptr;
  std::size_t bytes = 0;
  check(WARPGAUGE_DRIVER(cuLinkComplete)(state, &cubin, &bytes), "link PTX");
  return {static_cast<const char*>(cubin), bytes};
}

Module::Module(std::string cubin) : cubin_(std::make_shared<const std::string>(std::move(cubin))) {
  CUmodule loaded = nullptr;
  check(WARPGAUGE_DRIVER(cuModuleLoadData)(&loaded, cubin_->data()), "load kernels");
  module_.reset(loaded, WARPGAUGE_DRIVER(cuModuleUnload));
}

void Module::launch(const std::string& kernel, CUstream stream, unsigned blocks, unsigned threads,
                    void* argument) const {
  CUfunction function = nullptr;
  check(WARPGAUGE_DRIVER(cuModuleGetFunction)(&function, module_.get(), kernel.c_str()),
        "load a kernel");
  check(WARPGAUGE_DRIVER(cuLaunchKernel)(function, blocks, 1, 1, threads, 1, 1, 0, stream,
                                         &argument, nullptr),
        "launch a kernel");
}

}  // namespace warpgauge
