#include "check/fleet_comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/hostlist.hpp"
#include "base/parallel.hpp"
#include "check/fleet.hpp"

namespace warpgauge {
namespace {

using Kind = Change::Kind;

bool is_one_host(const Roster& roster) {
  return roster.gpus.front().now->host == roster.gpus.back().now->host;
}

class Matcher {
 public:
  Matcher(const Roster& before, const Roster& after)
      : ignores_hosts_(is_one_host(before) && is_one_host(after)) {
    for (const RosterGpu& gpu : before.gpus) {
      by_place_[place_of(*gpu.now)] = gpu.now;
      if (!gpu.now->uuid.empty()) by_card_[gpu.now->uuid] = gpu.now;
    }
    if (before.gpus.size() == 1) standard_ = before.gpus.front().now;
  }

  // Null for a GPU that is new.
  [[nodiscard]] const ResultFile* old_of(const ResultFile& gpu) const {
    const auto place = by_place_.find(place_of(gpu));
    const ResultFile* in_place = place != by_place_.end() ? place->second : standard_;
    const auto card = by_card_.find(gpu.uuid);
    return card == by_card_.end() || (in_place != nullptr && in_place->uuid == gpu.uuid)
               ? in_place
               : card->second;
  }

  // Whatever its domain.
  [[nodiscard]] std::string host_of(const ResultFile& gpu) const {
    return ignores_hosts_ ? "" : bare_host_name(gpu.host);
  }

 private:
  [[nodiscard]] std::pair<std::string, int> place_of(const ResultFile& gpu) const {
    return {host_of(gpu), gpu.index};
  }

  bool ignores_hosts_;
  std::map<std::pair<std::string, int>, const ResultFile*> by_place_;
  std::map<std::string_view, const ResultFile*> by_card_;
  const ResultFile* standard_ = nullptr;
};

Comparison one_change(Kind kind, const char* key, std::string reason) {
  return {.changes = {{.kind = kind, .key = key, .reason = std::move(reason)}}};
}

// The old GPUs whose cards are gone, as far as their hosts have fewer results now.
void add_missing(const Roster& before, const Roster& after, const Matcher& matcher,
                 std::vector<GpuComparison>& gpus) {
  struct Host {
    std::ptrdiff_t lacking = 0;
    std::uint16_t visible_gpus = 0;
  };
  std::map<std::string, Host> hosts;
  std::set<std::string_view> cards;
  for (const RosterGpu& gpu : before.gpus) ++hosts[matcher.host_of(*gpu.now)].lacking;
  for (const RosterGpu& gpu : after.gpus) {
    Host& host = hosts[matcher.host_of(*gpu.now)];
    host = {host.lacking - 1, gpu.now->visible_gpus};
    if (!gpu.now->uuid.empty()) cards.insert(gpu.now->uuid);
  }
  for (const RosterGpu& gpu : before.gpus) {
    const Host& host = hosts[matcher.host_of(*gpu.now)];
    if (host.lacking <= 0 || cards.contains(gpu.now->uuid)) continue;
    const bool has_gone = host.visible_gpus > 0 && host.visible_gpus < gpu.now->visible_gpus;
    gpus.push_back({gpu.now, has_gone
                                 ? one_change(Kind::regressed, "run.visible_gpus",
                                              fmt::format("it has gone: its host has {} of {} GPUs",
                                                          host.visible_gpus, gpu.now->visible_gpus))
                                 : one_change(Kind::lost, "run", "it has no new result")});
  }
}

}  // namespace

std::vector<GpuComparison> compare_fleets(const Roster& before, const Roster& after,
                                          const CompareOptions& options) {
  const Matcher matcher(before, after);
  std::vector<GpuComparison> gpus(after.gpus.size());
  for_each_index(gpus.size(), [&](std::size_t index) {
    const ResultFile& gpu = *after.gpus[index].now;
    const ResultFile* old = matcher.old_of(gpu);
    Comparison& comparison = (gpus[index] = {&gpu, {}}).comparison;
    try {
      const Profile profile = read_result(after.archive, gpu);
      // Against itself, a new GPU still shows a wrong result or a partial run.
      comparison = compare_profiles(old != nullptr ? read_result(before.archive, *old) : profile,
                                    profile, options);
    } catch (const InputError& error) {
      if (gpu.is_named || (old != nullptr && old->is_named)) throw;
      comparison = one_change(Kind::lost, "file", error.what());
    }
    if (old != nullptr) return;
    comparison.compared = 0;
    comparison.changes.push_back(
        {.kind = Kind::incomparable, .key = "run", .reason = "it has no old result"});
  });
  // Whoever names one new profile asks about that GPU alone, and a lone old one is only a standard.
  if (before.gpus.size() > 1 && !after.gpus.front().now->is_named)
    add_missing(before, after, matcher, gpus);
  for (const Roster* roster : {&before, &after}) {
    for (const ResultFile* file : roster->unreadable)
      gpus.push_back({file, one_change(Kind::lost, "file", roster->archive.errors.at(file->path))});
  }
  return gpus;
}

ExitCode exit_code_of(const std::vector<GpuComparison>& gpus) {
  const bool compared_any = std::ranges::any_of(
      gpus, [](const GpuComparison& gpu) { return gpu.comparison.compared > 0; });
  ExitCode code = compared_any ? ExitCode::ok : ExitCode::inconclusive;
  for (const GpuComparison& gpu : gpus) code = worse(code, gpu.comparison.exit_code());
  return code;
}

}  // namespace warpgauge
