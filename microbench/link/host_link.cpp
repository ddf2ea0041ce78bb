// The PCIe link's generation and width, read while a copy is in flight: an idle link may have
// dropped to a lower generation to save power.
#include "base/stopwatch.hpp"
#include "harness/plan.hpp"
#include "topics/link.hpp"

namespace warpgauge {
namespace {

using Query = std::optional<unsigned> (NvmlDevice::*)() const;

Reading query_under_load(Gpu& gpu, Query query) {
  constexpr int kMostCopies = 256;
  const Region whole = gpu.host_buffer(HostMemory::pinned);
  const Region host = whole.first(whole.bytes / 4);
  for (int copies = 1; copies <= kMostCopies; copies *= 2) {
    const Stopwatch watch;
    for (int copy = 0; copy < copies; ++copy) {
      check(cudaMemcpyAsync(gpu.workspace().data, host.data, host.bytes, cudaMemcpyHostToDevice,
                            gpu.stream()),
            "load the link");
    }
    const auto answer = (gpu.nvml.*query)();
    // An encrypted copy has only just ended, and a link takes longer than that to slow down.
    const bool loaded = gpu.device.encrypts_copies() || !succeeded(cudaStreamQuery(gpu.stream()));
    const double sm_mhz = measure_sm_mhz(gpu);
    if (answer && loaded) return {static_cast<double>(*answer), sm_mhz, watch.seconds()};
  }
  throw skipped("NVML did not answer while a copy was in flight");
}

}  // namespace

template <>
Plan plan_of<link::kState>(const Target& target) {
  if (target.device.host_link != HostLink::pcie)
    throw lacking("the host link is " + std::string(name_of(target.device.host_link)) +
                  ", not PCIe");
  if (!target.reports_link) throw skipped("NVML is absent, or does not report the link");
  const auto reading = [](Option quantity, Query query) {
    return Case{{quantity}, [query](Gpu& gpu) {
                  return Trial{.sample = [query, &gpu] { return query_under_load(gpu, query); },
                               .takes_turns = false};
                }};
  };
  return {{reading(link::kQuantity("generation"), &NvmlDevice::pcie_generation),
           reading(link::kQuantity("width"), &NvmlDevice::pcie_width)}};
}

}  // namespace warpgauge
