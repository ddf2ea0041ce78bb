// A chain of empty kernels as a graph and as a stream, by the host's clock. Each step of a graph's
// life is timed alone; its first replay is kept apart because it also uploads the graph.
#include <memory>

#include "base/stopwatch.hpp"
#include "harness/graphs.hpp"
#include "harness/plan.hpp"
#include "launches/empty_kernel.cuh"
#include "topics/launches.hpp"

namespace warpgauge {
namespace {

// A long chain, repeated, would not fit between another process's turns.
unsigned repeats_of(const Gpu& gpu, unsigned nodes) {
  return gpu.others.takes_turns() && nodes > 50 ? 1 : 4;
}

Graph capture_chain(const Gpu& gpu, unsigned nodes, unsigned argument = 0) {
  return capture(gpu, [=](cudaStream_t on) { launch_empty(on, nodes, argument); });
}

Sampler time_capture(const Gpu& gpu, unsigned nodes) {
  return [&gpu, nodes] {
    const Stopwatch watch;
    const Graph graph = capture_chain(gpu, nodes);
    return host_reading(gpu, watch.seconds());
  };
}

Sampler time_instantiate(const Gpu& gpu, unsigned nodes) {
  return [&gpu, nodes] {
    const Graph graph = capture_chain(gpu, nodes);
    const Stopwatch watch;
    const GraphExec executable = instantiate(graph);
    return host_reading(gpu, watch.seconds());
  };
}

Sampler time_first_replay(const Gpu& gpu, unsigned nodes) {
  return
      [&gpu, nodes] { return host_timer(gpu, replay(instantiate(capture_chain(gpu, nodes))))(); };
}

// Every node's argument changes, and the graph has run before, as in a real loop.
Sampler time_update(const Gpu& gpu, unsigned nodes) {
  const auto executable = std::make_shared<GraphExec>(instantiate(capture_chain(gpu, nodes)));
  return [&gpu, nodes, executable, argument = 0U]() mutable {
    check(cudaGraphLaunch(executable->get(), gpu.stream()), "launch a graph");
    gpu.synchronize();
    const Graph changed = capture_chain(gpu, nodes, ++argument);
    cudaGraphExecUpdateResultInfo outcome{};
    const Stopwatch watch;
    check(cudaGraphExecUpdate(executable->get(), changed.get(), &outcome), "update a graph");
    return host_reading(gpu, watch.seconds());
  };
}

Sampler time_replay(const Gpu& gpu, unsigned nodes) {
  return host_timer(gpu, replay(instantiate(capture_chain(gpu, nodes))), 1, repeats_of(gpu, nodes));
}

Sampler time_stream(const Gpu& gpu, unsigned nodes) {
  return host_timer(
      gpu, [nodes](cudaStream_t on) { launch_empty(on, nodes); }, 1, repeats_of(gpu, nodes));
}

}  // namespace

template <>
Plan plan_of<launches::kGraph>(const Target& /*target*/) {
  Plan plan;
  for (const unsigned nodes : {1U, 2U, 5U, 10U, 20U, 50U, 100U, 200U}) {
    const auto add = [&](Option step, Sampler (*make)(const Gpu&, unsigned)) {
      plan.add(
          {step, launches::kNodes(nodes)}, [=](Gpu& gpu) { return Trial{make(gpu, nodes)}; },
          kHostTolerance);
    };
    add(launches::kStep("stream"), time_stream);
    add(launches::kStep("replay"), time_replay);
    add(launches::kStep("capture"), time_capture);
    add(launches::kStep("instantiate"), time_instantiate);
    add(launches::kStep("first_replay"), time_first_replay);
    add(launches::kStep("update"), time_update);
  }
  return plan;
}

}  // namespace warpgauge
