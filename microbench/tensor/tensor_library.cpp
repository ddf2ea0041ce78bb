// cuBLASLt's best product of each type: the tensor figure for a GPU whose own instruction has no
// proven probe. Like a burst, each sample follows a rest. Part of the product is held to the
// host's.
#include <cmath>
#include <cstring>

#include "harness/plan.hpp"
#include "tensor/cublaslt.hpp"
#include "tensor/tensor_choice.hpp"

namespace warpgauge {
namespace {

using cublaslt::Shape;

constexpr std::size_t kScratchBytes = 32 * kMiB, kScaleBytes = 16 * kMiB;
constexpr Shape kPilot{2048, 2048, 2048}, kLeastTelling{4096, 4096, 4096};

// Squares, and shapes whose tiles come out as whole waves of the SMs.
std::vector<Shape> shapes_for(const Target& target) {
  const std::size_t sms = target.sm_count;
  std::vector<Shape> shapes{kLeastTelling, {32 * sms, 4096, 8192}};
  if (target.effort == Effort::quick) return shapes;
  shapes.insert(shapes.end(),
                {{8192, 8192, 8192}, {64 * sms, 8192, 4096}, {16 * sms, 8192, 16384}});
  return shapes;
}

std::size_t input_bytes(const cublaslt::Type& type, Shape shape) {
  return (shape.m + shape.n) * shape.k * type.input.bits / 8;
}
std::size_t bytes_needed(const cublaslt::Type& type, Shape shape) {
  return kScratchBytes + kScaleBytes + input_bytes(type, shape) +
         (shape.m * shape.n * type.output.bits / 8);
}

// A product in the workspace. A and then B are one run of values that repeats.
class Problem {
 public:
  Problem(const Gpu& gpu, const cublaslt::Type& type) : gpu_(gpu), type_(type) {
    constexpr std::size_t kPeriod = 2 * 65521;  // whole bytes of FP4, and no multiple of a row
    values_ = make_values(kPeriod, 1, type.input, TensorData::random);
    for (double& value : values_) value = type.input.decode(type.input.encode(value));
    period_ = type.input.packed(values_);
  }

  [[nodiscard]] cublaslt::Operands load(Shape shape) const {
    const Region memory = gpu_.workspace().first(bytes_needed(type_, shape));
    std::byte* scales = memory.data + kScratchBytes;
    std::byte* a = scales + kScaleBytes;
    const std::size_t bytes = input_bytes(type_, shape);
    check(cudaMemsetAsync(scales, type_.input.scale_code, kScaleBytes, gpu_.stream()),
          "set scales");
    gpu_.upload(a, period_);
    for (std::size_t filled = period_.size(); filled < bytes; filled *= 2) {
      check(cudaMemcpyAsync(a + filled, a, std::min(filled, bytes - filled),
                            cudaMemcpyDeviceToDevice, gpu_.stream()),
            "fill operands");
    }
    gpu_.clear(a + bytes, shape.m * shape.n * type_.output.bits / 8);
    return {a, a + (shape.m * shape.k * type_.input.bits / 8), scales, a + bytes,
            memory.first(kScratchBytes)};
  }

  // Along D's diagonal, to its last element. The margin is for FP8's short sums, and is a tenth of
  // the error of a wrong operand.
  [[nodiscard]] bool is_right(Shape shape, const void* d) const {
    constexpr std::size_t kElements = 16;
    const std::size_t width = type_.output.bits / 8;
    for (std::size_t i = 1; i <= kElements; ++i) {
      const std::size_t row = (i * shape.m / kElements) - 1;
      const std::size_t column = (i * shape.n / kElements) - 1;
      double sum = 0;
      double squares = 0;
      for (std::size_t at = 0; at < shape.k; ++at) {
        const double term = type_.input.scaling() * value((row * shape.k) + at) *
                            value(((shape.m + column) * shape.k) + at);
        sum += term;
        squares += term * term;
      }
      const auto bytes = gpu_.fetch(
          static_cast<const std::byte*>(d) + (((column * shape.m) + row) * width), width);
      std::uint64_t code = 0;
      std::memcpy(&code, bytes.data(), width);
      if (std::abs(type_.output.decode(code) - sum) > 0.1 * (std::sqrt(squares) + std::abs(sum)))
        return false;
    }
    return true;
  }

