#include "check/policy.hpp"

#include <algorithm>
#include <cmath>

#include "base/hostlist.hpp"
#include "base/refuse.hpp"
#include "base/strict_json.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "check/settings.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

// How many of a metric's unit are in `given`. Case matters: Gb/s is not GB/s.
Number factor_to(std::string_view unit, const std::string& given) {
  static const std::map<std::string_view, NumbersByName> others{
      {"GB/s",
       {{"MB/s", 1e-3},
        {"TB/s", 1e3},
        {"MiB/s", kMiB * 1e-9},
        {"GiB/s", kGiB * 1e-9},
        {"TiB/s", kGiB * 1024e-9}}},
      {"TFLOP/s", {{"GFLOP/s", 1e-3}, {"PFLOP/s", 1e3}, {"TFLOPS", 1}}},
      {"TOP/s", {{"TOPS", 1}}},
      {"bytes",
       {{"B", 1},
        {"KiB", kKiB},
        {"MiB", kMiB},
        {"GiB", kGiB},
        {"kB", 1e3},
        {"MB", 1e6},
        {"GB", 1e9}}},
      {"MHz", {{"GHz", 1e3}}},
      {"us", {{"µs", 1}, {"ns", 1e-3}, {"ms", 1e3}}},
      {"ns", {{"µs", 1e3}, {"us", 1e3}}},
      {"s", {{"min", kMinute}, {"h", kHour}}},
      {"ratio", {{"", 1}, {"%", 0.01}}},
      {"count", {{"", 1}}},
  };
  if (given == unit) return 1;
  const auto found = others.find(unit);
  return found == others.end() ? std::nullopt : number_in(found->second, given);
}

double bound_of(const FigureInfo& info, const Json& value) {
  const std::string text(trim(text_of(value)));
  const auto [number, unit] = parse_amount(text).value_or(Amount{});
  const auto factor = factor_to(info.quantity.unit, unit);
  if (!factor || !std::isfinite(number) || number <= 0)
    refuse("{} is in {}, and '{:.40}' is no positive amount of that; write it like \"100 {}\"",
           info.key, info.quantity.unit, text, info.quantity.unit);
  return number * *factor;
}

// `backward` is the better direction of a metric that such a bound makes no sense for.
NumbersByName bounds_of(const Json& file, const std::string& name, Better backward) {
  const Json bounds = section(file, name);
  require_known_keys(bounds, metric_keys());
  NumbersByName numbers;
  for (const auto& [key, value] : bounds.items()) {
    const FigureInfo& info = *find_figure(key);
    if (info.quantity.better == backward)
      refuse("{} is better when {}, so it does not belong under \"{}\"", key, name_of(backward),
             name);
    numbers[key] = bound_of(info, value);
  }
  return numbers;
}

// A setting in another unit, such as GHz, would excuse any GPU.
Number setting_of(const Json& file, const char* key, double least, double most) {
  const Number number = positive_member(file, key);
  if (number < least || number > most)
    refuse("\"{}\" is {}, which is not from {} to {}; mind its unit", key, *number, least, most);
  return number;
}

Number max_age_of(const Json& file) {
  const Json& age = member(file, "max_age");
  const auto seconds = parse_duration(text_of(age));
  if (!age.is_null() && !seconds)
    refuse(R"("max_age" is {:.40}, which is no duration; write it like "8 days")", compact(age));
  return seconds;
}

// One value or a list of them, as a profile's reads in text.
std::vector<std::string> patterns_of(const std::string& word, const Json& given) {
  const Json values = given.is_array() ? given : Json::array({given});
  if (values.empty()) refuse("\"{}\" allows no value", word);
  return collect(values, [&](const Json& value) {
    if (word == "ecc" && !value.is_boolean()) refuse("\"ecc\" is not true or false");
    if (word == "power_limit_w")
      return compact(exact(setting_of({{word, value}}, "power_limit_w", 5, 10'000)));
    if (word != "ecc" && !value.is_string())
      refuse("\"{}\" is not text; write it in quotes, with * for any part", word);
    return text_of(value);
  });
}

void add_hosts(std::string_view list, std::vector<std::string>& hosts) {
  std::ranges::move(expand_hostlist(list), std::back_inserter(hosts));
  if (hosts.size() > kMostHosts) refuse("it names more than {} hosts", kMostHosts);
}

}  // namespace

Policy parse_policy(std::string_view text) {
  const Json file = parse_strict_json(text);
  require_known_keys(
      file, {"schema", "floors", "ceilings", "gpus", "nvlinks", "pcie_generation", "pcie_width",
             "sm_clock_mhz", "power_limit_w", "hosts", "max_age", "require"});
  if (file.contains("schema")) require_schema(file, 1);
  Policy policy{bounds_of(file, "floors", Better::lower),
                bounds_of(file, "ceilings", Better::higher),
                count_member(file, "gpus"),
                count_member(file, "nvlinks"),
                positive_member(file, "pcie_generation"),
                positive_member(file, "pcie_width"),
                setting_of(file, "sm_clock_mhz", 100, 10'000),
                setting_of(file, "power_limit_w", 5, 10'000),
                {},
                max_age_of(file)};
  for (const std::string& list : texts_member(file, "hosts")) {
    if (trim(list).empty()) refuse("\"hosts\" holds an empty name");
    add_hosts(list, policy.hosts);
  }
  const Json required = section(file, "require");
  require_known_keys(required, collect(kSettings, [](const SettingInfo& setting) {
                       return std::string(setting.word);
                     }));
  for (const auto& [word, values] : required.items())
    policy.required[word] = patterns_of(word, values);
  // A limit that is required is meant.
  policy.power_limit_w =
      policy.power_limit_w.otherwise(number_of(member(required, "power_limit_w")));
  policy.text = compact(file);
  return policy;
}

std::vector<std::string> parse_host_list(std::string_view text) {
  std::vector<std::string> hosts;
  for (const std::string_view line : split(text, '\n')) {
    add_hosts(line.substr(0, line.find('#')), hosts);
  }
  if (hosts.empty()) refuse("it names no host");
  return hosts;
}

}  // namespace warpgauge
