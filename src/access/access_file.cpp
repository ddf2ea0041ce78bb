#include "access/access_file.hpp"

#include "base/refuse.hpp"
#include "base/strict_json.hpp"
#include "model/members.hpp"
#include "model/workload_check.hpp"
#include "pattern/pattern.hpp"

namespace warpgauge {

WarpAccess warp_access_of(const Json& description) {
  require_known_keys(description, keys_of<WarpPattern>({"name", "shared", "global", "width_bytes",
                                                        "store", "pitch"}));
  const MemberReader read{description};
  bool is_shared = false;
  bool is_global = false;
  read("shared", is_shared);
  read("global", is_global);
  if (is_shared == is_global) refuse("say which memory it is in: --shared or --global");
  WarpAccess access{is_shared ? WarpAccess::Space::shared : WarpAccess::Space::global};
  visit_members(access.pattern, read);
  if (access.pattern.matrices > 0) access.width_bytes = 2;
  read("width_bytes", access.width_bytes);
  read("store", access.store);
  read("pitch", access.pitch);
  request_of(access);
  return access;
}

std::vector<WarpAccess> warp_accesses_of(const Json& descriptions, const Json& flags) {
  const auto with_flags = [&](Json description) {
    if (description.is_object()) description.update(flags);
    return warp_access_of(description);
  };
  if (!descriptions.is_array()) return {with_flags(descriptions)};
  if (descriptions.empty() || descriptions.size() > kMostPatterns)
    refuse("a list has from 1 to {} patterns", kMostPatterns);
  std::vector<WarpAccess> all;
  for (const Json& description : descriptions)
    all.push_back(in_item("pattern", all.size(), [&] { return with_flags(description); }));
  return all;
}

Json lanes_json(const WarpAccess& access) {
  const WarpRequest request = request_of(access);
  Json json{{access.space == WarpAccess::Space::shared ? "shared" : "global", true},
            {"store", access.store},
            {"width_bytes", request.lane_bytes},
            {"matrices", request.matrices}};
  for (const auto& address : request.addresses)
    json["lanes"].push_back(address ? Json(*address / request.lane_bytes) : Json());
  return json;
}

}  // namespace warpgauge
