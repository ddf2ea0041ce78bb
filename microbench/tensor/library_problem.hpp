// A product for cuBLASLt in the workspace, and its check. A and then B are one run of values that
// repeats.
#pragma once

#include "harness/gpu.hpp"
#include "tensor/cublaslt.hpp"

namespace warpgauge::cublaslt {

std::size_t bytes_needed(const Type& type, Shape shape);

class Problem {
 public:
  Problem(const Gpu& gpu, const Type& type);

  [[nodiscard]] Operands load(Shape shape) const;
  [[nodiscard]] bool is_right(Shape shape, const void* d) const;

 private:
  [[nodiscard]] double value(std::size_t at) const { return values_[at % values_.size()]; }

  const Gpu& gpu_;
  Type type_;
  std::vector<double> values_;
  std::vector<std::byte> period_;
};

}  // namespace warpgauge::cublaslt
