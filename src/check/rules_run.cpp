// What the run saw beside its figures: faults, probes that failed, and the driver's error counters.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "base/units.hpp"
#include "check/examination.hpp"
#include "topics/catalogue.hpp"
#include "topics/telemetry.hpp"

namespace warpgauge {
namespace {

struct CounterRule {
  const Param<>& counter;
  const char* what;
  Cause cause;
  Verdict if_risen;
  Verdict if_standing = Verdict::pass;  // from before the run
  double usual_per_minute = 0;          // a sound link retries now and then
};

// clang-format off
const auto kCounterRules = std::to_array<CounterRule>({
  {telemetry::kEccUncorrected, "uncorrectable ECC errors since the driver was loaded", Cause::uncorrectable, Verdict::fail, Verdict::warn},
  {telemetry::kRemapFailed, "failures to remap a row", Cause::uncorrectable, Verdict::fail, Verdict::fail},
  {telemetry::kRowsUncorrected, "rows remapped for uncorrectable errors", Cause::uncorrectable, Verdict::fail},
  {telemetry::kRemapPending, "remappings that wait for a reset", Cause::memory_errors, Verdict::warn, Verdict::warn},
  {telemetry::kRowsCorrected, "rows remapped for corrected errors", Cause::memory_errors, Verdict::warn},
  {telemetry::kEccCorrected, "corrected ECC errors", Cause::memory_errors, Verdict::warn},
  {telemetry::kPcieReplays, "PCIe replays", Cause::link_errors, Verdict::warn, Verdict::pass, 8},
  {telemetry::kNvlinkRecoveries, "NVLink recoveries", Cause::link_errors, Verdict::warn},
  {telemetry::kNvlinkReplays, "NVLink replays", Cause::link_errors, Verdict::warn, Verdict::pass, 100},
  {telemetry::kNvlinkCrcErrors, "NVLink CRC errors", Cause::link_errors, Verdict::warn, Verdict::pass, 100},
});
// clang-format on

void examine_counters(Examination& gpu) {
  const double minutes = *larger(1, number_of(member(gpu.profile.run, "seconds")) / kMinute);
  for (const CounterRule& rule : kCounterRules) {
    const Json& readings =
        member_at(gpu.profile.run, {telemetry::kErrorCounters, rule.counter.name});
    const Number before = number_of(member(readings, telemetry::kBefore));
    const Number after = number_of(member(readings, telemetry::kAfter));
    const bool rose = after - before > rule.usual_per_minute * minutes;
    const Verdict verdict = rose ? rule.if_risen : rule.if_standing;
    if (!(larger(before, after) > 0) || verdict == Verdict::pass) continue;
    gpu.remark(std::string("errors.") + rule.counter.name, verdict, rule.cause,
               rose
                   ? fmt::format("{} rose from {} to {} during the run", rule.what, *before, *after)
                   : fmt::format("{}: {}", rule.what, *larger(before, after)));
  }
}

}  // namespace

void examine_errors(Examination& gpu) {
  for (const Fault& fault : gpu.faults) {
    if (fault.condemns_gpu()) gpu.rulings.push_back(ruling_on(fault));
  }
  examine_counters(gpu);
}

void examine_run(Examination& gpu) {
  if (member(gpu.profile.run, "complete") == false)
    gpu.remark("run.complete", Verdict::warn, Cause::no_figure, "the run did not reach its end");
  if (!gpu.device.is_whole()) {
    gpu.remark("device.share",
               gpu.policy.floors.empty() ? Verdict::inconclusive : Verdict::unjudged, Cause::share,
               gpu.device.share_name() + " is not held against the whole GPU");
  } else if (!gpu.has_sheet()) {
    gpu.remark("device.name", Verdict::warn, Cause::no_datasheet,
               "this GPU has no datasheet here, and is held against its driver's limits");
  }
}

void examine_lost_figures(Examination& gpu) {
  struct Loss {
    std::set<std::string> names;
    std::string reason;
  };
  Loss failed;
  Loss doubtful;
  Loss zero;
  for (const Metric& metric : gpu.profile.metrics) {
    const FigureInfo* figure = is_trouble(metric.status) ? find_figure(metric.key) : nullptr;
    // The rules on links say which end is at fault.
    if (figure == nullptr || figure->source.probe == nullptr ||
        figure->source.probe->joins_gpus() || is_unproven(*figure, &metric))
      continue;
    const bool is_ruled = std::ranges::count(gpu.rulings, metric.key, &Ruling::key) > 0;
    if (is_ruled && metric.status != Status::failed) continue;
    Loss& if_not_failed = metric.read_zero ? zero : doubtful;
    Loss& loss = metric.status == Status::failed ? failed : if_not_failed;
    loss.names.emplace(metric.status == Status::invalid ? std::string_view(metric.key)
                                                        : figure->source.probe->name);
    if (loss.reason.empty()) loss.reason = metric.reason;
  }
  const auto remark = [&](const char* key, const Loss& loss, Verdict verdict, Cause cause) {
    if (!loss.names.empty())
      gpu.remark(key, verdict, cause,
                 fmt::format("{}: {}", first_few({loss.names.begin(), loss.names.end()}, 12),
                             loss.reason));
  };
  // One may be that probe's own trouble.
  remark("run.failed_probes", failed,
         failed.names.size() > 1 ? Verdict::inconclusive : Verdict::warn, Cause::failed_probe);
  remark("run.doubtful_figures", doubtful, Verdict::warn, Cause::no_figure);
  remark("run.zero_figures", zero, Verdict::fail, Cause::zero);
}

}  // namespace warpgauge
