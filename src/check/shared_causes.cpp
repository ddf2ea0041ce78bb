#include "check/shared_causes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/hostlist.hpp"
#include "base/text.hpp"

namespace warpgauge {

std::string SharedCause::extent() const {
  std::map<Subject::Kind, std::size_t> kinds;
  for (const Case& each : cases) ++kinds[each.subject->kind];
  const auto count = [](const auto& kind) {
    return counted(kind.second, word_for(kind.first, {"GPU", "host", "file"}));
  };
  return joined(collect(kinds, count), " and ");
}

std::vector<std::string> SharedCause::places() const {
  std::vector<std::pair<std::string, int>> gpus;
  std::vector<std::string> hosts;
  std::vector<std::string> files;
  for (const auto& [subject, ruling] : cases) {
    if (subject->kind == Subject::Kind::gpu) gpus.emplace_back(subject->host, subject->index);
    if (subject->kind == Subject::Kind::host) hosts.emplace_back(subject->host);
    if (subject->kind == Subject::Kind::file) files.push_back(subject->file);
  }
  std::vector<std::string> all = places_of(gpus);
  if (!hosts.empty()) all.push_back(compress_hostlist(hosts));
  all.insert(all.end(), files.begin(), files.end());
  return all;
}

std::vector<SharedCause::Case> SharedCause::examples() const {
  constexpr std::size_t kMost = 3;
  std::vector<Case> chosen;
  for (const Case& each : cases) {
    const auto has_its_key = [&](const Case& other) {
      return other.ruling->key == each.ruling->key;
    };
    if (chosen.size() < kMost && std::ranges::none_of(chosen, has_its_key)) chosen.push_back(each);
  }
  return chosen;
}

std::vector<SharedCause> by_cause(const std::vector<Subject>& subjects) {
  std::map<std::pair<Verdict, int>, SharedCause, std::greater<>> causes;
  for (const Subject& subject : subjects) {
    for (const auto& [cause, rulings] : subject.findings()) {
      const Ruling* worst = std::ranges::max(rulings, {}, &Ruling::verdict);
      causes.try_emplace(worst->gravity(), worst->verdict, cause)
          .first->second.cases.push_back({&subject, worst});
    }
  }
  return collect(causes, [](const auto& each) { return each.second; });
}

std::vector<std::string> places_of(const std::vector<std::pair<std::string, int>>& gpus) {
  std::map<std::string, std::vector<std::string>> by_host;
  for (const auto& [host, index] : gpus) by_host[host].push_back(fmt::format("gpu{}", index));
  std::map<std::string, std::vector<std::string>> by_indices;
  for (const auto& [host, names] : by_host) by_indices[compress_hostlist(names)].push_back(host);
  auto places = collect(by_indices, [](const auto& each) {
    return compress_hostlist(each.second) + ' ' + each.first;
  });
  std::ranges::sort(places, in_natural_order);
  return places;
}

}  // namespace warpgauge
