#include "profile/faults.hpp"

#include <algorithm>

#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

void add_new(const Fault& fault, std::vector<Fault>& faults) {
  if (std::ranges::count(faults, fault) == 0) faults.push_back(fault);
}

// A profile of release 0.2.0 has only the reasons.
void add_from_reasons(const Profile& profile, const Json& wrong, std::vector<Fault>& faults) {
  for (const Metric& metric : profile.metrics) {
    const FigureInfo* figure = metric.status == Status::failed ? find_figure(metric.key) : nullptr;
    if (figure == nullptr || figure->source.probe == nullptr) continue;
    const bool is_wrong = std::ranges::count(wrong, Json(metric.reason)) > 0;
    const Gap::Cause cause = is_wrong ? Gap::Cause::corrupted : error_in_reason(metric.reason);
    if (cause != Gap::Cause::failed)
      add_new({cause, metric.reason, figure->source.probe->reach == Reach::each_peer}, faults);
  }
}

}  // namespace

std::vector<Fault> faults_in(const std::vector<Gap>& gaps) {
  std::vector<Fault> faults;
  for (const Gap& gap : gaps) {
    const Number peer = kPeer.in(gap.params);
    if (condemns(gap.cause) || gap.cause == Gap::Cause::hung)
      add_new({gap.cause, gap.reason, peer.has_value(), peer}, faults);
  }
  return faults;
}

Json json_of(const Fault& fault) {
  Json json{{"cause", name_of(fault.cause)}, {"reason", fault.reason}};
  if (fault.peer) json["peer"] = exact(fault.peer);
  return json;
}

std::vector<Fault> faults_of(const Profile& profile) {
  std::vector<Fault> faults;
  for (const Json& entry : member(profile.run, kFaults)) {
    const Number peer = number_of(member(entry, "peer"));
    faults.push_back({error_named(text_of(member(entry, "cause"))),
                      text_of(member(entry, "reason")), peer.has_value(), peer});
  }
  const Json& wrong = member(profile.run, "wrong_results");
  if (!profile.run.contains(kFaults)) add_from_reasons(profile, wrong, faults);
  for (const Json& reason : wrong) {
    if (std::ranges::count(faults, text_of(reason), &Fault::reason) == 0)
      faults.push_back({Gap::Cause::corrupted, text_of(reason)});
  }
  return faults;
}

}  // namespace warpgauge
