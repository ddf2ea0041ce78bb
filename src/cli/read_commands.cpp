// The commands get and list.
#include <fmt/format.h>

#include "base/refuse.hpp"
#include "base/suggestion.hpp"
#include "base/text.hpp"
#include "check/shared_causes.hpp"
#include "cli/argument.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "profile/locate.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

// "device.sm_count" and the like.
Json facts_of(const Profile& profile) {
  Json facts = Json::object();
  for (const auto& [prefix, part] :
       {std::pair{"device.", &profile.device}, {"host.", &profile.host}, {"run.", &profile.run}}) {
    for (const auto& [key, value] : part->items()) {
      if (!value.is_structured() && !value.is_null()) facts[prefix + key] = value;
    }
  }
  return facts;
}

[[noreturn]] void refuse_key(const std::string& key, const Profile& profile, const Json& facts) {
  std::vector<std::string> known = metric_keys();
  for (const Metric& metric : profile.metrics) known.push_back(metric.key);
  for (const auto& fact : facts.items()) known.push_back(fact.key());
  refuse("unknown key '{}'{}", key,
         or_else(suggestion(key, known), "; 'warpgauge list metrics' names them all"));
}

Json probe_rows() {
  Json rows = Json::array();
  for (const Probe* probe : all_probes()) {
    rows.push_back({{"name", probe->name},
                    {"quick", probe->effort == Effort::quick},
                    {"full", probe->effort == Effort::full},
                    {"method", probe->method},
                    {"unit", probe->unit},
                    {"summary", probe->summary}});
  }
  return rows;
}

Json metric_rows() {
  Json rows = Json::array();
  for (const FigureInfo* info : catalogue()) {
    const NoiseFloor noise = noise_floor(*info);
    rows.push_back(
        {{"key", info->key},
         {"unit", info->quantity.unit},
         {"origin", name_of(info->quantity.origin)},
         {"better", name_of(info->quantity.better)},
         {"noise", noise.share},
         {"noise_from", noise.from},
         {"noise_provisional", noise.provisional},
         {"probe", info->source.probe == nullptr ? Json() : Json(info->source.probe->name)},
         {"definition", info->definition}});
  }
  return rows;
}

std::string list_text(const Json& lists) {
  std::vector<std::string> parts;
  if (lists.contains("probes")) {
    std::string& text = parts.emplace_back(
        "Probes, for --only and --skip (q: part of --quick; f: only of --full)\n");
    for (const Probe* probe : all_probes()) {
      text += fmt::format("  {:<20} {} {}\n", probe->name, word_for(probe->effort, {"q", " ", "f"}),
                          probe->summary);
    }
  }
  if (lists.contains("metrics")) {
    std::string& text = parts.emplace_back("Metrics, for get\n");
    for (const FigureInfo* info : catalogue())
      text += fmt::format("  {:<38} {:<10} {}\n", info->key, info->quantity.unit, info->definition);
  }
  if (lists.contains("results")) {
    std::string& text = parts.emplace_back("Bundled results, for show, get and fit\n");
    for (const std::string& name : bundled_results()) text += "  " + printable(name) + '\n';
  }
  return joined(parts, "\n");
}

// As it is printed. Throws MeasureError where there is none. `whose` goes before a warning.
std::string value_text(const Profile& profile, const std::string& key,
                       const std::string& whose = "") {
  const Metric* metric = profile.find(key);
  if (metric == nullptr) {
    const Json facts = facts_of(profile);
    if (facts.contains(key)) return printable(text_of(facts[key]));
    if (find_figure(key) == nullptr && whose.empty()) refuse_key(key, profile, facts);
    throw MeasureError(fmt::format("the profile lacks {}", key));
  }
  if (!metric->value) {
    throw MeasureError(
        fmt::format("{} has no value ({}): {}", key, name_of(metric->status), metric->reason));
  }
  if (metric->status == Status::lower_bound)
    warn({whose + key + " is a lower bound: " + metric->reason});
  return compact(exact(*metric->value));
}

// A line for each GPU, whose last cell is empty where it has no value.
ExitCode get_from_each(Results& results, const std::string& key) {
  std::string lines;
  std::map<std::string, std::vector<std::pair<std::string, int>>> lacking;  // by reason
  bool is_known = find_figure(key) != nullptr;
  Profile last;
  const ExitCode code = results.for_each([&](const ResultFile& file, const Profile& profile) {
    lines += fmt::format("{}\t{}\t", printable(file.host), file.index);
    try {
      lines += value_text(profile, key, fmt::format("{} gpu{}: ", file.host, file.index));
      is_known = true;
    } catch (const MeasureError& error) {
      lacking[error.what()].emplace_back(file.host, file.index);
      if (!is_known) last = profile;
    }
    lines += '\n';
  });
  if (!is_known) refuse_key(key, last, facts_of(last));
  print_data(lines);
  for (const auto& [reason, gpus] : lacking) say(joined(places_of(gpus), "; ") + ": " + reason);
  return lacking.empty() ? code : ExitCode::inconclusive;
}

}  // namespace

ExitCode get_command(const std::string& profile, const std::string& key) {
  Results results(profile);
  results.say_passed_over();
  if (!results.lone) return get_from_each(results, key);
  print_data(value_text(read_profile(results.lone->file), key) + '\n');
  return ExitCode::ok;
}

ExitCode list_command(const std::string& topic, bool as_json) {
  Json lists{{"probes", probe_rows()}, {"metrics", metric_rows()}, {"results", bundled_results()}};
  if (!topic.empty()) lists = {{topic, lists[topic]}};
  print_data(as_json ? pretty(lists) : list_text(lists));
  return ExitCode::ok;
}

}  // namespace warpgauge
