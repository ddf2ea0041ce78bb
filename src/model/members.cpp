#include "model/members.hpp"

#include <cmath>

#include "base/refuse.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "pattern/pattern.hpp"

namespace warpgauge {
namespace {

// A list as a flag would have it, so that one parser reads both.
std::string list_text(const Json& value) {
  if (!value.is_array()) return text_of(value);
  return joined(collect(value, [](const Json& item) { return text_of(item, "-"); }), ",");
}

}  // namespace

void MemberReader::refuse_as_not(const std::string& key, std::string_view wanted) const {
  refuse("\"{}\" is {:.40}, not {}", key, compact(member(object, key)), wanted);
}

void MemberReader::operator()(const std::string& key, std::optional<double>& number) const {
  const Json& value = member(object, key);
  if (value.is_null()) return;
  if (value.is_number()) {
    number = value.get<double>();
    return;
  }
  const auto amount = parse_amount(value.is_string() ? value.get<std::string>() : "");
  if (!amount) refuse_as_not(key, "a number");
  const auto [parsed, unit] = *amount;
  const auto in_units_of = [&](double scale, const char* wanted) {
    if (!unit.empty() && scale == 0) refuse_as_not(key, wanted);
    number = parsed * (unit.empty() ? 1 : scale);
  };
  if (key.ends_with("bytes"))
    return in_units_of(bytes_per_unit(unit), "a size such as 4096 or 64MiB");
  if (key.ends_with("_us"))
    return in_units_of(1e6 * seconds_per_unit(unit), "a time such as 85us or 1.2ms");
  in_units_of(0, "a number");
}

void MemberReader::operator()(const std::string& key, double& number) const {
  std::optional<double> found;
  (*this)(key, found);
  number = found.value_or(number);
}

void MemberReader::operator()(const std::string& key, std::optional<std::int64_t>& number) const {
  std::optional<double> found;
  (*this)(key, found);
  if (!found) return;
  if (*found != std::floor(*found) || std::abs(*found) > 1e9)
    refuse_as_not(key, "a whole number up to 1e9");
  number = static_cast<std::int64_t>(*found);
}

void MemberReader::operator()(const std::string& key, int& number) const {
  std::optional<std::int64_t> found;
  (*this)(key, found);
  number = static_cast<int>(found.value_or(number));
}

void MemberReader::operator()(const std::string& key, bool& flag) const {
  const Json& value = member(object, key);
  if (!value.is_null() && !value.is_boolean()) refuse_as_not(key, "true or false");
  if (value.is_boolean()) flag = value;
}

void MemberReader::operator()(const std::string& key, std::string& text) const {
  const Json& value = member(object, key);
  if (!value.is_null() && !value.is_string()) refuse_as_not(key, "text");
  text = text_of(value, text);
}

void MemberReader::operator()(const std::string& key,
                              std::vector<std::optional<std::int64_t>>& lanes) const {
  if (!member(object, key).is_null()) lanes = parse_lanes(list_text(object[key]));
}

void MemberReader::operator()(const std::string& key, std::optional<Swizzle>& swizzle) const {
  if (!member(object, key).is_null()) swizzle = parse_swizzle(list_text(object[key]));
}

void MemberWriter::operator()(const char* key, const std::optional<double>& number) const {
  if (number) object[key] = exact(*number);
}

void MemberWriter::operator()(const char* key,
                              const std::vector<std::optional<std::int64_t>>& lanes) const {
  for (const auto& lane : lanes) object[key].push_back(lane ? Json(*lane) : Json());
}

void MemberWriter::operator()(const char* key, const std::optional<Swizzle>& swizzle) const {
  if (swizzle) object[key] = {swizzle->bits, swizzle->base, swizzle->shift};
}

}  // namespace warpgauge
