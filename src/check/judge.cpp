#include "check/judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "check/examination.hpp"
#include "check/pairs.hpp"
#include "check/siblings.hpp"
#include "profile/node.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

// A site's bound has no warning band: the site has chosen its margin.
Ruling ruling_on_bound(const Examination& gpu, const FigureInfo& figure, const Metric* metric,
                       double bound, bool is_floor) {
  Ruling ruling{
      .key = figure.key, .unit = figure.quantity.unit, .required = true, .by_policy = true};
  if (metric == nullptr || !metric->value || metric->unit != ruling.unit) {
    rule_on_absence(ruling, metric);
    if (is_unproven(figure, metric)) ruling.verdict = Verdict::inconclusive;
    return ruling;
  }
  const double measured = *metric->value;
  const bool within = is_floor ? measured >= bound : measured <= bound;
  const std::string limit = fmt::format("the policy's {} of {}", is_floor ? "floor" : "ceiling",
                                        format_quantity(bound, ruling.unit));
  ruling.measured = measured;
  ruling.is_settled = metric->stable || (is_floor ? measured * metric->drift() < bound
                                                  : measured / metric->drift() > bound);
  ruling.conclude(Verdict::pass, Cause::none, "within " + limit);
  // The true figure may be higher: that can mend a miss of a floor, or pass a ceiling.
  if (metric->status == Status::lower_bound && within != is_floor) {
    ruling.conclude(Verdict::inconclusive, Cause::lower_bound, "it does not settle " + limit);
  } else if (!within && metric->unproven) {
    ruling.conclude(Verdict::inconclusive, Cause::unproven, "it misses " + limit + kUnprovenProbe);
  } else if (!within) {
    ruling.conclude(Verdict::fail, Cause::policy,
                    fmt::format("{} is {} {}", format_quantity(measured, ruling.unit),
                                is_floor ? "below" : "above", limit));
    const auto judged = std::ranges::find(gpu.rulings, figure.key, &Ruling::key);
    if (is_floor && judged != gpu.rulings.end() &&
        bound > (judged->link.empty() ? judged->ceiling : judged->datasheet))
      ruling.detail += ", which no such GPU reaches: figures are dense, and one way";
  }
  return ruling;
}

// A bound on the worst peer's figure is one on each pair's.
void examine_bound(Examination& gpu, const std::string& key, double bound, bool is_floor) {
  const FigureInfo& figure = *find_figure(key);
  const bool is_of_pairs =
      figure.source.probe != nullptr && figure.source.probe->reach == Reach::each_peer;
  const auto metrics = is_of_pairs ? metrics_by_peer(gpu, figure) : std::vector<Metric>{};
  if (metrics.empty())
    return gpu.rulings.push_back(
        ruling_on_bound(gpu, figure, gpu.profile.find(key), bound, is_floor));
  std::vector<Ruling> pairs;
  pairs.reserve(metrics.size());
  for (std::size_t i = 0; i < metrics.size(); ++i)
    pairs.push_back(
        of_pair(gpu, gpu.reached[i], ruling_on_bound(gpu, figure, &metrics[i], bound, is_floor)));
  std::ranges::move(worst_pairs(pairs), std::back_inserter(gpu.rulings));
  std::ranges::move(pairs, std::back_inserter(gpu.pairs));
}

std::string value_of(const Profile& profile, const SettingInfo& setting) {
  const auto path = split(setting.key, '.');
  const Json& value = member(path.front() == "run" ? profile.run : profile.device, path.back());
  return text_of(value.is_number() ? exact(number_of(value)) : value);
}

void examine_settings(Examination& gpu) {
  for (const SettingInfo& setting : kSettings) {
    const auto required = gpu.policy.required.find(setting.word);
    if (required == gpu.policy.required.end()) continue;
    const std::string value = value_of(gpu.profile, setting);
    const std::string demand = "the policy requires " + joined(required->second, " or ");
    const auto allows = [&](const std::string& glob) {
      return matches_glob(lowercase(glob), lowercase(value));
    };
    Ruling ruling{
        .key = setting.key, .required = true, .verdict = Verdict::pass, .by_policy = true};
    if (value.empty()) {
      ruling.conclude(Verdict::inconclusive, Cause::no_figure,
                      "the profile lacks it, and " + demand);
    } else if (std::ranges::none_of(required->second, allows)) {
      ruling.conclude(Verdict::fail, Cause::wrong_setting,
                      fmt::format("it is {}, and {}", value, demand));
    }
    gpu.rulings.push_back(ruling);
  }
}

// Its samples disagree, so the next run may well give another.
void spare_if_unsettled(Ruling& ruling) {
  if (ruling.is_settled || ruling.verdict != Verdict::fail || ruling.cause == Cause::zero) return;
  ruling.conclude(ruling.required ? Verdict::inconclusive : Verdict::warn, Cause::unsettled,
                  ruling.detail + ", but its samples did not settle");
}

}  // namespace

Subject judge_gpu(const Profile& profile, const Standards& standards) {
  Examination gpu(profile, standards.specs, standards.policy);
  for (const auto rule :
       {examine_errors, examine_run, examine_sms, examine_memory, examine_compute,
        examine_host_link, examine_peers, examine_soak, examine_lost_figures, examine_settings})
    rule(gpu);
  for (const auto& [key, floor] : standards.policy.floors) examine_bound(gpu, key, floor, true);
  for (const auto& [key, ceiling] : standards.policy.ceilings)
    examine_bound(gpu, key, ceiling, false);
  std::ranges::for_each(gpu.rulings, spare_if_unsettled);
  std::ranges::for_each(gpu.pairs, spare_if_unsettled);
  gpu.pairs.shrink_to_fit();

  const Device& device = gpu.device;
  Subject subject{.host = text_of(member(profile.host, "name"), "?"),
                  .index = device.ordinal(),
                  .uuid = device.uuid,
                  .serial = device.serial,
                  .name = or_else(device.name, "?"),
                  .variant = gpu.sheet.name,
                  .start = text_of(member(profile.run, "start")),
                  .visible_gpus = number_of(member(profile.run, "visible_gpus")),
                  // A slice's name gives its size; other shares' names do not.
                  .comparable = device.share == Share::whole || device.share == Share::mig,
                  .run = run_identity(profile),
                  .topology = gpu.topology,
                  .bridged = gpu.bridged,
                  .rulings = {std::make_move_iterator(gpu.rulings.begin()),
                              std::make_move_iterator(gpu.rulings.end())},
                  .pairs = std::move(gpu.pairs)};
  subject.figures = figures_for_siblings(profile, subject);
  std::ranges::transform(kSettings, subject.settings.begin(), [&](const SettingInfo& setting) {
    return Symbol(value_of(profile, setting));
  });
  return subject;
}

Subject judge_endurance(const Profile& profile) {
  static const Standards none;
  Examination gpu(profile, none.specs, none.policy);
  examine_errors(gpu);
  examine_soak(gpu);
  return {.index = gpu.device.ordinal(), .rulings = {gpu.rulings.begin(), gpu.rulings.end()}};
}

}  // namespace warpgauge
