// Small programs as people first write them, and mended, for `capture`.
//
//   programs cg|sort|pyramid|paths [graph] [pinned]
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <string_view>
#include <vector>

constexpr unsigned kThreads = 256;

// NOLINTBEGIN(misc-use-internal-linkage): the kernels keep plain names in a trace
__device__ unsigned place() { return (blockIdx.x * kThreads) + threadIdx.x; }

__global__ void apply_laplacian(const float* p, float* q, unsigned side) {
  const unsigned i = place();
  const auto at = [&](unsigned other) { return other < side * side ? p[other] : 0; };
  q[i] = (4 * p[i]) - at(i - 1) - at(i + 1) - at(i - side) - at(i + side);
}

__global__ void dot(const float* a, const float* b, float* sum) {
  __shared__ float parts[kThreads];
  parts[threadIdx.x] = a[place()] * b[place()];
  for (unsigned half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) parts[threadIdx.x] += parts[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(sum, parts[0]);
}

// `sums` holds r.r, p.q and the next r.r.
__global__ void step_solution(float* x, float* r, const float* p, const float* q,
                              const float* sums) {
  x[place()] += sums[0] / sums[1] * p[place()];
  r[place()] -= sums[0] / sums[1] * q[place()];
}

__global__ void step_direction(float* p, const float* r, const float* sums) {
  p[place()] = r[place()] + (sums[2] / sums[0] * p[place()]);
}

__global__ void shift_sums(float* sums) {
  if (threadIdx.x != 0) return;
  sums[0] = sums[2];
  sums[1] = sums[2] = 0;
}

__global__ void bitonic_step(float* keys, unsigned run, unsigned distance) {
  const unsigned i = place();
  const unsigned other = i ^ distance;
  if (other < i || (keys[i] > keys[other]) != ((i & run) == 0)) return;
  const float key = keys[i];
  keys[i] = keys[other];
  keys[other] = key;
}

__global__ void blur(const float* from, float* to, unsigned pixels, unsigned step) {
  const auto at = [&](unsigned offset) { return from[(place() + offset) % pixels]; };
  to[place()] = (at(pixels - step) + (2 * at(0)) + at(step)) / 4;
}

__global__ void halve(const float* from, float* to, unsigned side) {
  to[place()] = from[(place() / (side / 2) * 2 * side) + (place() % (side / 2) * 2)];
}

__global__ void relax_through(float* distances, unsigned nodes, unsigned through) {
  const float other = distances[(place() / nodes * nodes) + through] +
                      distances[(through * nodes) + (place() % nodes)];
  distances[place()] = fminf(other, distances[place()]);
}
// NOLINTEND(misc-use-internal-linkage)

namespace {

struct Mends {
  bool graph;
  bool pinned;
};

void must(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  std::_Exit(EXIT_FAILURE);
}

template <class... Parameters>
void launch(void (*kernel)(Parameters...), unsigned threads, cudaStream_t stream,
            std::common_type_t<Parameters>... arguments) {
  void* places[] = {static_cast<void*>(&arguments)...};
  must(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), threads / kThreads, kThreads, places,
                        0, stream));
}

// The process ends with its program, so nothing here is freed.
float* on_device(std::size_t count) {
  float* values = nullptr;
  must(cudaMalloc(&values, count * sizeof(float)));
  return values;
}

std::vector<float> on_host(std::size_t count, const Mends& mends) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<float>(1 + (i * 7919 % 1009));
  if (mends.pinned) must(cudaHostRegister(values.data(), count * sizeof(float), 0));
  return values;
}

cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  must(cudaStreamCreate(&stream));
  return stream;
}

