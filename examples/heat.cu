// The program that docs/walkthrough.md profiles. For each of 10 frames it uploads an image, lets
// heat spread through it in 400 small steps, and downloads it. Each word applies one remedy.
//
//   nvcc -O3 -arch=native examples/heat.cu -o heat
//   ./heat [graph] [pinned]
#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

constexpr unsigned kSide = 512;
constexpr unsigned kPixels = kSide * kSide;
constexpr unsigned kChannels = 4;  // heat spreads in the first
constexpr int kFrames = 10;
constexpr int kSteps = 400;

__global__ void diffuse(const float* from, float* to) {
  const unsigned first = (blockIdx.x * blockDim.x) + threadIdx.x;
  const auto at = [&](unsigned offset) { return from[(first + offset) % kPixels]; };
  to[first] = (at(0) + at(1) + at(kPixels - 1) + at(kSide) + at(kPixels - kSide)) / 5;
}

namespace {

void must(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  std::_Exit(EXIT_FAILURE);
}

void launch_steps(float* from, float* to, cudaStream_t stream) {
  void* arguments[] = {static_cast<void*>(&from), static_cast<void*>(&to)};
  for (int step = 0; step < kSteps; ++step) {
    must(cudaLaunchKernel(reinterpret_cast<const void*>(diffuse), kPixels / 512, 512, arguments, 0,
                          stream));
    std::swap(from, to);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const auto wants = [&](std::string_view word) { return std::count(argv, argv + argc, word) > 0; };
  std::vector<float> frame(std::size_t{kPixels} * kChannels, 1);
  const std::size_t bytes = frame.size() * sizeof(float);
  float* image = nullptr;
  float* scratch = nullptr;
  cudaStream_t stream = nullptr;
  must(cudaMalloc(&image, bytes));
  must(cudaMalloc(&scratch, bytes));
  must(cudaStreamCreate(&stream));

  if (wants("pinned")) must(cudaHostRegister(frame.data(), bytes, cudaHostRegisterDefault));
  cudaGraphExec_t steps = nullptr;
  if (wants("graph")) {
    cudaGraph_t graph = nullptr;
    must(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch_steps(image, scratch, stream);
    must(cudaStreamEndCapture(stream, &graph));
    must(cudaGraphInstantiate(&steps, graph));
  }

  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < kFrames; ++i) {
    nvtxRangePushA("upload");
    must(cudaMemcpyAsync(image, frame.data(), bytes, cudaMemcpyHostToDevice, stream));
    nvtxRangePop();
    nvtxRangePushA("steps");
    if (steps != nullptr) {
      must(cudaGraphLaunch(steps, stream));
    } else {
      launch_steps(image, scratch, stream);
    }
    nvtxRangePop();
    nvtxRangePushA("download");
    must(cudaMemcpyAsync(frame.data(), image, bytes, cudaMemcpyDeviceToHost, stream));
    must(cudaStreamSynchronize(stream));
    nvtxRangePop();
  }
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  std::printf("%.1f ms\n", took.count());
}
