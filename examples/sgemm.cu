// The program that docs/walkthrough.md profiles. It multiplies two matrices 20 times.
//
//   nvcc -O3 -arch=native -I microbench examples/sgemm.cu -o sgemm
//   ./sgemm naive|tiled
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "verify/sgemm.cuh"

namespace {

void must(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  std::_Exit(EXIT_FAILURE);
}

float* matrix_of(unsigned n) {
  std::vector<float> values(std::size_t{n} * n);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i % 1009) / 1009;
  float* matrix = nullptr;
  must(cudaMalloc(&matrix, values.size() * sizeof(float)));
  must(cudaMemcpy(matrix, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice));
  return matrix;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace warpgauge::ordinary;
  const std::string_view kind = argc == 2 ? argv[1] : "";
  if (kind != "naive" && kind != "tiled") {
    std::fputs("usage: sgemm naive|tiled\n", stderr);
    return EXIT_FAILURE;
  }
  unsigned n = 2048;
  float* a = matrix_of(n);
  float* b = matrix_of(n);
  float* c = matrix_of(n);
  void* arguments[] = {static_cast<void*>(&a), static_cast<void*>(&b), static_cast<void*>(&c), &n};
  const auto* kernel = reinterpret_cast<const void*>(kind == "naive" ? sgemm_naive : sgemm_tiled);
  const dim3 blocks = kind == "naive" ? dim3(n / 32, n / 8) : dim3(n / kGemmTile, n / kGemmTile);
  const auto multiply = [&](int times) {
    for (int i = 0; i < times; ++i) must(cudaLaunchKernel(kernel, blocks, 256, arguments));
    must(cudaDeviceSynchronize());
  };
  constexpr int kTimed = 19;
  multiply(1);
  const auto start = std::chrono::steady_clock::now();
  multiply(kTimed);
  const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
  std::printf("%s: %.0f us\n", argv[1], took.count() / kTimed);
}
