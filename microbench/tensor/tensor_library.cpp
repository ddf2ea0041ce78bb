// cuBLASLt's best product of each type: the tensor figure for a GPU whose own instruction has no
// proven probe. Like a burst, each sample follows a rest. Part of the product is held to the
// host's.
#include "harness/plan.hpp"
#include "tensor/library_problem.hpp"
#include "tensor/tensor_choice.hpp"

namespace warpgauge {
namespace {

using cublaslt::Problem;
using cublaslt::Shape;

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