 private:
  [[nodiscard]] double value(std::size_t at) const { return values_[at % values_.size()]; }

  const Gpu& gpu_;
  cublaslt::Type type_;
  std::vector<double> values_;
  std::vector<std::byte> period_;
};

struct Candidate {
  Shape shape;
  unsigned algorithm;

  [[nodiscard]] Fields fields() const {
    return {tensor::kM(static_cast<double>(shape.m)), tensor::kN(static_cast<double>(shape.n)),
            tensor::kK(static_cast<double>(shape.k)), tensor::kAlgorithm(algorithm)};
  }
};

Trial prepare(const Gpu& gpu, const Scout& scout, const cublaslt::Library& library,
              const cublaslt::Type& type) {
  const Problem problem(gpu, type);
  const unsigned most = gpu.by_effort(1U, 2U, 4U);
  const auto sampler_of = [&](const Candidate& candidate) -> Sampler {
    const auto operands = problem.load(candidate.shape);
    const cublaslt::Product product(library, type, candidate.shape, operands, most);
    if (product.algorithms() <= candidate.algorithm)
      throw skipped("this cuBLASLt has no such product for this GPU");
    product.enqueue(candidate.algorithm, gpu.stream());
    if (!problem.is_right(candidate.shape, operands.d))
      throw Unmeasurable(Gap::Cause::unproven, "cuBLASLt gave another result than the host");
    const Sampler timer = steady_state_timer(
        gpu, [=](cudaStream_t stream) { product.enqueue(candidate.algorithm, stream); });
    return after_rest(0.02, as_rate(timer, candidate.shape.operations() * 1e-3));
  };

  // A slow type or GPU is at its peak in a small product. And products that outlast their rest can
  // wake the power limit, which then lowers every rate for seconds.
  const double longest_seconds = std::min(0.008, gpu.others.free_seconds / 5);
  const Sampler pilot = sampler_of({kPilot, 0});
  const double most_operations = std::max(pilot().value, pilot().value) * 1e12 * longest_seconds;
  std::vector<Candidate> candidates;
  for (const Shape shape : shapes_for(gpu)) {
    if (shape.operations() > most_operations || bytes_needed(type, shape) > gpu.workspace_bytes)
      continue;
    const cublaslt::Product product(library, type, shape, problem.load(shape), most);
    for (unsigned i = 0; i < product.algorithms(); ++i) candidates.push_back({shape, i});
  }
  if (candidates.empty()) candidates.push_back({kPilot, 0});
  const Candidate best = fastest_shape(scout, candidates, sampler_of);
  return {sampler_of(best), merged(best.fields(), {tensor::kLibraryVersion(library.version)})};
}

// Whether a proven probe runs the GPU's fastest instruction for the type.
bool has_own_figure(const Target& target, const NumberFormat& format) {
  if (format.scale_code != 0) return false;
  return target.code.wgmma ||
         (target.code.architecture >= std::min(target.architecture, 120U) &&
          is_fastest(tensor::kInstruction("mma"), format, target.architecture, target.code));
}

}  // namespace

template <>
Plan plan_of<tensor::kLibrary>(const Target& target) {
  Plan plan;
  const Shared<cublaslt::Library> library;
  for (const cublaslt::Type& type : cublaslt::types()) {
    const Fields params{type.input.type};
    const auto leave_out = [&](const char* reason, Gap::Cause cause = Gap::Cause::skipped) {
      plan.cases.push_back(skipped_case(params, reason, cause));
    };
    if (target.architecture < type.capability) {
      leave_out("this GPU's tensor cores lack the type", Gap::Cause::not_applicable);
    } else if (target.effort != Effort::full && has_own_figure(target, type.input)) {
      leave_out("measured only with --full, since the GPU's fastest instruction has a probe");
    } else if (target.effort == Effort::quick && type.input.bits != 16) {
      leave_out("left out by --quick");
    } else if (bytes_needed(type, kLeastTelling) > target.workspace_bytes) {
      leave_out("memory allows no product that is large enough");
    } else {
      // The clock wanders under this load, by more than a timer does.
      plan.add(
          params,
          [=](Gpu& gpu, const Scout& scout) {
            return prepare(gpu, scout, library.get(cublaslt::open_library), type);
          },
          kHostTolerance);
    }
  }
  return plan;
}

}  // namespace warpgauge
