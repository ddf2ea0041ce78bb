// The links to other GPUs. Each pair is held against what joins that pair.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "check/examination.hpp"
#include "check/pairs.hpp"
#include "hardware/architecture.hpp"
#include "hardware/laws.hpp"
#include "hardware/topology.hpp"
#include "profile/node.hpp"
#include "topics/link.hpp"

namespace warpgauge {
namespace {

// Healthy shares of a ceiling. Public reports have pairs on NVLink at 0.82 to 0.92. Peer copies
// over PCIe that cross a host's sockets can run at half of the host link's rate.
constexpr double kNvlinkShare = 0.8;
constexpr double kPcieShare = 0.55;
constexpr double kGroupShare = 0.7;

struct Wiring {
  Number active;    // NVLinks
  Number expected;  // where the policy or the variant says
  Board board;
  bool joins_every_pair;    // by NVLink, when it is healthy
  std::vector<Peer> peers;  // each with its likely links, where they were not recorded
  bool is_uneven;           // those are a guess at the narrowest pair
};

bool has_peer_on(const std::vector<Peer>& peers, PeerLink link) {
  return std::ranges::count(peers, link, &Peer::link) > 0;
}

// Without NVML, only the variant or the pair's own rate says what joins it.
std::vector<Peer> with_known_kinds(const Examination& gpu, bool joins_every_pair) {
  std::vector<Peer> peers = gpu.device.peers;
  for (Peer& peer : peers) {
    if (peer.link != PeerLink::unknown && peer.link != PeerLink::other) continue;
    const Number rate = link::column_of(link::kPeerRead).in(row_for(gpu.profile, peer.index));
    const bool outruns_pcie = rate.otherwise(gpu.value(link::kPeerRead)) > pcie_limit(gpu);
    peer.link = joins_every_pair || outruns_pcie ? PeerLink::nvlink : PeerLink::pcie;
  }
  return peers;
}

// Variants of one architecture differ in their links, so a count must come from this one.
Board judged_board(const Examination& gpu, Number expected, Number active) {
  const Spec& sheet = gpu.sheet;
  Board board = board_of(gpu.device);
  const Number fitted = sheet.nvlinks.otherwise(sheet.bridge_links)
                            .otherwise(active > 0 ? active : sheet.nvlink_gb_s / board.link_gb_s);
  board.links = expected > 0 ? expected : fitted;
  board.link_gb_s = (sheet.nvlink_gb_s / fitted).otherwise(board.link_gb_s);
  if (sheet.bridge_links) board.mesh_peers = std::max(1.0, sheet.bridge_gpus.value_or(2) - 1);
  return board;
}

Wiring wiring_of(const Examination& gpu) {
  const Spec& sheet = gpu.sheet;
  const Number active = smaller(gpu.value(link::kNvlinks), gpu.device.nvlink_active_links);
  const bool has_links = active > 0 || has_peer_on(gpu.device.peers, PeerLink::nvlink);
  const Number expected = gpu.policy.nvlinks.otherwise(sheet.nvlinks)
                              .otherwise(has_links ? sheet.bridge_links : Number());

  const Board board = judged_board(gpu, expected, active);
  const bool divides = std::fmod(board.links.value_or(1), board.mesh_peers) == 0;
  const bool joins_every_pair =
      sheet.nvlinks && expected > 0 && std::fmod(*sheet.nvlinks, board.mesh_peers) == 0;

  // Such a board holds more GPUs than a mesh can only if it has a switch.
  Board likely = board;
  const Number visible = number_of(member(gpu.profile.run, "visible_gpus"));
  if (joins_every_pair && visible > board.mesh_peers + 1) likely.mesh_peers = 1;
  const bool is_guessed = std::ranges::any_of(gpu.device.peers, [](const Peer& peer) {
    return peer.link != PeerLink::pcie && peer.link != PeerLink::none && !peer.nvlinks;
  });
  return {active,
          expected,
          board,
          joins_every_pair,
          with_likely_topology(with_known_kinds(gpu, joins_every_pair), likely,
                               fastest_peer_gb_s(gpu.profile)),
          is_guessed && !divides};
}

// On a mesh a dead link is missing at both of its ends, so it is the pair's, and not this GPU's.
void examine_link_count(Examination& gpu, const Wiring& wiring) {
  Ruling& count =
      gpu.hold_count(link::kNvlinks, wiring.expected, wiring.active, Cause::missing_nvlink);
  count.datasheet = gpu.sheet.nvlinks.otherwise(gpu.sheet.bridge_links);
  if (!wiring.active && gpu.policy.nvlinks)
    count.conclude(Verdict::inconclusive, Cause::no_figure, "NVML reports no NVLink");
  if (!wiring.joins_every_pair) return;

  const bool is_mesh = std::ranges::count(wiring.peers, false, &Peer::switched) > 0;
  const double share = is_mesh ? std::floor(*wiring.expected / wiring.board.mesh_peers) : 0;
  std::vector<Peer> short_pairs;
  double explained = 0;
  for (const Peer& peer : wiring.peers) {
    if (peer.link == PeerLink::nvlink && !(peer.nvlinks < share)) continue;
    short_pairs.push_back(peer);
    explained += share - peer.nvlinks.value_or(0);
  }
  const bool is_theirs =
      count.verdict == Verdict::fail && wiring.active + explained >= wiring.expected;
  for (const Peer& peer : short_pairs) {
    Ruling ruling = is_theirs ? count : Ruling{"peer.link"};
    if (peer.link == PeerLink::pcie)
      ruling.conclude(Verdict::fail, Cause::missing_nvlink, "it is reached over PCIe");
    // A GPU in MIG mode has no peer access either.
    if (peer.link == PeerLink::none && !is_theirs)
      ruling.conclude(Verdict::warn, Cause::missing_nvlink, "there is no peer access");
    if (ruling.verdict > Verdict::pass) gpu.pairs.push_back(of_pair(gpu, peer, ruling));
  }
  if (is_theirs) gpu.rulings.pop_back();
}

// No driver can tell a dead bridge from none.
void examine_bridge(Examination& gpu, const Wiring& wiring) {
  if (!gpu.sheet.bridge_links || gpu.policy.nvlinks || gpu.device.peers.empty()) return;
  gpu.bridged = wiring.expected > 0 || has_peer_on(wiring.peers, PeerLink::nvlink);
  if (gpu.bridged == false && gpu.sheet.sold_bridged)
    gpu.remark(link::kNvlinks.key, Verdict::warn, Cause::missing_nvlink,
               "no NVLink is up, though such cards are usually bridged");
}

// With no datasheet nothing says how many are due, nor whether the card needs a bridge.
void examine_unlisted_links(Examination& gpu, const Wiring& wiring) {
  const Architecture architecture = architecture_of(gpu.device.capability());
  const bool may_have_links = architecture.nvlink.links > 0 || architecture.per_cycle.fp32 == 0;
  if (!gpu.has_sheet() && !gpu.policy.nvlinks && may_have_links && wiring.active == 0 &&
      !wiring.peers.empty())
    gpu.remark(link::kNvlinks.key, Verdict::warn, Cause::missing_nvlink,
               "the driver shows NVLinks, and all of them are down");
}

Expected rate_over(const Examination& gpu, const Wiring& wiring, const Peer& peer) {
  if (peer.link == PeerLink::pcie) {
    // What the host link carries, where that was measured: a slow one has a ruling of its own.
    const Number carried =
        smaller(gpu.value(link::kPinnedH2d.rate), gpu.value(link::kPinnedD2h.rate));
    return {.ceiling = smaller(carried, expected_pcie_gb_s(gpu)),
            .estimate = kPcieShare,
            .physical_limit = pcie_limit(gpu),
            .required = true};
  }
  const Number all_links = larger(wiring.board.links, wiring.active) * wiring.board.link_gb_s;
  return {.datasheet = gpu.sheet.nvlink_gb_s,
          .ceiling = peer.nvlinks * wiring.board.link_gb_s,
          .estimate = kNvlinkShare,
          .physical_limit = larger(gpu.sheet.nvlink_gb_s, all_links),
          .required = true};
}

bool is_lost(const Examination& gpu, const Peer& peer) {
  return link::kPeers.lost.in(row_for(gpu.profile, peer.index)) == true;
}

Ruling rate_ruling(const Examination& gpu, const Wiring& wiring, const Peer& peer,
                   const FigureInfo& figure, const Metric* metric) {
  const bool on_pcie = peer.link == PeerLink::pcie;
  const bool lacks_links = !on_pcie && gpu.fell_short(link::kNvlinks);
  const Cause cause = lacks_links ? Cause::missing_nvlink : Cause::slow_peer;
  Ruling ruling = gpu.ruling_on(figure, metric, rate_over(gpu, wiring, peer), cause);
  if (!ruling.measured && is_lost(gpu, peer)) ruling.cause = Cause::lost_peer;
  // How fast peers are over PCIe is the host's design, and it differs from pair to pair.
  if (on_pcie && is_short(ruling, cause)) ruling.verdict = Verdict::warn;
  if (on_pcie || wiring.is_uneven) ruling.method = {};
  return ruling;
}

void examine_rates(Examination& gpu, const Wiring& wiring, const FigureInfo& figure) {
  const auto metrics = metrics_by_peer(gpu, figure);
  for (std::size_t i = 0; i < metrics.size(); ++i)
    gpu.pairs.push_back(of_pair(gpu, gpu.reached[i],
                                rate_ruling(gpu, wiring, gpu.reached[i], figure, &metrics[i])));
  if (!metrics.empty()) return;
  // The worst peer may be the one with the narrowest link.
  const Peer& narrowest = *std::ranges::min_element(gpu.reached, {}, [&](const Peer& peer) {
    return rate_over(gpu, wiring, peer).ceiling.value_or(0);
  });
  gpu.pairs.push_back(of_pair(
      gpu, narrowest, rate_ruling(gpu, wiring, narrowest, figure, gpu.profile.find(figure.key))));
  if (gpu.reached.size() > 1) gpu.pairs.back().peer.reset();
}

void examine_fault(Examination& gpu, const Fault& fault) {
  bool is_placed = false;
  for (const Peer& peer : gpu.reached) {
    const bool has_rate =
        link::column_of(link::kPeerRead).in(row_for(gpu.profile, peer.index)).has_value();
    if (fault.peer ? fault.peer != peer.index : has_rate) continue;
    Ruling ruling = ruling_on(fault);
    if (fault.cause == Gap::Cause::hung)
      ruling.conclude(Verdict::inconclusive, Cause::hung_link, fault.reason);
    if (fault.blames_host(peer)) ruling.cause = Cause::pcie_peer_path;
    gpu.pairs.push_back(of_pair(gpu, peer, ruling));
    if (!fault.peer) gpu.pairs.back().peer.reset();
    is_placed = true;
  }
  if (!is_placed && fault.cause != Gap::Cause::hung) gpu.rulings.push_back(ruling_on(fault));
}

// The links that carry a group's copies, one way.
Number group_ceiling(const Wiring& wiring) {
  Number links;
  for (const Peer& peer : wiring.peers) {
    if (peer.link != PeerLink::nvlink) continue;
    links = peer.switched == true ? larger(links, peer.nvlinks) : links.value_or(0) + peer.nvlinks;
  }
  return links * wiring.board.link_gb_s;
}

void examine_groups(Examination& gpu, const Wiring& wiring) {
  for (const link::Group& group : {link::kOneToAll, link::kAllToOne, link::kAllToAll}) {
    // Either can fall short of the links by itself: a GPU has only so many copy engines.
    const FigureInfo& faster =
        gpu.value(group.by_kernel) > gpu.value(group.by_engine) ? group.by_kernel : group.by_engine;
    const Metric* metric = gpu.profile.find(faster.key);
    if (metric == nullptr || (!metric->value && !is_trouble(metric->status))) continue;
    Ruling& ruling = gpu.hold(faster, {.ceiling = group_ceiling(wiring), .estimate = kGroupShare},
                              Cause::slow_fabric);
    // An estimate that no real node has confirmed takes none out of service.
    if (ruling.estimate && is_short(ruling, Cause::slow_fabric)) ruling.verdict = Verdict::warn;
  }
}

std::string topology_of(const Wiring& wiring) {
  auto labels = collect(wiring.peers, link_label);
  std::ranges::sort(labels);
  return joined(labels, " ");
}

}  // namespace

std::vector<Metric> metrics_by_peer(const Examination& gpu, const FigureInfo& figure) {
  const Metric* worst = gpu.profile.find(figure.key);
  if (worst == nullptr) return {};
  std::vector<Metric> metrics;
  for (const Peer& peer : gpu.reached) {
    const Fields row = row_for(gpu.profile, peer.index);
    Metric& metric = metrics.emplace_back(*worst);
    metric.value = link::column_of(figure).in(row);
    if (metric.value) {
      if (metric.status != Status::lower_bound) metric.status = Status::ok;
    } else if (row.empty() || (worst->value && !is_lost(gpu, peer))) {
      return {};
    } else {
      if (worst->value) metric.status = Status::skipped;
      metric.reason = link::kPeers.reason.in(row).value_or(metric.reason);
    }
  }
  return metrics;
}

Ruling of_pair(const Examination& gpu, const Peer& peer, Ruling ruling) {
  ruling.link = link_label(peer);
  if (ruling.link != link_label(*std::ranges::find(gpu.device.peers, peer.index, &Peer::index)))
    ruling.link = ruling.link.str() + '?';
  ruling.peer = peer.index;
  return ruling;
}

void examine_peers(Examination& gpu) {
  const Wiring wiring = wiring_of(gpu);
  gpu.reached = wiring.peers;
  std::erase_if(gpu.reached, [](const Peer& peer) { return peer.link == PeerLink::none; });
  for (const Fault& fault : gpu.faults) {
    if (fault.of_a_pair) examine_fault(gpu, fault);
  }
  gpu.topology = topology_of(wiring);

  const bool peers_are_due = !wiring.peers.empty() || gpu.policy.gpus.value_or(1) > 1;
  // A virtual machine with one GPU shows none of its links.
  const bool links_are_due = peers_are_due || gpu.policy.nvlinks > 0 || wiring.active > 0;
  if (gpu.device.is_whole()) {
    if (links_are_due && wiring.expected > 0) examine_link_count(gpu, wiring);
    examine_bridge(gpu, wiring);
    examine_unlisted_links(gpu, wiring);
    // Without NVLink, many GPUs have no peer access at all, and then no rate is due.
    const bool rates_are_due = wiring.peers.empty() || wiring.expected > 0;
    for (const FigureInfo* figure : {&link::kPeerRead, &link::kPeerWrite}) {
      if (!gpu.reached.empty()) {
        examine_rates(gpu, wiring, *figure);
      } else if (peers_are_due) {
        gpu.hold(*figure, {.required = rates_are_due}, Cause::slow_peer);
      }
    }
  }
  std::ranges::move(worst_pairs(gpu.pairs), std::back_inserter(gpu.rulings));
  // A bad pair slows every group that it is in, and has been named.
  const auto is_bad = [](const Ruling& pair) { return pair.verdict > Verdict::pass; };
  if (gpu.device.is_whole() && std::ranges::none_of(gpu.pairs, is_bad)) examine_groups(gpu, wiring);
}

}  // namespace warpgauge
