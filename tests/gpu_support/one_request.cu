// Launches one warp's one request for each line of standard input, for the counters to count. A
// line has 1 for a store or 0, the width, and each lane's index, which is -1 for an inactive lane.
#include <cuda_runtime.h>

#include <iostream>

namespace {

constexpr unsigned kLanes = 32;

struct Indices {
  long long of_lane[kLanes];  // NOLINT(modernize-avoid-c-arrays)
};

template <class T>
__global__ void one_request(void* memory, Indices indices, bool store, T* sink) {
  const long long index = indices.of_lane[threadIdx.x];
  if (index < 0) return;
  T* element = static_cast<T*>(memory) + index;
  __shared__ T held[kLanes];
  if (store) {
    *element = T{};
  } else {
    held[threadIdx.x] = *element;
  }
  __syncwarp();
  if (sink != nullptr) *sink = held[index % kLanes];
}

template <class T>
void launch(void* memory, Indices indices, bool store) {
  T* sink = nullptr;
  void* arguments[] = {static_cast<void*>(&memory), &indices, &store, static_cast<void*>(&sink)};
  cudaLaunchKernel(reinterpret_cast<const void*>(one_request<T>), 1, kLanes, arguments, 0, nullptr);
}

}  // namespace

int main() {
  void* memory = nullptr;
  if (cudaMalloc(&memory, std::size_t{64} << 20U) != cudaSuccess) return 1;
  bool store = false;
  for (int width = 0; std::cin >> store >> width;) {
    Indices indices{};
    for (long long& index : indices.of_lane) std::cin >> index;
    if (width == 1) launch<char>(memory, indices, store);
    if (width == 2) launch<short>(memory, indices, store);
    if (width == 4) launch<int>(memory, indices, store);
    if (width == 8) launch<int2>(memory, indices, store);
    if (width == 16) launch<int4>(memory, indices, store);
  }
  return cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess ? 0 : 1;
}
