#include "base/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/refuse.hpp"

namespace warpgauge {
namespace {

// Unlike the library's, this prints the shortest digits that read back the same.
std::string scalar(const Json& value) {
  if (value.is_number_float() && std::isfinite(value.get<double>()))
    return fmt::format("{}", value.get<double>());
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

bool is_innermost(const Json& value) {
  const auto holds_objects = [](const Json& item) {
    return item.is_object() || (item.is_array() && std::ranges::any_of(item, &Json::is_structured));
  };
  return std::ranges::none_of(value, holds_objects);
}

// A negative depth keeps the value on one line.
void append(std::string& out, const Json& value, int depth) {
  if (!value.is_structured()) {
    out += scalar(value);
    return;
  }
  const bool one_line = depth < 0 || is_innermost(value);
  const auto new_line = [&](int indent) {
    if (!one_line) out += '\n' + std::string(2 * static_cast<std::size_t>(indent), ' ');
  };
  out += value.is_object() ? '{' : '[';
  for (auto item = value.begin(); item != value.end(); ++item) {
    if (item != value.begin()) out += ',';
    new_line(depth + 1);
    if (value.is_object()) out += scalar(item.key()) + (one_line ? ":" : ": ");
    append(out, item.value(), one_line ? -1 : depth + 1);
  }
  new_line(depth);
  out += value.is_object() ? '}' : ']';
}

}  // namespace

std::string compact(const Json& value) {
  std::string out;
  append(out, value, -1);
  return out;
}

std::string pretty(const Json& value) {
  std::string out;
  append(out, value, 0);
  return out + '\n';
}

std::string valid_utf8(std::string text) {
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  return is_ascii ? text : parse_json(scalar(text)).get<std::string>();
}

Json rounded(Number number) {
  if (!number) return nullptr;
  double value = *number;
  const std::string digits = fmt::format("{:.6g}", value);
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return exact(value);
}

Json rounded_share(double value) { return rounded(std::round(value * 1e4) / 1e4); }

Json exact(Number number) {
  if (!number) return nullptr;
  const double value = *number;
  if (std::abs(value) < 1e15 && value == std::floor(value)) return static_cast<std::int64_t>(value);
  return value;
}

const Json& member(const Json& object, std::string_view key) {
  static const Json null;
  if (!object.is_object()) return null;
  const auto& members = object.get_ref<const Json::object_t&>();
  const auto found = std::ranges::find(members, key, &Json::object_t::value_type::first);
  return found == members.end() ? null : found->second;
}

const Json& member_at(const Json& object, std::initializer_list<std::string_view> path) {
  const Json* value = &object;
  for (const std::string_view key : path) value = &member(*value, key);
  return *value;
}

Number number_of(const Json& value) { return value.is_number() ? value.get<double>() : Number(); }

Json section(const Json& object, const std::string& key) {
  const Json& value = member(object, key);
  if (value.is_null()) return Json::object();
  if (!value.is_object()) refuse("\"{}\" is not an object", key);
  return value;
}

std::string text_of(const Json& value, const std::string& otherwise) {
  if (value.is_null()) return otherwise;
  return value.is_string() ? value.get<std::string>() : compact(value);
}

void require_schema(const Json& document, int supported) {
  const Json& schema = member(document, "schema");
  if (!schema.is_number() || schema < 1) refuse("\"schema\" is missing or no version");
  if (schema > supported)
    refuse("schema {} is newer than this warpgauge reads ({}); upgrade it", compact(schema),
           supported);
}

}  // namespace warpgauge
