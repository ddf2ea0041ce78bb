#include "patterns/user_requests.hpp"

#include <set>

#include "access/access_file.hpp"
#include "model/requests.hpp"
#include "pattern/pattern.hpp"

namespace warpgauge {

std::vector<UserRequest> user_requests(const Target& target, WarpAccess::Space space) {
  std::vector<UserRequest> found;
  for (unsigned number = 0; number < target.inputs.size(); ++number) {
    const WarpAccess access = warp_access_of(parse_json(target.inputs[number]));
    if (access.space == space) found.push_back({number, request_of(access)});
  }
  return found;
}

LaneOffsets offsets_of(const WarpRequest& request) {
  LaneOffsets offsets{};
  for (unsigned lane = 0; lane < WarpRequest::kLanes; ++lane) {
    offsets.bytes[lane] = request.addresses.at(lane).value_or(0);
    // Every lane executes ldmatrix, whether or not its address is used.
    if (request.addresses.at(lane) || request.matrices > 0) offsets.active |= 1U << lane;
  }
  return offsets;
}

Repeats repeats_of(const WarpRequest& request) {
  constexpr std::uint64_t kSector = 32;
  constexpr std::uint64_t kLine = 128;
  constexpr unsigned kMostColumns = 1024;
  std::set<std::uint64_t> lines;
  for (const auto& address : request.addresses) {
    if (address) lines.insert(*address / kLine * kLine);
  }
  const std::uint64_t step = repeat_bytes(request, kSector);
  const auto is_free = [&](std::uint64_t shift) {
    return shift + Repeats::kColumnBytes <= step &&
           std::ranges::none_of(lines, [&](std::uint64_t line) {
             return lines.contains(line + shift) ||
                    lines.contains((line + shift - step) / kLine * kLine);
           });
  };
  unsigned columns = 1;
  while (columns < kMostColumns && is_free(columns * Repeats::kColumnBytes)) ++columns;
  return {step, *lines.rbegin() + kLine, std::min(step, lines.size() * kLine), columns};
}

}  // namespace warpgauge
