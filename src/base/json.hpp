#pragma once

#include <nlohmann/json.hpp>

#include <array>
#include <string>
#include <string_view>

#include "base/number.hpp"

namespace warpgauge {

// Ordered, so that files read top down as they are written.
using Json = nlohmann::ordered_json;

inline constexpr int kMaxJsonDepth = 32;
inline constexpr std::size_t kMaxJsonKeys = 2048;  // in one object: a look-up is linear

struct JsonRules {
  bool unique_keys = false;  // otherwise the last of two stands
  // An outer member, and the only ones of its own that are built. Its others are just checked.
  std::string_view thinned{};
  std::array<std::string_view, 5> kept{};
  // An outer key at which reading stops, and whose value reads as null.
  std::string_view last_key{};
};

// Throws InputError.
Json parse_json(std::string_view text, const JsonRules& rules = {});
bool is_json(std::string_view text);

// One line, with no line end.
std::string compact(const Json& value);

// Indented, with each innermost object or list on one line, so that a table reads as one.
std::string pretty(const Json& value);

// With a replacement character for each byte that is no UTF-8, as a file's name may hold.
std::string valid_utf8(std::string text);

// Six significant digits; whole numbers without a fraction; null for NaN and infinity.
Json rounded(Number number);

// A residual or another share, to a ten-thousandth: further digits are rounding error.
Json rounded_share(double value);

// A size or an index, with all its digits.
Json exact(Number number);

// The member, or null where `object` is no object or lacks it.
const Json& member(const Json& object, std::string_view key);

// The same through several objects.
const Json& member_at(const Json& object, std::initializer_list<std::string_view> path);

Number number_of(const Json& value);

// The member that is an object, or an empty one where it is absent. Throws InputError.
Json section(const Json& object, const std::string& key);

// A string as it is, null as `otherwise`, anything else as JSON.
std::string text_of(const Json& value, const std::string& otherwise = "");

// Refuses a document whose `schema` is missing or newer than `supported`.
void require_schema(const Json& document, int supported);

}  // namespace warpgauge
