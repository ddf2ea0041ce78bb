#include "profile/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/utc.hpp"

namespace warpgauge {
namespace {

using Passed = PassedOver::Kind;
using ResultsByCard = std::unordered_map<std::string_view, ResultFiles>;  // newest first

// Clocks of one site differ by less.
constexpr double kClockSlack = 10 * kMinute;

ResultsByCard by_card(const ResultFiles& dated) {
  ResultsByCard cards;
  for (const ResultFile* file : dated) {
    if (!file->uuid.empty()) cards[file->uuid].push_back(file);
  }
  for (auto& [uuid, files] : cards)
    std::ranges::sort(files, std::greater{}, [](const ResultFile* file) { return *file->start; });
  // A UUID that two GPUs gave in one sweep is no card's to follow.
  std::erase_if(cards, [](const auto& card) {
    const ResultFile& last = *card.second.front();
    return std::ranges::any_of(card.second, [&](const ResultFile* other) {
      const bool is_other_gpu =
          other->host != last.host || (other->start == last.start && other->index != last.index);
      return is_other_gpu && other->start >= last.start - kSweepSeconds;
    });
  });
  return cards;
}

// The card's newest result, if that is of a later sweep.
const ResultFile* later_result(const ResultFile& file, const ResultsByCard& cards) {
  const auto card = cards.find(file.uuid);
  return card != cards.end() && card->second.front()->start > file.start + kSweepSeconds
             ? card->second.front()
             : nullptr;
}

std::optional<Shortage> shortage_of(const std::vector<Visit>& visits, const ResultFiles& own,
                                    const ResultsByCard& cards) {
  const auto is_of_whole_gpus = [](const Visit& visit) {
    return std::ranges::all_of(visit.files, &ResultFile::is_whole_gpu) &&
           std::ranges::any_of(visit.files, &ResultFile::is_readable);
  };
  const auto size_of = [&](const Visit& visit) {
    return is_of_whole_gpus(visit) ? std::pair(visit.visible_gpus(), visit.measured_gpus())
                                   : std::pair<std::size_t, std::size_t>();
  };
  const Visit& now = visits.front();
  const Visit& fullest = *std::ranges::max_element(visits, {}, size_of);
  if (!is_of_whole_gpus(now) || &fullest == &now) return std::nullopt;

  std::vector<std::string> gone;
  std::size_t moved = 0;
  ResultFiles files = fullest.files;
  std::ranges::sort(files, {}, &ResultFile::index);
  for (const ResultFile* file : files) {
    if (!file->is_readable || now.has_card(*file)) continue;
    const ResultFile* later = later_result(*file, cards);
    const bool is_elsewhere = later != nullptr && std::ranges::count(own, later) == 0;
    moved += is_elsewhere ? 1 : 0;
    gone.push_back(fmt::format("gpu{} ({}{})", file->index, or_else(file->uuid.str(), "no UUID"),
                               is_elsewhere ? ", now in " + later->host.str() : ""));
  }
  const std::size_t lost = fullest.visible_gpus() - now.visible_gpus();
  const auto if_lost = moved >= lost ? Shortage::Kind::moved : Shortage::Kind::vanished;
  return Shortage{now.files.front()->host.str(), lost > 0 ? if_lost : Shortage::Kind::unmeasured,
                  fmt::format("{}{} {} of the {} GPUs of {}",
                              gone.empty() ? "" : "no " + first_few(gone, 8) + ": ",
                              lost > 0 ? "the newest run sees" : "the newest run measured",
                              lost > 0 ? now.visible_gpus() : now.measured_gpus(),
                              lost > 0 ? fullest.visible_gpus() : fullest.measured_gpus(),
                              format_date(fullest.start))};
}

void add_current(const ResultFile& file, const ResultsByCard& cards, Roster& roster) {
  if (!file.is_readable) return roster.unreadable.push_back(&file);
  if (const ResultFile* later = later_result(file, cards)) {
    return roster.passed_over.push_back(
        {Passed::moved_card, file.path,
         fmt::format("{} was in {} on {}", file.uuid.str(), later->host.str(),
                     format_date(*later->start))});
  }
  RosterGpu& gpu = roster.gpus.emplace_back(&file);
  if (const auto card = cards.find(file.uuid); card != cards.end()) {
    std::ranges::copy_if(card->second, std::back_inserter(gpu.earlier),
                         [&](const ResultFile* other) { return other->start < file.start; });
  }
}

void add_host(const ResultFiles& files, const ResultsByCard& cards, Roster& roster) {
  const std::vector<Visit> visits = visits_of(files);
  const std::size_t known = roster.gpus.size();
  std::size_t earlier = 0;
  Visit seen = visits.front();
  for (const ResultFile* file : seen.files) add_current(*file, cards, roster);
  for (const Visit& visit : std::span(visits).subspan(1)) {
    for (const ResultFile* file : visit.files) {
      // Whoever names a file wants that card judged.
      if (file->is_named && !seen.has_card(*file) && later_result(*file, cards) == nullptr) {
        add_current(*seen.files.emplace_back(file), cards, roster);
      } else if (file->is_readable) {
        ++earlier;
      } else {
        roster.passed_over.push_back({Passed::earlier_unreadable, file->path});
      }
    }
  }
  if (earlier > 0) {
    roster.passed_over.push_back(
        {Passed::earlier_runs, files.front()->host.str(),
         fmt::format("{} since {}", counted(earlier, "result"), format_date(visits.back().start))});
  }
  // A host whose cards are all elsewhere has gone, or has another name.
  if (roster.gpus.size() == known || seen.files.size() > visits.front().files.size()) return;
  if (auto shortage = shortage_of(visits, files, cards))
    roster.shortages.push_back(std::move(*shortage));
}

void drop_copies(Roster& roster) {
  const auto identity = [](const ResultFile& file) {
    return std::tuple(file.host.str(), file.index, file.uuid.str(), file.start.value_or(0),
                      file.run);
  };
  std::ranges::sort(roster.gpus, [&](const RosterGpu& first, const RosterGpu& second) {
    if (first.now->host != second.now->host)
      return in_natural_order(first.now->host.str(), second.now->host.str());
    return std::pair(identity(*first.now), first.now->path) <
           std::pair(identity(*second.now), second.now->path);
  });
  const auto is_copy = [&](const RosterGpu& kept, const RosterGpu& next) {
    try {
      if (identity(*kept.now) != identity(*next.now) ||
          roster.archive.text_in(*kept.now) != roster.archive.text_in(*next.now))
        return false;
    } catch (const InputError&) {
      return false;
    }
    roster.passed_over.push_back({Passed::copy, next.now->path, "of " + kept.now->path});
    return true;
  };
  std::vector<RosterGpu> distinct;
  for (RosterGpu& gpu : roster.gpus) {
    if (distinct.empty() || !is_copy(distinct.back(), gpu)) distinct.push_back(std::move(gpu));
  }
  roster.gpus = std::move(distinct);
}

}  // namespace

Roster::Roster(const std::vector<std::string>& paths, double now, std::size_t most_runs)
    : archive(search_for_results(paths, now + kClockSlack, most_runs)),
      passed_over(archive.passed_over) {
  // Where every date is in the future, it is this machine's clock that is wrong.
  const auto is_past = [&](const ResultFile& file) { return file.start <= now + kClockSlack; };
  const bool trusts_clock = std::ranges::any_of(archive.files, is_past);
  ResultFiles dated;
  for (const ResultFile& file : archive.files) {
    if (trusts_clock ? is_past(file) : file.start.has_value()) {
      dated.push_back(&file);
      if (file.is_readable) newest = larger(newest, file.start);
    } else if (file.is_readable) {
      gpus.push_back({.now = &file, .is_in_future = file.start.has_value()});
    } else {
      unreadable.push_back(&file);
    }
  }
  const ResultsByCard cards = by_card(dated);
  for (const ResultFiles& files : by_host(dated)) add_host(files, cards, *this);
  drop_copies(*this);
  std::ranges::sort(unreadable, {}, &ResultFile::path);
  std::ranges::sort(passed_over, [](const PassedOver& first, const PassedOver& second) {
    return first.kind != second.kind ? first.kind < second.kind
                                     : in_natural_order(first.name, second.name);
  });
}

}  // namespace warpgauge
