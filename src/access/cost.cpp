#include "access/cost.hpp"

#include "base/refuse.hpp"
#include "base/units.hpp"
#include "model/requests.hpp"
#include "pattern/remedies.hpp"

namespace warpgauge {
namespace {

std::vector<Collision> collisions_of(const BankLayout& layout, const WarpRequest& request) {
  // An element's further banks have the same lanes.
  const unsigned banks_each = std::max(1U, request.lane_bytes / layout.width_bytes);
  std::vector<Collision> all;
  for (const Phase& phase : phases_of(layout, request)) {
    for (unsigned bank = 0; bank < layout.banks; bank += banks_each) {
      if (phase.banks[bank].size() < 2) continue;
      auto& lanes = all.emplace_back(Collision{static_cast<int>(bank), {}}).lanes;
      for (const Phase::Word& word : phase.banks[bank])
        lanes.insert(lanes.end(), word.lanes.begin(), word.lanes.end());
      std::ranges::sort(lanes);
    }
  }
  return all;
}

SharedCost shared_cost(const Constants& gpu, const WarpAccess& access, const WarpRequest& request) {
  const BankLayout layout = gpu.banks();
  SharedCost cost{};
  cost.passes = static_cast<int>(passes_of(layout, request));
  cost.fewest_passes = static_cast<int>(fewest_passes(layout, request));
  cost.conflict_degree = std::max(1.0, 1.0 * cost.passes / cost.fewest_passes);
  if (cost.passes <= cost.fewest_passes) return cost;
  cost.collisions = collisions_of(layout, request);
  cost.padding = least_padding(layout, access);
  cost.swizzle = simplest_swizzle(layout, access);
  return cost;
}

GlobalCost global_cost(const Constants& gpu, const WarpRequest& request) {
  using Kind = MemoryAccess::Kind;
  const GlobalRequest shape = global_request(gpu, request);
  const double moved = shape.sectors * gpu(memory::kL1Sector);
  const double l1 = l1_us(gpu, shape.l1_passes);
  const double l2 =
      std::max(l1, request.store ? l2_write_us(gpu, shape, moved) : l2_read_us(gpu, shape, moved));
  const DramBytes bytes =
      dram_bytes(gpu, shape, request.store ? Kind::write : Kind::read, shape.fetched_bytes);
  const double dram = std::max(l2, dram_us(gpu, bytes.read, bytes.written));
  const double useful = shape.useful_bytes;
  GlobalCost cost{static_cast<int>(shape.sectors),
                  static_cast<int>(shape.lines),
                  useful / moved,
                  {{"l2", useful / l2 / 1e3}, {"dram", useful / dram / 1e3}}};
  if (!request.store) cost.useful_gb_s["l1"] = useful / l1 / 1e3;  // it passes every store on
  return cost;
}

}  // namespace

AccessCost cost_of(const Profile& profile, const WarpAccess& access) {
  const WarpRequest request = request_of(access);
  const Constants gpu(profile);
  const bool is_shared = access.space == WarpAccess::Space::shared;
  if (access.pitch && (!is_shared || *access.pitch < 1))
    refuse("a pitch is 1 or more, and is for shared memory");
  AccessCost cost;
  if (is_shared) {
    cost.shared = shared_cost(gpu, access, request);
  } else {
    cost.global = global_cost(gpu, request);
  }
  const Number room =
      is_shared ? gpu.device().max_shared_bytes_per_block : gpu.device().memory_bytes;
  const auto end =
      static_cast<double>(std::ranges::max(request.addresses).value_or(0) + request.lane_bytes);
  if (end > room) {
    cost.warnings.push_back(fmt::format(
        "it reaches {}, but {} has {}; an index counts elements, not bytes", format_bytes(end),
        is_shared ? "a block's shared memory" : "this GPU", format_bytes(*room)));
  }
  if (request.matrices > 0 && request.store && gpu.device().capability() < 90)
    cost.warnings.emplace_back("this GPU has no stmatrix");
  return cost;
}

}  // namespace warpgauge
