// What only the driver's own interface offers: its assembler, modules and tensor maps. The library
// is loaded at run time, so that the program starts where there is none.
#pragma once

#include <cuda.h>

#include <memory>
#include <string>

#include "base/error.hpp"

namespace warpgauge {

// Throws MeasureError.
void* driver_function(const char* name);
void check(CUresult result, const char* action);

// WARPGAUGE_DRIVER(cuInit)(0), in the version that cuda.h means by that name.
#define WARPGAUGE_TEXT(name) #name
#define WARPGAUGE_DRIVER(name) \
  reinterpret_cast<decltype(&(name))>(::warpgauge::driver_function(WARPGAUGE_TEXT(name)))

// With the assembler's own words, each complaint once.
struct NotAssembled : MeasureError {
  using MeasureError::MeasureError;
};

// A cubin for the current GPU.
std::string assemble(const std::string& ptx);

// A cubin, loaded on the current GPU.
class Module {
 public:
  explicit Module(std::string cubin);

  [[nodiscard]] const std::string& cubin() const { return *cubin_; }

  // For a kernel with one parameter.
  void launch(const std::string& kernel, CUstream stream, unsigned blocks, unsigned threads,
              void* argument) const;

 private:
  std::shared_ptr<const std::string> cubin_;  // the driver reads it as it loads each kernel
  std::shared_ptr<CUmod_st> module_;
};

}  // namespace warpgauge
