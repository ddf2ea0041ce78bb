#include "model/streams.hpp"

#include <algorithm>
#include <cmath>

#include "pattern/pattern.hpp"

namespace warpgauge {
namespace {

// Step k reads one of 2^k places, so all lanes share the first and few lines hold the next.
void add_search(const Constants& gpu, const MemoryAccess& access, double lanes,
                std::vector<AccessStream>& streams) {
  const double table = access.footprint_bytes.value_or(0);
  const double elements = std::max(2.0, table / access.width_bytes);
  const double steps = std::log2(elements);
  const double searches = access.bytes / access.width_bytes / lanes / steps;
  for (int step = 0; step < steps; ++step) {
    const double places = std::ldexp(1, step);
    const double apart = elements * access.width_bytes / places;
    streams.push_back(
        {.access = &access,
         .request = global_request(gpu, Scatter{lanes, access.width_bytes, places, apart}),
         .requests = searches * std::min(1.0, steps - step),
         .footprint_bytes = places * std::min(apart, gpu(memory::kL1Line)),
         .stays_in_l1 = step > 0 && apart <= gpu(memory::kL1Sector),
         .stays_in_l2 = step > 0 && apart <= gpu(memory::kDramFetch)});
  }
}

}  // namespace

double lanes_of(const Constants& gpu, const Workload& work) {
  return std::min(work.threads, gpu.device(&Device::warp_size));
}

WarpRequest request_of(const MemoryAccess& access, bool is_global, double lanes) {
  if (access.pattern) return request_of(warp_access_of(access, is_global));
  if (access.tma) return strided_request(16, 16, false);
  // Beyond this, only a stride's remainder matters.
  constexpr double kFar = 1 << 20;
  const double stride = access.stride_bytes.value_or(access.width_bytes);
  return strided_request(
      static_cast<unsigned>(access.width_bytes),
      static_cast<std::uint64_t>(stride > kFar ? kFar + std::fmod(stride, kFar) : stride), false,
      static_cast<unsigned>(lanes));
}

std::vector<AccessStream> streams_of(const Constants& gpu, const Workload& work) {
  std::vector<AccessStream> streams;
  for (const MemoryAccess& access : work.global) {
    const double lanes = lanes_of(gpu, work);
    if (access.search) {
      add_search(gpu, access, lanes, streams);
      continue;
    }
    const WarpRequest request = request_of(access, true, lanes);
    const double width = access.width_bytes;
    const GlobalRequest shape =
        access.random
            ? global_request(
                  gpu, Scatter{lanes, width, access.footprint_bytes.value_or(0) / width, width})
            : global_request(gpu, request);
    const double requests = access.bytes / access.multicast / request.bytes();
    const double untold = access.block_footprint_bytes
                              ? *access.block_footprint_bytes * work.blocks.value_or(1)
                              : requests * shape.cached_bytes;
    streams.push_back({&access, shape, requests, access.footprint_bytes.value_or(untold)});
  }
  return streams;
}

double reuse_distance(const AccessStream& own, const std::vector<AccessStream>& all) {
  double distance = 0;
  double of_access = own.footprint_bytes;  // a search's steps share their lines
  for (const AccessStream& other : all) {
    if (&other == &own || other.stays_in_l1 || !other.access->footprint_bytes) continue;
    const double again = (other.requests * other.request.cached_bytes) - other.footprint_bytes;
    (other.access == own.access ? of_access : distance) +=
        std::clamp(again, 0.0, std::min(own.footprint_bytes, other.footprint_bytes));
  }
  return distance + std::min(of_access, own.access->footprint_bytes.value_or(of_access));
}

double l1_miss_share(const Constants& gpu, double capacity_bytes, double distance_bytes,
                     const AccessStream& stream) {
  if (distance_bytes <= capacity_bytes) return 0;
  if (!stream.request.is_random) return 1;
  // A line comes in one sector at a time, and leaves whole.
  const double held = std::max(0.0, capacity_bytes) / distance_bytes;
  const double sectors = stream.access->search ? 1 : gpu(memory::kL1Line) / gpu(memory::kL1Sector);
  return 1 - (held / (held + (sectors * (1 - held))));
}

double l2_miss_share(const Constants& gpu, double distance_bytes) {
  const double near = gpu(memory::kL2NearCapacity);
  if (distance_bytes <= near) return 0;

  const double rest = gpu(memory::kL2Capacity) - near;
  return rest > 0 ? std::min(1.0, (distance_bytes - near) / rest) : 1;
}

double l2_miss_share(const Constants& gpu, double distance_bytes, const AccessStream& stream) {
  const double in_order = l2_miss_share(gpu, distance_bytes);
  if (in_order == 0 || !stream.request.is_random) return in_order;
  // Every part of L2 keeps its own copy of what all SMs read, but not of what they write.
  const double beyond_part = 1 - (gpu(memory::kL2NearCapacity) / distance_bytes);
  return stream.access->kind == MemoryAccess::Kind::read ? beyond_part : beyond_part * in_order;
}

}  // namespace warpgauge
