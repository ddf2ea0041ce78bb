#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "base/units.hpp"
#include "profile/node.hpp"
#include "report/heat_map.hpp"
#include "report/plots.hpp"
#include "topics/layout.hpp"
#include "topics/link.hpp"

namespace warpgauge {
namespace {

// A whole number that a map has room for.
std::optional<std::size_t> index_of(Number number) {
  constexpr double kMostIndex = 1023;
  return number >= 0 && number <= kMostIndex ? std::optional(static_cast<std::size_t>(*number))
                                             : std::nullopt;
}

HeatMap sm_map(const Profile& profile) {
  constexpr std::size_t kColumns = 12;
  HeatMap map{"SM, counted from the row's first", "First SM of the row", "cycles"};
  for (const Fields& row : read_rows(profile, layout::kSms)) {
    const auto sm = index_of(layout::kSms.sm.in(row));
    const auto cycles = layout::kSms.l2_latency.in(row);
    if (!sm || !cycles) continue;
    const auto partition = index_of(layout::kSms.partition.in(row));
    const std::string letter =
        partition ? std::string(1, static_cast<char>('A' + (*partition % 26))) : "";
    map.tiles.push_back(
        {*sm % kColumns, *sm / kColumns, *cycles, letter,
         fmt::format("SM {}{}: {} to L2", *sm, partition ? ", partition " + letter : "",
                     format_quantity(*cycles, "cycles"))});
    while (map.rows.size() <= *sm / kColumns)
      map.rows.push_back(std::to_string(map.rows.size() * kColumns));
  }
  for (std::size_t column = 0; column < kColumns; ++column)
    map.columns.push_back(std::to_string(column));
  return map;
}

HeatMap peer_matrix(const std::vector<const Profile*>& node) {
  HeatMap map{"Peer that is read", "GPU that reads", "GB/s"};
  constexpr std::size_t kMostLetters = 7;
  const NodeMatrix matrix = matrix_of(node);
  const auto place = [&](int gpu) {
    return static_cast<std::size_t>(std::ranges::find(matrix.gpus, gpu) - matrix.gpus.begin());
  };
  for (const auto& [pair, cell] : matrix.cells) {
    const auto [own, peer] = pair;
    const std::string rate = cell.read_gb_s ? "at " + format_quantity(*cell.read_gb_s, "GB/s")
                                            : "with no figure (" + cell.status + ')';
    map.tiles.push_back({place(peer), place(own), cell.read_gb_s,
                         cell.read_gb_s ? fmt::format("{:.0f}", *cell.read_gb_s)
                                        : cell.status.substr(0, kMostLetters),
                         fmt::format("GPU {} reads GPU {} {} over {}", own, peer, rate, cell.link),
                         cell.link});
  }
  for (const int gpu : matrix.gpus) map.columns.push_back(std::to_string(gpu));
  map.rows = map.columns;
  return map;
}

struct OwnedMap {
  std::string name;
  const Profile* profile;
  HeatMap map;
};

// Adds a plot for each map that has tiles, all on one scale, or else one empty plot.
void add_maps(Plotter& plotter, const About& about, const std::vector<OwnedMap>& maps) {
  ShadeScale scale;
  for (const OwnedMap& each : maps) scale.widen_to(each.map);
  std::size_t added = 0;
  for (const auto& [name, profile, map] : maps) {
    if (map.tiles.empty()) continue;
    About own = about;
    if (maps.size() > 1) own.title += ": " + name;
    if (++added > 1) own.id += fmt::format("-{}", added);
    plotter.add(own, svg_of(map, scale, own.title), profile);
  }
  if (added == 0) plotter.add(about, std::nullopt);
}

}  // namespace

void plot_sm_maps(Plotter& plotter) {
  std::vector<OwnedMap> maps;
  maps.reserve(plotter.profiles.size());
  for (const Profile& profile : plotter.profiles)
    maps.push_back({plotter.labels[maps.size()], &profile, sm_map(profile)});
  add_maps(plotter,
           {"sms",
            "L2 latency by SM",
            {{"The furthest SM takes {}, and the nearest {}.",
              {&layout::kSlowestSmLatency, &layout::kFastestSmLatency}}},
            "The letter is an SM's L2 partition. A block cannot choose its SM, so the furthest one "
            "sets the pace of a latency-bound kernel."},
           maps);
}

void plot_peer_matrices(Plotter& plotter, const std::vector<Profile>& peers) {
  std::map<std::string, std::vector<const Profile*>> runs;
  for (const auto* some : {&plotter.profiles, &peers}) {
    for (const Profile& profile : *some) runs[run_identity(profile)].push_back(&profile);
  }
  add_maps(
      plotter,
      {"peers",
       "The peer matrix",
       {{"This GPU reads its slowest peer at {}.", {&link::kPeerRead}}},
       "A collective runs at the pace of its slowest pair, so place ranks that talk most on the "
       "fastest links. NV6 is 6 NVLinks between the two, and NVS18 is 18 through a switch."},
      collect(runs, [](const auto& run) {
        const Profile* first = run.second.front();
        return OwnedMap{text_of(member(first->host, "name")), first, peer_matrix(run.second)};
      }));
}

}  // namespace warpgauge
