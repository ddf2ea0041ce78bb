// RapidJSON reads, since it is several times as fast as nlohmann's parser and a fleet's profiles
// come to gigabytes. The values are nlohmann's, which keep their order and own their text.
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <bitset>
#include <charconv>
#include <vector>

#include "base/json.hpp"
#include "base/refuse.hpp"

namespace warpgauge {
namespace {

// Values wait on a stack until the list or the object around them ends.
struct ValueBuilder : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, ValueBuilder> {
  JsonRules rules;
  std::vector<Json> stack;
  std::vector<std::size_t> starts;  // of each open list's or object's values
  bool thinning = false;            // within the rules' thinned member
  bool skipping = false;
  bool stopped = false;

  template <class T>
  bool push(T&& value) {
    if (!skipping) stack.emplace_back(std::forward<T>(value));
    return true;
  }
  template <class T>
  bool push_number(std::string_view digits) {
    T number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    return error == std::errc{} && end == digits.end() && push(number);
  }

  bool Null() { return push(nullptr); }
  bool Bool(bool flag) { return push(flag); }
  bool String(const char* text, unsigned size, bool /*copy*/) {
    return push(std::string_view(text, size));
  }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    const std::string_view key(text, size);
    if (starts.size() == 1) thinning = !rules.thinned.empty() && key == rules.thinned;
    if (starts.size() == 2) skipping = thinning && std::ranges::count(rules.kept, key) == 0;
    push(key);
    stopped = starts.size() == 1 && !rules.last_key.empty() && key == rules.last_key;
    if (stopped && Null()) EndObject(stack.size() / 2);
    return !stopped;
  }
  bool RawNumber(const char* text, unsigned size, bool /*copy*/) {
    return skipping || push_number<std::int64_t>({text, size}) || push_number<double>({text, size});
  }
  bool StartArray() {
    starts.push_back(stack.size());
    if (starts.size() > kMaxJsonDepth) refuse("JSON is nested more than {} deep", kMaxJsonDepth);
    return true;
  }
  bool StartObject() { return StartArray(); }

  // The first value of the list or the object that ends.
  auto close() {
    const auto first = stack.begin() + static_cast<std::ptrdiff_t>(starts.back());
    starts.pop_back();
    if (starts.size() == 1) skipping = false;
    return first;
  }
  bool EndArray(unsigned /*count*/) {
    const auto first = close();
    Json::array_t items(std::make_move_iterator(first), std::make_move_iterator(stack.end()));
    stack.erase(first, stack.end());
    return push(std::move(items));
  }
  bool EndObject(unsigned count) {
    if (count > kMaxJsonKeys) refuse("a JSON object has more than {} keys", kMaxJsonKeys);
    const auto first = close();
    if (skipping) return true;
    Json::object_t members;
    std::bitset<4096> seen;
    members.reserve(count);  // growing would copy each member whole
    for (auto key = first; key != stack.end(); key += 2) {
      // The map would compare each key with all before it.
      auto& name = key->get_ref<std::string&>();
      const std::size_t hash = std::hash<std::string>{}(name) % seen.size();
      if (!seen[hash]) {
        seen.set(hash);
        members.emplace_back(std::move(name), std::move(key[1]));
        continue;
      }
      const auto [place, is_new] = members.emplace(name, nullptr);
      if (!is_new && rules.unique_keys) refuse("the key {:.80} stands twice", compact(*key));
      place->second = std::move(key[1]);
    }
    stack.erase(first, stack.end());
    return push(std::move(members));
  }
};

}  // namespace

Json parse_json(std::string_view text, const JsonRules& rules) {
  ValueBuilder builder;
  builder.rules = rules;
  std::string scratch(text);  // one copy of it all is faster than one of each string and number
  rapidjson::InsituStringStream in(scratch.data());
  constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseValidateEncodingFlag |
                              rapidjson::kParseNumbersAsStringsFlag;
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(in, builder);
  if (!result.IsError() || builder.stopped) return std::move(builder.stack.back());
  const std::string_view before = text.substr(0, result.Offset());
  const bool out_of_range = result.Code() == rapidjson::kParseErrorTermination;
  refuse("not JSON: line {}, column {}: {}", std::ranges::count(before, '\n') + 1,
         before.size() - before.rfind('\n'),
         out_of_range ? "A number is out of range." : GetParseError_En(result.Code()));
}

bool is_json(std::string_view text) try {
  parse_json(text);
  return true;
} catch (const InputError&) {
  return false;
}

}  // namespace warpgauge
