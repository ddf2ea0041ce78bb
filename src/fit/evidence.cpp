#include "fit/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "samples/codec.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

constexpr double kLargestParameter = 1e18;

Status status_of(const Gap& gap) {
  if (gap.cause == Gap::Cause::disturbed) return Status::disturbed;
  if (gap.is_error() || gap.cause == Gap::Cause::unproven) return Status::failed;
  return gap.cause == Gap::Cause::not_applicable ? Status::not_applicable : Status::skipped;
}

// Whether no parameter that both name differs.
bool compatible(const Fields& first, const Fields& second) {
  return std::ranges::all_of(first, [&](const auto& entry) {
    const auto found = second.find(entry.first);
    return found == second.end() || found->second == entry.second;
  });
}

Device anonymous(Device device) {
  device.name = device.uuid = device.serial = device.vbios = device.compute_capability = "";
  device.pci_device_id = device.pci_bus_id = "";
  for (Peer& peer : device.peers) peer.uuid = "";
  return device;
}

}  // namespace

Evidence::Evidence(const Recording& recording)
    : device(anonymous(device_of(recording.device))), recording_(recording) {
  std::set<TaskKey> failed;
  for (const Gap& gap : recording.gaps) {
    const bool peer_lost = gap.cause == Gap::Cause::peer_lost;
    probes_[gap.probe].holes.push_back(
        {gap.params, {.status = status_of(gap), .reason = gap.reason, .peer_lost = peer_lost}});
    if (gap.is_error() || peer_lost) failed.insert(task_of(gap));
  }
  for (const Series& series : recording.series) {
    if (failed.contains({series.probe, std::nullopt}) || failed.contains(task_of(series))) continue;
    ProbeRecords& records = probes_[series.probe];
    if (const Probe* probe = find_probe(series.probe);
        probe != nullptr && records.lacking == nullptr)
      records.lacking = probe->lacking_in(series.params);
    constexpr double kSmallestReading = 1e-9;
    if (median(series.samples) >= kSmallestReading) {
      records.series.push_back(&series);
    } else {
      records.holes.push_back(
          {series.params,
           {Status::invalid, series.probe + " recorded readings of zero or less", true}});
    }
  }
}

const Evidence::ProbeRecords& Evidence::records_of(const Probe& probe) const {
  static const ProbeRecords none;
  const auto found = probes_.find(probe.name);
  return found == probes_.end() ? none : found->second;
}

std::vector<const Series*> Evidence::select(const Probe& probe, const Fields& wanted) const {
  std::vector<const Series*> chosen;
  if (records_of(probe).lacking != nullptr) return chosen;
  for (const Series* series : records_of(probe).series) {
    if (includes(series->params, wanted)) chosen.push_back(series);
  }
  return chosen;
}

std::optional<Estimate> Evidence::one(const Probe& probe, const Fields& wanted) const {
  const auto chosen = select(probe, wanted);
  return chosen.empty() ? std::nullopt : std::optional(estimate_of(*chosen.back()));
}

Curve Evidence::curve(const Probe& probe, const Fields& wanted, const Param<>& x) const {
  std::map<double, const Series*> by_x;
  for (const Series* series : select(probe, wanted)) {
    const Number at = x.in(series->params);
    if (at >= 0 && at <= kLargestParameter) by_x[*at] = series;
  }
  Curve points;
  for (const auto& [at, series] : by_x) points.push_back({at, estimate_of(*series)});
  return points;
}

Curve Evidence::sweep(const Probe& probe, const Fields& wanted, const Param<>& x) const {
  Curve points = curve(probe, wanted, x);
  std::erase_if(points, [](const Point& point) { return point.x < 1; });
  return points;
}

bool Evidence::finished(const Probe& probe) const {
  return recording_.complete || std::ranges::find(recording_.telemetry, probe.name,
                                                  &Telemetry::probe) != recording_.telemetry.end();
}

Absence Evidence::absence(const Probe& probe, const Fields& wanted, const Fields& preferred) const {
  const ProbeRecords& records = records_of(probe);
  const auto rank = [&](const Hole* hole) {
    return std::pair(is_trouble(hole->why.status), includes(hole->params, preferred));
  };
  const Hole* chosen = nullptr;
  for (const Hole& hole : records.holes) {
    if (compatible(hole.params, wanted) && (chosen == nullptr || rank(&hole) > rank(chosen)))
      chosen = &hole;
  }
  if (chosen != nullptr && (records.lacking == nullptr || is_trouble(chosen->why.status)))
    return chosen->why;
  if (records.lacking != nullptr) {
    return {Status::undecided,
            fmt::format("samples of {} lack the parameter {}", probe.name, records.lacking)};
  }
  if (!finished(probe))
    return {Status::skipped, fmt::format("the run ended before {} had finished", probe.name)};
  if (records.series.empty())
    return {Status::skipped, fmt::format("the run holds no samples of {}", probe.name)};
  return {Status::undecided,
          fmt::format("the samples of {} lack the cases this needs", probe.name)};
}

double param(const Series& series, const Param<>& which) {
  return std::clamp(*which.in(series.params), -kLargestParameter, kLargestParameter);
}

}  // namespace warpgauge
