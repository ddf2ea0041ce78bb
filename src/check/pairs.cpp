#include "check/pairs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "topics/catalogue.hpp"
#include "topics/link.hpp"

namespace warpgauge {
namespace {

using GpusByIndex = std::map<int, Subject*>;
using Pairs = std::set<std::pair<int, int>>;  // the lower index first

bool is_bad(const Ruling& ruling) { return ruling.verdict > Verdict::pass; }

Pairs pairs_from(const GpusByIndex& node, Verdict least, const std::set<int>& named) {
  Pairs pairs;
  for (const auto& [index, gpu] : node) {
    for (const Ruling& pair : gpu->pairs) {
      if (pair.peer && pair.verdict >= least && !named.contains(index) &&
          !named.contains(*pair.peer))
        pairs.insert(std::minmax(index, *pair.peer));
    }
  }
  return pairs;
}

// Those in the most of these pairs, if that sets them apart. Several are to blame only if they are
// bad with each other too: otherwise they are one side of a divide, such as a host's sockets.
std::set<int> shared_by(const Pairs& pairs) {
  std::map<int, int> counts;
  int most = 0;
  for (const auto& [first, second] : pairs)
    most = std::max({most, ++counts[first], ++counts[second]});
  std::set<int> suspects;
  for (const auto& [gpu, count] : counts) {
    if (count == most) suspects.insert(gpu);
  }
  const auto among = std::ranges::count_if(pairs, [&](const auto& pair) {
    return suspects.contains(pair.first) && suspects.contains(pair.second);
  });
  const auto count = std::ssize(suspects);
  const bool stand_out = suspects.size() < counts.size() && among == count * (count - 1) / 2;
  return stand_out ? suspects : std::set<int>{};
}

std::set<int> find_culprits(const GpusByIndex& node) {
  std::set<int> named;
  for (const auto& [index, gpu] : node) {
    for (const Ruling& pair : gpu->pairs) {
      if (pair.cause == Cause::lost_peer && pair.peer) named.insert(*pair.peer);
    }
  }
  for (const Verdict least : {Verdict::fail, Verdict::inconclusive, Verdict::warn}) {
    for (std::set<int> more; !(more = shared_by(pairs_from(node, least, named))).empty();)
      named.merge(more);
  }
  // One that has no result here cannot take the blame.
  std::erase_if(named, [&](int index) { return !node.contains(index); });
  return named;
}

// It answers for the worst that either end saw.
void name_culprit(const GpusByIndex& node, Subject& culprit) {
  Ruling ruling{"peer.pairs"};
  std::set<int> peers;
  bool is_lost = false;
  for (const auto& [index, gpu] : node) {
    for (const Ruling& pair : gpu->pairs) {
      if (!is_bad(pair) || !pair.peer || (gpu != &culprit && pair.peer != culprit.index)) continue;
      peers.insert(gpu == &culprit ? *pair.peer : index);
      is_lost = is_lost || (gpu != &culprit && pair.cause == Cause::lost_peer);
      if (pair.gravity() > ruling.gravity()) ruling.conclude(pair.verdict, pair.cause, "");
    }
  }
  culprit.shares_bad_pairs = true;
  if (is_lost && culprit.verdict() >= ruling.verdict) return;  // its own rulings say why
  ruling.detail = fmt::format("the bad pairs share it, with GPU {}", fmt::join(peers, ", "));
  culprit.rulings.insert(
      std::ranges::find_if(culprit.rulings,
                           [](const Ruling& other) { return !other.link.empty(); }),
      ruling);
}

void clear_of(const std::set<int>& culprits, Subject& gpu) {
  bool is_cleared = false;
  for (Ruling& pair : gpu.pairs) {
    if (!is_bad(pair) || !pair.peer || !culprits.contains(*pair.peer)) continue;
    pair.conclude(Verdict::unjudged, Cause::none, "that GPU is named for it");
    is_cleared = true;
  }
  for (Ruling& ruling : gpu.rulings) {
    const FigureInfo* figure =
        is_cleared && ruling.cause == Cause::outlier ? find_figure(ruling.key) : nullptr;
    if (figure != nullptr && figure->source.probe == &link::kGroup)
      ruling.conclude(Verdict::unjudged, Cause::none, "a bad peer takes part");
  }
}

// One card alone has nothing to be bridged to.
void warn_of_dead_bridges(const GpusByIndex& node) {
  std::map<std::pair<std::string_view, bool>, int> cards;
  for (const auto& [index, gpu] : node) {
    if (gpu->bridged) ++cards[{gpu->name, *gpu->bridged}];
  }
  for (const auto& [index, gpu] : node) {
    if (gpu->bridged != false || cards[{gpu->name, true}] == 0 || cards[{gpu->name, false}] < 2)
      continue;
    std::erase_if(gpu->rulings,
                  [](const Ruling& ruling) { return ruling.key == link::kNvlinks.key; });
    gpu->remark(link::kNvlinks.key, Verdict::warn, Cause::missing_nvlink,
                "no NVLink is up, though other such cards of this host are bridged");
  }
}

void refresh_worst_pairs(Subject& gpu) {
  for (Ruling& worst : worst_pairs(gpu.pairs)) {
    *std::ranges::find_if(gpu.rulings, [&](const Ruling& ruling) {
      return ruling.key == worst.key && ruling.link == worst.link &&
             ruling.by_policy == worst.by_policy;
    }) = worst;
  }
}

}  // namespace

std::vector<Ruling> worst_pairs(const std::vector<Ruling>& pairs) {
  std::map<std::tuple<std::string_view, std::string_view, bool>, std::vector<const Ruling*>> groups;
  for (const Ruling& pair : pairs) groups[{pair.link, pair.key, pair.by_policy}].push_back(&pair);
  std::vector<Ruling> worst;
  for (const auto& [kind, group] : groups) {
    Ruling& ruling =
        worst.emplace_back(**std::ranges::max_element(group, {}, [](const Ruling* pair) {
          return std::pair(pair->gravity(),
                           pair->measured.value_or(0) * (pair->unit == kRate.unit ? -1 : 1));
        }));
    const std::string pair =
        ruling.peer ? fmt::format("GPU {} ({})", *ruling.peer, ruling.link) : ruling.link.str();
    const auto others = std::ranges::count_if(
        group, [&](const Ruling* other) { return is_bad(*other) && other->peer != ruling.peer; });
    ruling.detail = fmt::format("{} {}{}{}{}", ruling.peer ? "with" : "over", pair,
                                others > 0 ? fmt::format(" and {} more", others) : "",
                                ruling.detail.empty() ? "" : ": ", ruling.detail);
  }
  return worst;
}

void judge_nodes(std::vector<Subject>& subjects) {
  std::map<std::string_view, GpusByIndex> nodes;
  for (Subject& subject : subjects) {
    if (subject.kind == Subject::Kind::gpu) nodes[subject.run].emplace(subject.index, &subject);
  }
  for (const auto& [run, node] : nodes) {
    const std::set<int> culprits = find_culprits(node);
    for (const int index : culprits) name_culprit(node, *node.at(index));
    for (const auto& [index, gpu] : node) {
      if (!culprits.contains(index)) clear_of(culprits, *gpu);
    }
    warn_of_dead_bridges(node);
  }
  std::ranges::for_each(subjects, refresh_worst_pairs);
}

}  // namespace warpgauge
