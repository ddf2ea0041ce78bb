// Another process on the first GPU. It prints a line once it is at work.
//
//   warpgauge-intruder kernels|bursts|copies SECONDS
//   warpgauge-intruder memory SECONDS MEGABYTES   leaves the next process that much
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;
constexpr std::size_t kBytes = std::size_t{256} << 20U;

__global__ void stir(unsigned* words, unsigned passes) {
  const std::size_t step = std::size_t{gridDim.x} * blockDim.x;
  for (unsigned pass = 0; pass < passes; ++pass) {
    for (std::size_t i = (blockIdx.x * blockDim.x) + threadIdx.x; i < kBytes / 4; i += step)
      words[i] += pass;
  }
}

void must(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fputs(cudaGetErrorString(error), stderr);
  std::_Exit(EXIT_FAILURE);
}

// The next process needs memory for its context too, about as much as is in use now.
void take_all_but(std::size_t bytes) {
  std::size_t free = 0;
  std::size_t total = 0;
  void* taken = nullptr;
  must(cudaMemGetInfo(&free, &total));
  must(cudaMalloc(&taken, free - (total - free - kBytes) - bytes));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return EXIT_FAILURE;
  const std::string_view work = argv[1];
  unsigned* device = nullptr;
  void* host = nullptr;
  must(cudaMalloc(&device, kBytes));
  if (work == "copies") must(cudaMallocHost(&host, kBytes));
  if (work == "memory" && argc > 3) take_all_but(std::strtoul(argv[3], nullptr, 10) * 1'000'000);
  std::puts("at work");
  std::fflush(stdout);

  const auto start = Clock::now();
  const auto elapsed = [&] { return std::chrono::duration<double>(Clock::now() - start).count(); };
  while (elapsed() < std::strtod(argv[2], nullptr)) {
    // Bursts are a fifth of a second, once a second.
    const bool resting = work == "bursts" && static_cast<int>(5 * elapsed()) % 5 != 0;
    if (work == "memory" || resting) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    } else if (work == "copies") {
      must(cudaMemcpy(device, host, kBytes, cudaMemcpyHostToDevice));
    } else {
      unsigned passes = 16;
      void* arguments[] = {static_cast<void*>(&device), &passes};
      must(cudaLaunchKernel(reinterpret_cast<const void*>(stir), 1024, 256, arguments));
      must(cudaDeviceSynchronize());
    }
  }
}
