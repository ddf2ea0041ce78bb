// cuBLASLt's first choice for some shapes, timed as the nodes of a graph after a rest.
#include <fmt/format.h>

#include <cmath>

#include "harness/graphs.hpp"
#include "harness/plan.hpp"
#include "model/workload_text.hpp"
#include "tensor/library_problem.hpp"
#include "topics/on_request.hpp"

namespace warpgauge {
namespace {

struct LibraryProduct {
  Option type;
  std::size_t m, n, k;
};

using tensor::kType;
// Chosen after the model was settled.
// clang-format off
constexpr auto kLibraryProducts = std::to_array<LibraryProduct>({
    {kType("bf16"), 1, 6144, 4096}, {kType("bf16"), 1, 28672, 4096}, {kType("bf16"), 4, 3584, 18944},
    {kType("bf16"), 12, 5120, 13824}, {kType("bf16"), 24, 4608, 3584}, {kType("bf16"), 40, 8192, 3584},
    {kType("bf16"), 80, 2304, 9216}, {kType("bf16"), 160, 12288, 4096}, {kType("bf16"), 320, 4096, 12288},
    {kType("bf16"), 640, 1280, 5120}, {kType("bf16"), 900, 3584, 3584}, {kType("bf16"), 1400, 9216, 2304},
    {kType("bf16"), 2500, 1792, 1792}, {kType("bf16"), 3584, 3584, 896}, {kType("bf16"), 5000, 4608, 4608},
    {kType("bf16"), 8192, 5120, 6656}, {kType("fp16"), 20, 13824, 5120}, {kType("fp16"), 1800, 5120, 3456},
    {kType("fp8"), 96, 18944, 3584}, {kType("fp8"), 3200, 6656, 4608}, {kType("tf32"), 1600, 3584, 4608},
    {kType("fp64"), 1200, 2304, 2816},
});
// clang-format on

Trial prepare_product(const Gpu& gpu, const cublaslt::Library& library, const cublaslt::Type& type,
                      const LibraryProduct& product) {
  // The library's matrices go by columns, so a program with rows asks for the transpose.
  const cublaslt::Shape shape{product.n, product.m, product.k};
  if (bytes_needed(type, shape) > gpu.workspace_bytes)
    throw skipped("memory does not allow them all");
  const cublaslt::Problem problem(gpu, type);
  const auto operands = problem.load(shape);
  const cublaslt::Product chosen(library, type, shape, operands, 1);
  if (chosen.algorithms() == 0) throw skipped("this cuBLASLt lacks some for this GPU");
  const Work once = [=](cudaStream_t on) { chosen.enqueue(0, on); };
  once(gpu.stream());
  if (!problem.is_right(shape, operands.d))
    throw Unmeasurable(Gap::Cause::unproven, "cuBLASLt gave another result than the host");

  constexpr double kGraphUs = 2000;
  const double nodes = std::clamp(std::round(kGraphUs / host_timer(gpu, once)().value), 2.0, 100.0);
  const Work graph = replay(instantiate(capture(gpu, [&](cudaStream_t on) {
    for (int node = 0; node < nodes; ++node) once(on);
  })));
  const Workload work{.launches = nodes,
                      .graph = true,
                      .op = Operator{.kind = "matmul",
                                     .type = product.type.word,
                                     .m = static_cast<double>(product.m),
                                     .n = static_cast<double>(product.n),
                                     .k = static_cast<double>(product.k)}};
  // The graph needs the library's handle for as long as it is replayed.
  const Work replayed = [graph, chosen](cudaStream_t on) { graph(on); };
  return {after_rest(0.01, host_timer(gpu, replayed, 1, 2)), {verify::kWorkload(text_of(work))}};
}

}  // namespace

template <>
Plan plan_of<verify::kProducts>(const Target& target) {
  Plan plan;
  const Shared<cublaslt::Library> library;
  for (const LibraryProduct& product : kLibraryProducts) {
    const cublaslt::Type& type = *std::ranges::find(
        cublaslt::types(), product.type, [](const auto& each) { return each.input.type; });
    if (target.architecture < type.capability) continue;
    plan.add(
        {verify::kKernel(
             fmt::format("{}_{}x{}x{}", product.type.word, product.m, product.n, product.k)),
         verify::kSet("library")},
        [=](Gpu& gpu) {
          return prepare_product(gpu, library.get(cublaslt::open_library), type, product);
        },
        kHostTolerance);
  }
  return plan;
}

}  // namespace warpgauge
