// One direction of the host link while the other is kept full. Equal copies both ways do not show
// this: the faster one ends early, and leaves the link half idle for the rest.
#include "harness/plan.hpp"
#include "link/transfer.hpp"

namespace warpgauge {
namespace {

Trial prepare_opposed(Gpu& gpu, Flow flow, std::size_t bytes) {
  const Region host = gpu.host_buffer(HostMemory::pinned);
  const Transfer in = prepare_transfer(gpu, host.first(bytes), gpu.workspace().first(bytes),
                                       Mover::engine, 1, "a copy from the host");
  const Transfer out =
      prepare_transfer(gpu, gpu.workspace().part(bytes, bytes), host.part(bytes, bytes),
                       Mover::engine, 1, "a copy to the host");
  const bool inbound = flow == Flow::inbound;
  return {opposed_timer(gpu, inbound ? in.work : out.work, inbound ? out.work : in.work),
          {},
          [=] {
            in.verify();
            out.verify();
          },
          false};
}

}  // namespace

template <>
Plan plan_of<link::kOpposed>(const Target& target) {
  require_queued_copies(target.device);
  const std::size_t bytes = target.link_buffer_bytes() / 2;
  Plan plan;
  for (const Flow flow : {Flow::inbound, Flow::outbound}) {
    plan.add(
        {flow == Flow::inbound ? link::kDirection("h2d") : link::kDirection("d2h"),
         link::kBytes(bytes)},
        [=](Gpu& gpu) { return prepare_opposed(gpu, flow, bytes); }, kHostTolerance);
  }
  return plan;
}

}  // namespace warpgauge
