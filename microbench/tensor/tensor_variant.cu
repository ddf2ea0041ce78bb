#include <algorithm>

#include "harness/require.hpp"
#include "tensor/tensor_choice.hpp"
#include "tensor/tensor_variant.cuh"

namespace warpgauge {

std::vector<Variant> all_variants(const Target& target) {
  auto kernels = mma_kernels(target.code.architecture);
  if (target.code.wgmma) std::ranges::copy(wgmma_kernels(), std::back_inserter(kernels));
  std::vector<Variant> variants;
  variants.reserve(kernels.size());
  const auto native = mma_kernels(target.architecture);
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const TensorKernel& kernel = kernels[i];
    variants.push_back(
        {kernel,
         is_fastest(kernel.instruction, kernel.shape.format, target.architecture, target.code),
         i < native.size() && native[i].architecture > kernel.architecture});
  }
  return variants;
}

TensorMemory upload(const Gpu& gpu, const TensorProblem& problem, const Region& place) {
  std::byte* base = place.first(3 * kOperandBytes).data;
  gpu.upload(base, problem.shape.format.packed(problem.a));
  gpu.upload(base + kOperandBytes, problem.shape.format.packed(problem.b));
  gpu.clear(base + (2 * kOperandBytes), kOperandBytes);
  return {base, base + kOperandBytes, reinterpret_cast<double*>(base + (2 * kOperandBytes))};
}

std::vector<double> expected_sums(const TensorProblem& problem, Rounds rounds) {
  const unsigned passes = rounds.total() * kTensorUnroll / kTiles;
  auto sums = problem.product();
  for (double& sum : sums) sum *= passes;
  return sums;
}

TensorMemory check_and_load(const Gpu& gpu, const Variant& variant, TensorKernel::Function function,
                            TensorData data) {
  require_code(gpu, variant.kernel.architecture, variant.name());
  if (function == nullptr && variant.unproven) throw lacking("this GPU has no " + variant.name());
  if (function == nullptr) {
    // With wgmma the type has its figure; without, the GPU's own instruction has no probe.
    throw Unmeasurable(gpu.code.wgmma ? Gap::Cause::not_applicable : Gap::Cause::skipped,
                       "mma.sync only emulates FP8 on this GPU");
  }
  constexpr Rounds kRounds{1, 0, 1};
  const TensorProblem problem(variant.kernel.shape, TensorData::small_integers);
  const TensorMemory memory = upload(gpu, problem, gpu.workspace());
  const std::size_t shared_bytes = variant.kernel.shared_bytes;
  if (shared_bytes > 0) allow_shared(function, shared_bytes);
  launch(function, {gpu.stream(), 1, variant.kernel.group_threads, shared_bytes}, memory, kRounds,
         gpu.results<LoopTiming>());
  const auto expected = expected_sums(problem, kRounds);
  if (gpu.fetch(memory.d, expected.size()) != expected) {
    if (variant.unproven) throw unproven_result(variant.name());
    throw CorruptCopy(variant.name() + " gave another result than the host");
  }
  return upload(gpu, {variant.kernel.shape, data}, gpu.workspace());
}

}  // namespace warpgauge
