// The harness's decisions on devices that are described rather than at hand. docs/faults.md numbers
// the faults.
#include <cstdlib>

#include "harness/describe.hpp"
#include "harness/gpu.hpp"
#include "harness/require.hpp"
#include "harness/sampler.hpp"
#include "memory/ring.hpp"
#include "support/catch.hpp"

namespace warpgauge {

// CTest runs this one with gpu_support/partial_nvml.cpp for a library.
TEST_CASE("NVML that answers only some queries", "[.partial-nvml]") {
  const NvmlDevice first("0000:18:00.0");
  const NvmlDevice second("0000:9A:00.0");
  CHECK(describe(fields_of(first.facts())) ==
        "confidential=true mig=true pci_device_id=2330 power_limit_w=700 protected_pcie=true "
        "throttle_temperature_c=92 vgpu=false");
  CHECK(second.facts().power_limit_w == 300);
  CHECK(describe(first.state()) == "throttle_reasons=power_cap,sw_thermal");
  CHECK(describe(first.error_counters()) ==
        "ecc_corrected=5000000000 ecc_uncorrected=5000000001 remap_pending=1");
  CHECK_FALSE(first.pcie_width());
  CHECK_FALSE(nvml_driver_version());
  CHECK(share_kind(first.facts(), false) == Share::mig);
  CHECK(share_kind(second.facts(), false) == Share::vgpu);
  CHECK_THROWS_WITH(require_mapped_memory(first.facts()), has_text("confidential-computing"));
}

TEST_CASE("field fault 5: a GPU that NVML does not know has no facts, and no error") {
  const NvmlDevice unknown("ffff:ff:1f.0");
  CHECK(fields_of(unknown.facts()).empty());
  CHECK(unknown.state().empty());
  CHECK_FALSE(unknown.has_nvlink_to(unknown));
}

TEST_CASE("field fault 7: a part of a GPU is known for what it is, without NVML too") {
  CHECK(share_kind({.name = "NVIDIA A100-SXM4-40GB MIG 3g.20gb"}, false) == Share::mig);
  CHECK(share_kind({.name = "NVIDIA H200", .mig = false}, true) == Share::mps);
  CHECK(share_kind({.name = "NVIDIA H200", .mig = false, .vgpu = false}, false) == Share::whole);
}

TEST_CASE("field fault 9: buffers follow the free memory, and offsets pass 32 bits") {
  CHECK(workspace_for({}, 100'000'000) == 75'000'000);
  CHECK(workspace_for({}, 140 * kGiB) == 8 * kGiB);
  for (const Contention& others :
       {Contention{.share = 0.03}, Contention{.copies = true}, Contention{.holds_memory = true}})
    CHECK(workspace_for({.others = others}, 6 * kGiB) == 2 * kGiB);
  CHECK(workspace_for({.memory_limit = 5 * kGiB}, 140 * kGiB) == 5 * kGiB);
  const Ring ring(64 * kKiB, 2 * kMiB, Ring::kLineBytes, Ring::kLineBytes);
  std::size_t furthest = 0;
  for (std::uint32_t node = 0; node < ring.nodes(); ++node)
    furthest = std::max(furthest, ring.offset_of(node));
  CHECK(ring.bytes() == 128 * kGiB);
  CHECK(furthest > 127 * kGiB);
}

TEST_CASE(
    "field fault 10: above a quota a buffer shrinks, and a larger copy says why it is left out") {
  const auto under_quota = [](std::size_t quota) {
    return Buffer::at_most(256 * kMiB, kHost, "page-locked memory", [=](std::size_t bytes) {
      return Buffer::Owner(bytes <= quota ? std::malloc(bytes) : nullptr, std::free);
    });
  };
  const Buffer buffer = under_quota(40 * kMiB);
  CHECK(buffer.region().bytes == 32 * kMiB);
  CHECK_THROWS_WITH(buffer.region().first(256 * kMiB), has_text("only 32 MiB could be had"));
  CHECK_THROWS_WITH(under_quota(64 * kKiB), has_text("not even 1 MiB of page-locked memory"));
}

TEST_CASE("field fault 11: integrated and C2C parts are not taken for PCIe") {
  CHECK(host_link_kind(true, true, {}) == HostLink::integrated);
  CHECK(host_link_kind(false, true, {}) == HostLink::c2c);
  CHECK(host_link_kind(false, false, {}) == HostLink::pcie);
  // NVML's word outranks the page tables'.
  CHECK(host_link_kind(false, false, 10) == HostLink::c2c);
  CHECK(host_link_kind(false, true, 0) == HostLink::pcie);
}

TEST_CASE("field fault 16: mapped host memory is left out where a kernel cannot reach it") {
  CHECK_NOTHROW(require_mapped_memory({.confidential = false, .maps_host_memory = true}));
  CHECK_THROWS_AS(require_mapped_memory({.confidential = true}), Unmeasurable);
  CHECK_THROWS_AS(require_mapped_memory({.maps_host_memory = false}), Unmeasurable);
}

TEST_CASE("field fault 18: a reading that is no number fails its probe") {
  const Sampler broken = [] { return Reading{std::nan(""), 1, 1}; };
  CHECK_THROWS_WITH(sample_until_stable({broken}, 1, {}), has_text("not finite"));
}

}  // namespace warpgauge
