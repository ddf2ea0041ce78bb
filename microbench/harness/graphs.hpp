// The steps of a CUDA graph's life.
#pragma once

#include <memory>

#include "harness/timers.hpp"

namespace warpgauge {

inline Graph capture(const Gpu& gpu, const Work& work) {
  check(cudaStreamBeginCapture(gpu.stream(), cudaStreamCaptureModeThreadLocal), "begin a capture");
  work(gpu.stream());
  cudaGraph_t graph = nullptr;
  check(cudaStreamEndCapture(gpu.stream(), &graph), "end a capture");
  return Graph(graph);
}

inline GraphExec instantiate(const Graph& graph) {
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, graph.get(), 0), "instantiate a graph");
  return GraphExec(executable);
}

inline Work replay(GraphExec executable) {
  return [owned = std::make_shared<GraphExec>(std::move(executable))](cudaStream_t on) {
    check(cudaGraphLaunch(owned->get(), on), "launch a graph");
  };
}

}  // namespace warpgauge
