// Kernels that pass once over their arrays: alone, in chains, and between copies.
#include <array>
#include <memory>

#include "harness/graphs.hpp"
#include "verify/specimen.cuh"

namespace warpgauge::ordinary {
namespace {

__global__ void saxpy(float a, const float* x, float* y) {
  const unsigned i = thread_index();
  y[i] = (a * x[i]) + y[i];
}

Specimen saxpy_of(Arrays& arrays, unsigned count, unsigned launches = 1) {
  const float* x = arrays.inputs(1, count);
  float* y = arrays.inputs(2, count);
  const double n = count;
  const auto is_right = [=, &arrays] {
    return arrays.holds(y, count, [=](std::size_t i) {
      return (2 * static_cast<float>(launches) * input(1, i)) + input(2, i);
    });
  };
  return specimen_of(saxpy, count / kThreads, kThreads,
                     {.global = {{Kind::read, 4 * n}, {Kind::update, 4 * n}},
                      .operations = {{"fp32", 2 * n}},
                      .launches = static_cast<double>(launches)},
                     is_right, 2, x, y);
}

Specimen chain_of(Arrays& arrays, bool as_graph) {
  constexpr unsigned kLinks = 100;
  Specimen chain = saxpy_of(arrays, 16384, kLinks);
  chain.enqueue = [link = chain.enqueue](cudaStream_t on) {
    for (unsigned i = 0; i < kLinks; ++i) link(on);
  };
  chain.workload.wait = !as_graph;
  chain.workload.graph = as_graph;
  if (as_graph) chain.enqueue = replay(instantiate(capture(arrays.gpu, chain.enqueue)));
  return chain;
}

struct Particle {
  float x, y, z, vx, vy, vz, mass, charge;
};

__global__ void weigh_structs(const Particle* particles, float* weights) {
  weights[thread_index()] = 10 * particles[thread_index()].mass;
}

__global__ void weigh_array(const float* masses, float* weights) {
  weights[thread_index()] = 10 * masses[thread_index()];
}

Specimen weights_of(Arrays& arrays, bool structs) {
  constexpr unsigned kParticles = 1U << 24U;
  const std::size_t floats = structs ? sizeof(Particle) / sizeof(float) : 1;
  const std::size_t mass = structs ? offsetof(Particle, mass) / sizeof(float) : 0;
  const float* in = arrays.inputs(1, kParticles * floats);
  auto* out = arrays.output<float>(kParticles);
  const double n = kParticles;
  const Workload counted{
      .global = {{.bytes = 4 * n, .stride_bytes = 4 * floats}, {Kind::write, 4 * n}},
      .operations = {{"fp32", 2 * n}}};
  const auto is_right = [=, &arrays] {
    return arrays.holds(out, kParticles,
                        [=](std::size_t i) { return 10 * input(1, (i * floats) + mass); });
  };
  constexpr unsigned kBlocks = kParticles / kThreads;
  if (!structs) return specimen_of(weigh_array, kBlocks, kThreads, counted, is_right, in, out);
  return specimen_of(weigh_structs, kBlocks, kThreads, counted, is_right,
                     reinterpret_cast<const Particle*>(in), out);
}

// Each thread adds up `Each` elements, and a tree in shared memory adds up the threads.
template <unsigned Each>
__global__ void sum_blocks(const float* in, float* sums) {
  __shared__ float partial[kThreads];
  float sum = 0;
#pragma unroll
  for (unsigned i = 0; i < Each; ++i)
    sum += in[(((blockIdx.x * Each) + i) * kThreads) + threadIdx.x];
  partial[threadIdx.x] = sum;
  __syncthreads();
#pragma unroll
  for (unsigned half = kThreads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

template <unsigned Each>
Specimen reduction_of(Arrays& arrays) {
  constexpr unsigned kCount = 1U << 26U;
  constexpr std::size_t kBlockCount = std::size_t{Each} * kThreads;
  constexpr unsigned kBlocks = kCount / kBlockCount;
  const float* in = arrays.inputs(1, kCount);
  auto* sums = arrays.output<float>(kBlocks);
  const auto is_right = [=, &arrays] {
    return arrays.holds(sums, kBlocks, [](std::size_t block) {
      float sum = 0;
      for (std::size_t i = 0; i < kBlockCount; ++i) sum += input(1, (block * kBlockCount) + i);
      return sum;
    });
  };
  // The tree's eight levels keep 4, 2, 1, 1, 1, 1, 1 and 1 warps busy.
  constexpr double kTreeBytes = 12.0 * kWarpLanes * 4 * kBlocks;
  return specimen_of(sum_blocks<Each>, kBlocks, kThreads,
                     {.global = {{Kind::read, 4.0 * kCount}, {Kind::write, 4.0 * kBlocks}},
                      .shared = {{Kind::write, 4.0 * kThreads * kBlocks},
                                 {Kind::read, kTreeBytes},
                                 {Kind::update, kTreeBytes}},
                      .operations = {{"fp32", (2.0 * kCount) + (kTreeBytes / 2)}},
                      .dependent_accesses = 1,
                      .dependent_shared_accesses = 9,
                      .dependent_operations = Each + 8,
                      .barriers = 9},
                     is_right, in, sums);
}

__global__ void copy_by_few(const float4* in, float4* out, unsigned count) {
#pragma unroll 1
  for (unsigned i = thread_index(); i < count; i += gridDim.x * blockDim.x) out[i] = in[i];
}

Specimen thin_copy_of(Arrays& arrays) {
  constexpr unsigned kQuads = 1U << 24U;
  constexpr unsigned kBlocks = 64;
  const float* in = arrays.inputs(1, std::size_t{4} * kQuads);
  auto* out = arrays.output<float>(std::size_t{4} * kQuads);
  const auto is_right = [=, &arrays] {
    return arrays.holds(out, std::size_t{4} * kQuads, [](std::size_t i) { return input(1, i); });
  };
  return specimen_of(copy_by_few, kBlocks, kThreads,
                     {.global = {{Kind::read, 16.0 * kQuads, 16}, {Kind::write, 16.0 * kQuads, 16}},
                      .dependent_accesses = kQuads / kBlocks / kThreads},
                     is_right, reinterpret_cast<const float4*>(in), reinterpret_cast<float4*>(out),
                     kQuads);
}

// Chunks go to the GPU, through a kernel and back: on one stream, or on three in turn.
Specimen pipeline_of(Arrays& arrays, bool overlap) {
  constexpr unsigned kChunks = 16;
  constexpr std::size_t kChunk = 1U << 20U;
  constexpr std::size_t kBytes = kChunk * sizeof(float);
  auto* host_in = reinterpret_cast<float*>(
      arrays.gpu.host_buffer(HostMemory::pinned).first(2 * kBytes * kChunks).data);
  float* host_out = host_in + (kChunks * kChunk);
  for (std::size_t i = 0; i < kChunks * kChunk; ++i) {
    host_in[i] = input(1, i);
    host_out[i] = -1;
  }
  auto* in = arrays.output<float>(kChunks * kChunk);
  auto* out = arrays.output<float>(kChunks * kChunk);
  arrays.gpu.synchronize();
  const auto is_right = [=] {
    return std::equal(host_in, host_out, host_out, [](float x, float y) { return 10 * x == y; });
  };
  Specimen pipeline = specimen_of(weigh_array, kChunk / kThreads, kThreads,
                                  {.global = {{Kind::read, kBytes}, {Kind::write, kBytes}},
                                   .operations = {{"fp32", 2 * kChunk}},
                                   .launches = kChunks,
                                   .wait = true,
                                   .h2d_bytes = kBytes,
                                   .d2h_bytes = kBytes,
                                   .overlap = overlap},
                                  is_right, in, out);
  const auto streams = std::make_shared<std::array<Stream, 3>>(
      std::array{make_stream(), make_stream(), make_stream()});
  pipeline.enqueue = [=](cudaStream_t /*on*/) {
    for (std::size_t chunk = 0; chunk < kChunks; ++chunk) {
      cudaStream_t on = streams->at(overlap ? chunk % streams->size() : 0).get();
      const std::size_t at = chunk * kChunk;
      check(cudaMemcpyAsync(in + at, host_in + at, kBytes, cudaMemcpyHostToDevice, on), "copy");
      launch(weigh_array, {on, kChunk / kThreads, kThreads}, in + at, out + at);
      check(cudaMemcpyAsync(host_out + at, out + at, kBytes, cudaMemcpyDeviceToHost, on), "copy");
    }
    for (const Stream& stream : *streams) check(cudaStreamSynchronize(stream.get()), "copy");
  };
  return pipeline;
}

}  // namespace

std::vector<Recipe> streaming_recipes() {
  return {{"saxpy_4k", [](Arrays& arrays) { return saxpy_of(arrays, 1U << 12U); }},
          {"saxpy_2m", [](Arrays& arrays) { return saxpy_of(arrays, 1U << 21U); }},
          {"saxpy_16m", [](Arrays& arrays) { return saxpy_of(arrays, 1U << 24U); }},
          {"saxpy_64m", [](Arrays& arrays) { return saxpy_of(arrays, 1U << 26U); }},
          {"array_of_structs", [](Arrays& arrays) { return weights_of(arrays, true); }},
          {"struct_of_arrays", [](Arrays& arrays) { return weights_of(arrays, false); }},
          {"copy_by_few_blocks", thin_copy_of},
          {"reduction_1_each", reduction_of<1>},
          {"reduction_16_each", reduction_of<16>},
          {"chain_by_stream", [](Arrays& arrays) { return chain_of(arrays, false); }},
          {"chain_by_graph", [](Arrays& arrays) { return chain_of(arrays, true); }},
          {"pipeline_serial", [](Arrays& arrays) { return pipeline_of(arrays, false); }},
          {"pipeline_overlapped", [](Arrays& arrays) { return pipeline_of(arrays, true); }}};
}

}  // namespace warpgauge::ordinary
