// Random data draws the most power, but the host cannot repeat its rounding, and a long sum loses
// the low bits of each term. So it is held against the GPU's own first result, and small integers,
// which lose nothing, against the host's.
#include <algorithm>

#include "soak/products.hpp"
#include "soak/wrong_bits.cuh"
#include "tensor/tensor_variant.cuh"

namespace warpgauge {
namespace {

constexpr double kProductSeconds = 6e-3;
// Their sums stay below 2^24.
constexpr unsigned kExactIterations = 256;

// A block for each group. It spoils what it has checked, so that a product that stores nothing
// fails.
__global__ void check_sums(std::uint64_t* sums, const std::uint64_t* expected, unsigned count,
                           WrongBits* wrong) {
  sums += std::size_t{blockIdx.x} * count;
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
    wrong->note(sums[i] ^ expected[i], blockIdx.x);
    sums[i] = ~expected[i];
  }
}

struct CheckedProduct {
  const Gpu& gpu;
  Variant variant;
  TensorMemory memory;  // every group keeps its sums
  double* expected;
  Rounds rounds;

  [[nodiscard]] unsigned groups_per_sm() const {
    return kTensorThreads / variant.kernel.group_threads;
  }
  [[nodiscard]] unsigned sums() const { return variant.kernel.shape.m * variant.kernel.shape.n; }

  [[nodiscard]] Reading multiply() const {
    return work_per_cycle(gpu, variant.kernel.overlapped, {gpu.sm_count, kTensorThreads}, rounds,
                          variant.kernel.shape.operations() * kTensorUnroll * groups_per_sm(),
                          memory);
  }

  Reading operator()(const std::string& when) const {
    const Reading reading = multiply();
    launch(check_sums, {gpu.stream(), memory.kept_groups, 256},
           reinterpret_cast<std::uint64_t*>(memory.d),
           reinterpret_cast<const std::uint64_t*>(expected), sums(), WrongBits::cleared_on(gpu));
    if (const WrongBits wrong = WrongBits::fetched_from(gpu); wrong.words > 0) {
      throw CorruptCopy(variant.name() + " gave " + std::to_string(wrong.words) + " wrong sum(s) " +
                        when + ", the last in block " +
                        std::to_string(wrong.last_place / groups_per_sm()));
    }
    return reading;
  }
};

}  // namespace

Products prepare_products(const Gpu& gpu) {
  const auto variants = all_variants(gpu);
  const Variant& variant = *std::ranges::find_if(variants, [&](const Variant& each) {
    return is_headline(gpu, each) && each.kernel.shape.format.type == usual_type(gpu);
  });
  const TensorShape& shape = variant.kernel.shape;
  check_and_load(gpu, variant, variant.kernel.overlapped, TensorData::zeros);

  // Two problems' operands and expected sums, and then all groups' sums.
  constexpr std::size_t kProblemBytes = 3 * kOperandBytes;
  const unsigned groups = gpu.sm_count * kTensorThreads / variant.kernel.group_threads;
  const Region sums =
      gpu.workspace().part(2 * kProblemBytes, sizeof(double) * groups * shape.m * shape.n);
  const auto product_of = [&](const TensorProblem& problem, std::size_t offset) {
    const TensorMemory one = upload(gpu, problem, gpu.workspace().part(offset, kProblemBytes));
    return CheckedProduct{gpu,
                          variant,
                          {one.a, one.b, reinterpret_cast<double*>(sums.data), groups},
                          one.d,
                          {2, 2, kExactIterations}};
  };

  CheckedProduct random = product_of({shape, TensorData::random}, 0);
  random.rounds.timed = static_cast<unsigned>(
      std::clamp(kExactIterations * kProductSeconds / random.multiply().seconds, 16.0, 1e6));
  static_cast<void>(random.multiply());
  gpu.upload(random.expected, gpu.fetch(random.memory.d, random.sums()));

  const TensorProblem integers(shape, TensorData::small_integers);
  const CheckedProduct exact = product_of(integers, kProblemBytes);

  gpu.upload(exact.expected, expected_sums(integers, exact.rounds));
  return {random, exact, variant.fields(), (2 * kProblemBytes) + sums.bytes};
}

}  // namespace warpgauge
