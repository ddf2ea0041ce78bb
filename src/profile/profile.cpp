#include "profile/profile.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/files.hpp"
#include "base/refuse.hpp"
#include "base/text.hpp"
#include "samples/codec.hpp"
#include "topics/link.hpp"
#include "topics/paths.hpp"

namespace warpgauge {
namespace {

constexpr auto kStatusNames =
    std::to_array<std::string_view>({"ok", "lower_bound", "not_applicable", "skipped", "undecided",
                                     "failed", "disturbed", "invalid"});

Json json_of(const Metric& metric) {
  Json json{
      {"status", name_of(metric.status)}, {"value", rounded(metric.value)}, {"unit", metric.unit}};
  if (!metric.origin.empty()) json["origin"] = metric.origin;
  if (!metric.method.empty()) json["method"] = metric.method;
  if (metric.interval)
    json["interval"] = {rounded(metric.interval->low), rounded(metric.interval->high)};
  if (metric.rounds) json["rounds"] = exact(metric.rounds);
  if (metric.sm_mhz) json["sm_mhz"] = rounded(*metric.sm_mhz);
  if (!metric.stable) json["stable"] = false;
  if (metric.unproven) json["unproven"] = true;
  if (!metric.reason.empty()) json["reason"] = metric.reason;
  if (metric.rejected_value) json["rejected_value"] = rounded(*metric.rejected_value);
  if (metric.status == Status::invalid) json["read_zero"] = metric.read_zero;
  return json;
}

Number optional_number(const Json& object, const std::string& key) {
  const Json& value = member(object, key);
  if (!value.is_null() && !value.is_number()) refuse("\"{}\" is not a number", key);
  return number_of(value);
}

Status status_of(const Json& json) {
  const std::string name = text_of(member(json, "status"));
  const auto found = std::ranges::find(kStatusNames, name);
  if (found == kStatusNames.end()) refuse("'{:.40}' is no status", name);
  return static_cast<Status>(found - kStatusNames.begin());
}

std::optional<Interval> interval_of(const Json& json) {
  const Json& ends = member(json, "interval");
  if (ends.is_null()) return std::nullopt;
  if (!ends.is_array() || ends.size() != 2 || !ends[0].is_number() || !ends[1].is_number())
    refuse("\"interval\" is not two numbers");
  return Interval{ends[0].get<double>(), ends[1].get<double>()};
}

Metric metric_of(const std::string& key, const Json& json) try {
  if (!json.is_object()) refuse("it is not an object");
  Metric metric{.key = key,
                .status = status_of(json),
                .value = optional_number(json, "value"),
                .unit = text_of(member(json, "unit")),
                .origin = text_of(member(json, "origin")),
                .method = text_of(member(json, "method")),
                .interval = interval_of(json),
                .rounds = optional_number(json, "rounds"),
                .sm_mhz = optional_number(json, "sm_mhz"),
                .stable = member(json, "stable") != false,
                .reason = text_of(member(json, "reason")),
                .rejected_value = optional_number(json, "rejected_value"),
                .unproven = member(json, "unproven") == true};
  // Up to 0.2.0, only the reason's ending said so.
  metric.read_zero = json.contains("read_zero")
                         ? json["read_zero"] == true
                         : metric.reason.ends_with("recorded readings of zero or less");
  const bool needs_value = metric.status == Status::ok || metric.status == Status::lower_bound;
  if (metric.value.has_value() != needs_value)
    refuse("its status is {}, but it has {} value", name_of(metric.status),
           needs_value ? "no" : "a");
  return metric;
} catch (const InputError& error) {
  refuse("metric {:.80}: {}", key, error.what());
}

bool starts_like_samples(std::string_view text) {
  const std::string_view first_line = text.substr(0, text.find('\n'));
  return first_line.find("\"header\"") != std::string_view::npos && is_json(first_line) &&
         member(parse_json(first_line), "kind") == "header";
}

Profile profile_in(std::string_view text, const JsonRules& rules) {
  if (trim(text).empty()) refuse("the file is empty");
  if (starts_like_samples(text))
    refuse("these are samples; 'warpgauge fit' turns them into a profile");
  const Json json = parse_json(text, rules);
  require_schema(json, kProfileSchema);
  if (!member(json, "metrics").is_object()) refuse("\"metrics\" is missing or not an object");
  Profile profile{.device = section(json, "device"),
                  .host = section(json, "host"),
                  .run = section(json, "run"),
                  .models = section(json, "models")};
  for (const Json& warning : member(json, "warnings")) profile.warnings.push_back(text_of(warning));
  for (const auto& [key, metric] : json["metrics"].items())
    profile.metrics.push_back(metric_of(key, metric));
  return profile;
}

}  // namespace

std::string_view name_of(Status status) {
  return kStatusNames.at(static_cast<std::size_t>(status));
}

const Metric* Profile::find(std::string_view key) const {
  const auto found = std::ranges::find(metrics, key, &Metric::key);
  return found == metrics.end() ? nullptr : &*found;
}

Number Profile::value(const FigureInfo& figure) const {
  const Metric* metric = find(figure.key);
  return metric != nullptr ? metric->value : Number();
}

Device Profile::gpu() const { return device_of(device); }

std::string to_text(const Profile& profile) {
  Json metrics = Json::object();
  for (const Metric& metric : profile.metrics) metrics[metric.key] = json_of(metric);
  return pretty({{"schema", kProfileSchema},
                 {"device", profile.device},
                 {"host", profile.host},
                 {"run", profile.run},
                 {"warnings", profile.warnings},
                 {"metrics", metrics},
                 {"models", profile.models}});
}

Profile parse_profile(std::string_view text) { return profile_in(text, {}); }

Profile parse_profile_without_curves(std::string_view text) {
  return profile_in(
      text, {.thinned = "models", .kept = {link::kPeers.path.front(), paths::kSpans.path.front()}});
}

Number Metric::drift() const {
  constexpr double kLeastRounds = 5;
  if (!interval || !(rounds >= kLeastRounds) || !(value > 0)) return {};
  return interval->low > 0 ? interval->high / interval->low : INFINITY;
}

std::optional<Metric> find_metric_in(std::string_view text, const std::string& key) try {
  // Within a string a quote has a backslash before it, so this can only be the key.
  const std::string quoted = '"' + key + '"';
  const void* found = memmem(text.data(), text.size(), quoted.data(), quoted.size());
  if (found == nullptr) return std::nullopt;
  text.remove_prefix(static_cast<const char*>(found) - text.data());
  text = text.substr(0, text.find('}') + 1);
  return metric_of(key, parse_json(text.substr(std::min(text.find('{'), text.size()))));
} catch (const InputError&) {
  return std::nullopt;
}

Profile read_profile(const std::filesystem::path& file) { return parse_file(file, parse_profile); }

}  // namespace warpgauge
