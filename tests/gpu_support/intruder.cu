// Another process on the first GPU. It prints a line once it is at work.
//
//   warpgauge-intruder kernels SECONDS                    never rests
//   warpgauge-intruder frames SECONDS WORK_MS PERIOD_MS   as a desktop, or a light server
//   warpgauge-intruder copies SECONDS KIB [FLAG...]       from the host, each waited for
//   warpgauge-intruder memory SECONDS MEGABYTES           leaves the next process that much
//
// A flag of `copies` is back (to the host) or queued (not waited for).
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <thread>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;
using Words = std::vector<std::string>;
using Step = std::function<void()>;

// Several times any L2, so that each turn leaves the caches cold.
constexpr std::size_t kBytes = std::size_t{256} << 20U;

__global__ void stir(uint4* words, unsigned passes) {
  const std::size_t step = std::size_t{gridDim.x} * blockDim.x;
  for (unsigned pass = 0; pass < passes; ++pass) {
    for (std::size_t i = (blockIdx.x * blockDim.x) + threadIdx.x; i < kBytes / 16; i += step)
      words[i].x += pass;
  }
}

void must(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fputs(cudaGetErrorString(error), stderr);
  std::_Exit(EXIT_FAILURE);
}

void stir_and_wait(void* device, unsigned passes) {
  void* arguments[] = {static_cast<void*>(&device), &passes};
  must(cudaLaunchKernel(reinterpret_cast<const void*>(stir), 4096, 256, arguments));
  must(cudaDeviceSynchronize());
}

Step frames(void* device, Milliseconds work, Milliseconds period) {
  constexpr unsigned kTrialPasses = 16;
  stir_and_wait(device, kTrialPasses);
  const auto start = Clock::now();
  stir_and_wait(device, kTrialPasses);
  const auto passes =
      static_cast<unsigned>(std::max(1.0, (kTrialPasses * work / (Clock::now() - start)) + 0.5));
  return [=, next = start + Milliseconds(0)]() mutable {
    stir_and_wait(device, passes);
    std::this_thread::sleep_until(next += period);
  };
}

Step copies(char* device, std::size_t bytes, const Words& flags) {
  const auto has = [&](const char* flag) { return std::ranges::count(flags, flag) > 0; };
  char* host = nullptr;
  must(cudaMallocHost(&host, kBytes));
  return [=, back = has("back"), batch = has("queued") ? 256 : 1] {
    for (int i = 0; i < batch; ++i) {
      must(cudaMemcpyAsync(back ? host : device, back ? device : host, bytes, cudaMemcpyDefault));
    }
    must(cudaDeviceSynchronize());
  };
}

// The next process needs memory for its context too, about as much as is in use now.
Step take_all_but(std::size_t bytes) {
  std::size_t free = 0;
  std::size_t total = 0;
  void* taken = nullptr;
  must(cudaMemGetInfo(&free, &total));
  must(cudaMalloc(&taken, free - (total - free - kBytes) - bytes));
  return [] { std::this_thread::sleep_for(Milliseconds(10)); };
}

Step step_of(const Words& words) {
  char* device = nullptr;
  must(cudaMalloc(&device, kBytes));
  const std::string& work = words.at(1);
  if (work == "memory") return take_all_but(std::stoul(words.at(3)) * 1'000'000);
  if (work == "copies") return copies(device, std::stoul(words.at(3)) << 10U, words);
  if (work == "frames")
    return frames(device, Milliseconds(std::stod(words.at(3))),
                  Milliseconds(std::stod(words.at(4))));
  return [device] { stir_and_wait(device, 16); };
}

}  // namespace

int main(int argc, char** argv) try {
  const Words words(argv, argv + argc);
  const Step step = step_of(words);
  std::puts("at work");
  std::fflush(stdout);
  const auto end = Clock::now() + Milliseconds(1000 * std::stod(words.at(2)));
  while (Clock::now() < end) step();
} catch (const std::exception&) {
  return EXIT_FAILURE;
}