std::function<void()> repeatable(const Mends& mends, cudaStream_t stream,
                                 std::function<void()> launches) {
  if (!mends.graph) return launches;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  must(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  launches();
  must(cudaStreamEndCapture(stream, &graph));
  must(cudaGraphInstantiate(&ready, graph));
  return [=] { must(cudaGraphLaunch(ready, stream)); };
}

void copy(float* to, const float* from, std::size_t count) {
  must(cudaMemcpy(to, from, count * sizeof(float), cudaMemcpyDefault));
}

void copy(float* to, const float* from, std::size_t count, cudaStream_t stream) {
  must(cudaMemcpyAsync(to, from, count * sizeof(float), cudaMemcpyDefault, stream));
}

// Conjugate gradients for five right-hand sides. The host reads the residual every 15 iterations.
void solve(const Mends& mends) {
  constexpr unsigned kSide = 768;
  constexpr unsigned kCells = kSide * kSide;
  auto sides = on_host(kCells, mends);
  auto solution = on_host(kCells, mends);
  auto residual = on_host(1, mends);
  float* x = on_device((4 * kCells) + 3);
  float* r = x + kCells;
  float* p = r + kCells;
  float* q = p + kCells;
  float* sums = q + kCells;
  cudaStream_t stream = new_stream();
  const auto iterate = repeatable(mends, stream, [=] {
    for (int i = 0; i < 15; ++i) {
      launch(apply_laplacian, kCells, stream, p, q, kSide);
      launch(dot, kCells, stream, p, q, sums + 1);
      launch(step_solution, kCells, stream, x, r, p, q, sums);
      launch(dot, kCells, stream, r, r, sums + 2);
      launch(step_direction, kCells, stream, p, r, sums);
      launch(shift_sums, kThreads, stream, sums);
    }
  });
  for (int side = 0; side < 5; ++side) {
    must(cudaMemsetAsync(x, 0, ((4 * kCells) + 3) * sizeof(float), stream));
    copy(r, sides.data(), kCells, stream);
    copy(p, r, kCells, stream);
    launch(dot, kCells, stream, r, r, sums);
    for (int round = 0; round < 4; ++round) {
      iterate();
      copy(residual.data(), sums, 1, stream);
      must(cudaStreamSynchronize(stream));
    }
    copy(solution.data(), x, kCells, stream);
    must(cudaStreamSynchronize(stream));
  }
  std::printf("residual %g\n", residual[0]);
}

// Bitonic sort of twelve arrays, with blocking copies.
void sort(const Mends& mends) {
  constexpr unsigned kKeys = 1U << 18U;
  auto unsorted = on_host(12 * kKeys, mends);
  auto sorted = on_host(kKeys, mends);
  float* keys = on_device(kKeys);
  cudaStream_t stream = new_stream();
  const auto network = repeatable(mends, stream, [=] {
    for (unsigned run = 2; run <= kKeys; run *= 2) {
      for (unsigned distance = run / 2; distance > 0; distance /= 2)
        launch(bitonic_step, kKeys, stream, keys, run, distance);
    }
  });
  for (std::size_t first = 0; first < unsorted.size(); first += kKeys) {
    copy(keys, &unsorted[first], kKeys);
    network();
    copy(sorted.data(), keys, kKeys);
  }
  std::puts(std::ranges::is_sorted(sorted) ? "sorted" : "NOT sorted");
}

// Gaussian pyramids of 32 frames, on two streams in turn.
void build_pyramids(const Mends& mends) {
  constexpr unsigned kSide = 1024;
  constexpr unsigned kPixels = kSide * kSide;
  constexpr unsigned kTop = 32 * 32;
  constexpr unsigned kFrames = 32;
  auto frames = on_host(4 * kPixels, mends);
  auto tops = on_host(kFrames * kTop, mends);
  struct Lane {
    cudaStream_t stream;
    float* image;
    std::function<void()> build;
  };
  std::vector<Lane> lanes;
  for (int lane = 0; lane < 2; ++lane) {
    cudaStream_t stream = new_stream();
    float* image = on_device(2 * kPixels);
    float* other = image + kPixels;
    lanes.push_back({stream, image, repeatable(mends, stream, [=] {
                       for (unsigned side = kSide; side * side > kTop; side /= 2) {
                         for (unsigned pass = 0; pass < 9; ++pass) {
                           launch(blur, side * side, stream, pass % 2 == 0 ? image : other,
                                  pass % 2 == 0 ? other : image, side * side,
                                  pass % 2 == 0 ? 1 : side);
                         }
                         launch(halve, side * side / 4, stream, other, image, side);
                       }
                     })});
  }
  for (unsigned frame = 0; frame < kFrames; ++frame) {
    const Lane& lane = lanes[frame % 2];
    copy(lane.image, &frames[frame % 4 * kPixels], kPixels, lane.stream);
    lane.build();
    copy(&tops[frame * kTop], lane.image, kTop, lane.stream);
  }
  must(cudaDeviceSynchronize());
  std::printf("brightness %g\n", tops.back());
}

// Floyd-Warshall on six graphs. The host sums each result before it goes on.
void find_paths(const Mends& mends) {
  constexpr unsigned kNodes = 384;
  constexpr unsigned kPairs = kNodes * kNodes;
  auto edges = on_host(kPairs, mends);
  auto found = on_host(kPairs, mends);
  float* distances = on_device(kPairs);
  cudaStream_t stream = new_stream();
  const auto relax = repeatable(mends, stream, [=] {
    for (unsigned node = 0; node < kNodes; ++node)
      launch(relax_through, kPairs, stream, distances, kNodes, node);
  });
  double sum = 0;
  for (int graph = 0; graph < 6; ++graph) {
    copy(distances, edges.data(), kPairs);
    relax();
    copy(found.data(), distances, kPairs);
    sum = std::accumulate(found.begin(), found.end(), sum);
  }
  std::printf("length %g\n", sum);
}

}  // namespace

int main(int argc, char** argv) {
  const auto wants = [&](std::string_view word) { return std::count(argv, argv + argc, word) > 0; };
  const Mends mends{wants("graph"), wants("pinned")};
  if (wants("cg")) solve(mends);
  if (wants("sort")) sort(mends);
  if (wants("pyramid")) build_pyramids(mends);
  if (wants("paths")) find_paths(mends);
}
