#include "check/fleet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/hostlist.hpp"
#include "base/text.hpp"
#include "check/pairs.hpp"
#include "check/siblings.hpp"

namespace warpgauge {
namespace {

Subject host_subject(std::string_view host, Verdict verdict, Cause cause, std::string detail) {
  Subject subject{.kind = Subject::Kind::host, .host = host};
  subject.remark("host.gpus", verdict, cause, std::move(detail));
  return subject;
}

std::optional<Subject> judge_gpu_count(const std::vector<const Subject*>& gpus, double expected) {
  std::set<std::pair<std::string_view, int>> measured;
  Number visible;
  for (const Subject* gpu : gpus) {
    measured.emplace(gpu->uuid, gpu->index);
    visible = larger(visible, gpu->visible_gpus);
  }
  const auto results = static_cast<double>(measured.size());
  if (results >= expected) return std::nullopt;
  const std::string_view host = gpus.front()->host;
  if (visible < expected)
    return host_subject(
        host, Verdict::fail, Cause::missing_gpu,
        fmt::format("{} of {} GPUs are visible", *larger(visible, results), expected));
  return host_subject(host, Verdict::inconclusive, Cause::no_result,
                      fmt::format("{} of {} GPUs have a result", results, expected));
}

Subject judge_shortage(const Shortage& shortage) {
  const Verdict if_lost = shortage.kind == Shortage::Kind::moved ? Verdict::warn : Verdict::fail;
  return shortage.kind == Shortage::Kind::unmeasured
             ? host_subject(shortage.host, Verdict::inconclusive, Cause::no_result, shortage.detail)
             : host_subject(shortage.host, if_lost, Cause::missing_gpu, shortage.detail);
}

std::vector<Subject> judge_hosts(const std::vector<Subject>& subjects, const Policy& policy,
                                 const std::vector<Shortage>& shortages) {
  std::map<std::string, std::vector<const Subject*>> by_host;
  for (const Subject& subject : subjects) {
    if (subject.kind == Subject::Kind::gpu) by_host[lowercase(subject.host)].push_back(&subject);
  }
  std::vector<Subject> found;
  std::set<std::string> heard;
  for (const auto& [host, gpus] : by_host) {
    // A scheduler's name often lacks the domain.
    heard.insert({host, bare_host_name(host)});
    if (auto lacking = policy.gpus ? judge_gpu_count(gpus, *policy.gpus) : std::nullopt)
      found.push_back(std::move(*lacking));
  }
  // A policy's count outranks what a host once had, and then its history only says which is gone.
  for (const Shortage& shortage : shortages) {
    const auto counted = std::ranges::find(found, shortage.host, &Subject::host);
    if (!policy.gpus) {
      found.push_back(judge_shortage(shortage));
    } else if (counted != found.end()) {
      counted->rulings.front().detail += "; " + shortage.detail;
    }
  }
  for (const std::string& host : policy.hosts) {
    if (by_host.contains(bare_host_name(host)) || !heard.insert(lowercase(host)).second) continue;
    found.push_back(host_subject(host, Verdict::inconclusive, Cause::no_result, "it sent nothing"));
  }
  return found;
}

}  // namespace

void judge_together(std::vector<Subject>& subjects, const Policy& policy) {
  mark_outliers(subjects);
  mark_odd_settings(subjects, policy);
  judge_nodes(subjects);
}

std::vector<Subject> judge_fleet(std::vector<Subject> subjects, const Policy& policy,
                                 const std::vector<Shortage>& shortages) {
  judge_together(subjects, policy);
  std::ranges::move(judge_hosts(subjects, policy, shortages), std::back_inserter(subjects));
  std::ranges::sort(subjects, [](const Subject& first, const Subject& second) {
    if (first.host != second.host) return in_natural_order(first.host.str(), second.host.str());
    return std::tie(first.kind, first.index, first.file) <
           std::tie(second.kind, second.index, second.file);
  });
  return subjects;
}

std::vector<Subject> judge_beside(const std::vector<Profile>& profiles,
                                  const std::vector<Profile>& peers, const Standards& standards) {
  std::vector<Subject> gpus;
  for (const auto* some : {&profiles, &peers}) {
    for (const Profile& profile : *some) gpus.push_back(judge_gpu(profile, standards));
  }
  judge_together(gpus, standards.policy);
  gpus.resize(profiles.size());
  return gpus;
}

}  // namespace warpgauge
