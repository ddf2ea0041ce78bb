#include "tensor/library_problem.hpp"

#include <cmath>
#include <cstring>

#include "tensor/tensor_problem.hpp"

namespace warpgauge::cublaslt {
namespace {

constexpr std::size_t kScratchBytes = 32 * kMiB, kScaleBytes = 16 * kMiB;

std::size_t input_bytes(const Type& type, Shape shape) {
  return (shape.m + shape.n) * shape.k * type.input.bits / 8;
}

}  // namespace

std::size_t bytes_needed(const Type& type, Shape shape) {
  return kScratchBytes + kScaleBytes + input_bytes(type, shape) +
         (shape.m * shape.n * type.output.bits / 8);
}

Problem::Problem(const Gpu& gpu, const Type& type) : gpu_(gpu), type_(type) {
  constexpr std::size_t kPeriod = 2 * 65521;  // whole bytes of FP4, and no multiple of a row
  values_ = make_values(kPeriod, 1, type.input, TensorData::random);
  for (double& value : values_) value = type.input.decode(type.input.encode(value));
  period_ = type.input.packed(values_);
}

Operands Problem::load(Shape shape) const {
  const Region memory = gpu_.workspace().first(bytes_needed(type_, shape));
  std::byte* scales = memory.data + kScratchBytes;
  std::byte* a = scales + kScaleBytes;
  const std::size_t bytes = input_bytes(type_, shape);
  check(cudaMemsetAsync(scales, type_.input.scale_code, kScaleBytes, gpu_.stream()), "set scales");
  gpu_.upload(a, period_);
  for (std::size_t filled = period_.size(); filled < bytes; filled *= 2) {
    check(cudaMemcpyAsync(a + filled, a, std::min(filled, bytes - filled), cudaMemcpyDeviceToDevice,
                          gpu_.stream()),
          "fill operands");
  }
  gpu_.clear(a + bytes, shape.m * shape.n * type_.output.bits / 8);
  return {a, a + (shape.m * shape.k * type_.input.bits / 8), scales, a + bytes,
          memory.first(kScratchBytes)};
}

// Along D's diagonal, to its last element. The margin is for FP8's short sums, and is a tenth of
// the error of a wrong operand.
bool Problem::is_right(Shape shape, const void* d) const {
  constexpr std::size_t kElements = 16;
  const std::size_t width = type_.output.bits / 8;
  for (std::size_t i = 1; i <= kElements; ++i) {
    const std::size_t row = ((i * shape.m) - 1) / kElements;
    const std::size_t column = ((i * shape.n) - 1) / kElements;
    double sum = 0;
    double squares = 0;
    for (std::size_t at = 0; at < shape.k; ++at) {
      const double term = type_.input.scaling() * value((row * shape.k) + at) *
                          value(((shape.m + column) * shape.k) + at);
      sum += term;
      squares += term * term;
    }
    const auto bytes =
        gpu_.fetch(static_cast<const std::byte*>(d) + (((column * shape.m) + row) * width), width);
    std::uint64_t code = 0;
    std::memcpy(&code, bytes.data(), width);
    if (std::abs(type_.output.decode(code) - sum) > 0.1 * (std::sqrt(squares) + std::abs(sum)))
      return false;
  }
  return true;
}

}  // namespace warpgauge::cublaslt
