// A tensor kernel as one GPU runs it, and its check against the host.
#pragma once

#include <string>
#include <vector>

#include "tensor/tensor_kernel.cuh"

namespace warpgauge {

struct Variant {
  TensorKernel kernel;
  bool fastest;
  bool older_shape;  // than code built for this GPU would use
  bool unproven = false;

  [[nodiscard]] std::string name() const {
    return std::string(kernel.shape.sparse ? "sparse " : "") + kernel.shape.format.type.word + ' ' +
           kernel.instruction.word;
  }
  [[nodiscard]] Fields fields() const {
    Fields all{kernel.shape.format.type, kernel.instruction, tensor::kSparse(kernel.shape.sparse),
               tensor::kFastest(fastest)};
    if (older_shape) all.insert(tensor::kOlderShape(true));
    return all;
  }
};

// Those that have run on their hardware.
std::vector<Variant> all_variants(const Target& target);

// Dense, and the best instruction that there is a probe for.
inline bool is_headline(const Target& target, const Variant& variant) {
  return !variant.kernel.shape.sparse && (variant.fastest || !target.code.wgmma);
}

// The type that a long load multiplies.
inline Option usual_type(const Target& target) {
  return target.code.architecture >= 80 ? kBf16.type : kFp16.type;
}

// Each of A, B and one group's D takes this much.
inline constexpr std::size_t kOperandBytes = 256 * kKiB;

// Puts A, B and a cleared D at the start of `place`.
TensorMemory upload(const Gpu& gpu, const TensorProblem& problem, const Region& place);

// What D holds after those rounds.
std::vector<double> expected_sums(const TensorProblem& problem, Rounds rounds);

// Returns the data to time the kernel on. Throws CorruptCopy or Unmeasurable.
TensorMemory check_and_load(const Gpu& gpu, const Variant& variant, TensorKernel::Function function,
                            TensorData data);

}  // namespace warpgauge
