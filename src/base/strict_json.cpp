#include "base/strict_json.hpp"

#include <algorithm>
#include <cmath>

#include "base/refuse.hpp"
#include "base/suggestion.hpp"
#include "base/text.hpp"

namespace warpgauge {

void require_known_keys(const Json& object, const std::vector<std::string>& known) {
  if (!object.is_object()) refuse("{:.40} is not an object", compact(object));
  for (const auto& item : object.items()) {
    if (std::ranges::find(known, item.key()) != known.end()) continue;
    const std::string near = suggestion(item.key(), known);
    refuse("unknown key '{:.80}'{}", item.key(),
           near.empty() ? "; the keys are " + first_few(known, 12) : near);
  }
}

Number positive_member(const Json& object, const std::string& key) {
  const Json& value = member(object, key);
  if (value.is_null()) return std::nullopt;
  if (!value.is_number() || value <= 0 || value > 1e15)
    refuse("\"{}\" is {:.40}, not a positive number", key, compact(value));
  return value.get<double>();
}

Number count_member(const Json& object, const std::string& key) {
  if (member(object, key) == 0) return 0;
  const auto count = positive_member(object, key);
  if (count && *count != std::floor(*count)) refuse("\"{}\" is not a whole number", key);
  return count;
}

std::vector<std::string> texts_member(const Json& object, const std::string& key) {
  const Json& list = member(object, key);
  if (list.is_null()) return {};
  if (!list.is_array() || !std::ranges::all_of(list, &Json::is_string))
    refuse("\"{}\" is not a list of texts", key);
  return list.get<std::vector<std::string>>();
}

Json parse_strict_json(std::string_view text) {
  if (trim(text).empty()) refuse("the file is empty");
  return parse_json(text, {.unique_keys = true});
}

}  // namespace warpgauge
