#pragma once

#include <nvtx3/nvToolsExt.h>

#include <string>

namespace warpgauge {

// Names a scope in a profiler.
class NvtxRange {
 public:
  explicit NvtxRange(const std::string& name) { nvtxRangePushA(name.c_str()); }
  NvtxRange(const NvtxRange&) = delete;
  NvtxRange& operator=(const NvtxRange&) = delete;
  ~NvtxRange() { nvtxRangePop(); }
};

}  // namespace warpgauge
