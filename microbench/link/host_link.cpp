// The PCIe link's generation and width, read while a copy is in flight: an idle link may have
// dropped to a lower generation to save power.
#include "base/stopwatch.hpp"
#include "harness/registry.hpp"
#include "harness/timers.hpp"

namespace warpgauge {
namespace {

using Query = std::optional<unsigned> (NvmlDevice::*)() const;

Reading query_under_load(Gpu& gpu, Query query) {
  constexpr int kMostCopies = 64;
  const Region host = gpu.host_buffer(HostMemory::pinned);
  for (int copies = 1; copies <= kMostCopies; copies *= 2) {
    const Stopwatch watch;
    for (int copy = 0; copy < copies; ++copy) {
      check(cudaMemcpyAsync(gpu.workspace().data, host.data, host.bytes, cudaMemcpyHostToDevice,
                            gpu.stream()),
            "load the link");
    }
    const auto answer = (gpu.nvml.*query)();
    const bool loaded = !succeeded(cudaStreamQuery(gpu.stream()));
    const double sm_mhz = measure_sm_mhz(gpu);
    if (answer && loaded) return {static_cast<double>(*answer), sm_mhz, watch.seconds()};
  }
  throw Unmeasurable(Gap::Cause::skipped, "NVML did not answer while a copy was in flight");
}

}  // namespace

Plan probes::host_link(Gpu& gpu) {
  if (const auto link = field<std::string>(gpu.description, "host_link").value_or("");
      link != "pcie") {
    throw Unmeasurable(Gap::Cause::not_applicable, "the host link is " + link + ", not PCIe");
  }
  if (!gpu.nvml.pcie_generation()) {
    throw Unmeasurable(Gap::Cause::skipped, "NVML is absent, or does not report the link");
  }
  const auto reading = [&gpu](const char* quantity, Query query) {
    return plain_case({{"quantity", quantity}},
                      [&gpu, query] { return query_under_load(gpu, query); });
  };
  return {{reading("generation", &NvmlDevice::pcie_generation),
           reading("width", &NvmlDevice::pcie_width)}};
}

}  // namespace warpgauge
