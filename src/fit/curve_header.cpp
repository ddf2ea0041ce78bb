#include "fit/curve_header.hpp"

#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "base/units.hpp"

namespace warpgauge {
namespace {

struct HeaderWord {
  std::string text{};
  bool in_brackets = false;
  bool is_in_name = false;  // it touches a digit, as in "T4", "GB200" and "80GB"
};

// "sizeKiB", "size_kib" and "Size (KiB)" all give "size" and "kib".
std::vector<HeaderWord> words_of(const std::string& name) {
  std::vector<HeaderWord> words;
  bool in_brackets = false;
  unsigned char before = ' ';
  const auto is_letter = [](unsigned char letter) {
    return std::isalpha(letter) != 0 || letter >= 0x80;
  };
  for (const unsigned char letter : name) {
    if (is_letter(letter)) {
      if (!is_letter(before) ||
          (std::isupper(letter) != 0 && std::islower(before) != 0 && words.back().text.size() > 2))
        words.push_back({"", in_brackets, std::isdigit(before) != 0});
      words.back().text += static_cast<char>(std::tolower(letter));
    } else if (std::isdigit(letter) != 0 && is_letter(before)) {
      words.back().is_in_name = true;
    }
    in_brackets = letter == '(' || letter == '[' || (in_brackets && letter != ')' && letter != ']');
    before = letter;
  }
  return words;
}

// Brackets come first, and then the last word. A lone letter is a unit only there.
std::string stated_unit(const std::string& name, bool (*is_unit)(const std::string&)) {
  const auto words = words_of(name);
  std::string stated;
  int best = 0;
  for (const HeaderWord& word : words) {
    const bool is_last = &word == &words.back();
    const bool is_alone = std::ranges::count_if(words, &HeaderWord::in_brackets) == 1;
    const bool is_placed = word.in_brackets ? is_alone : is_last;
    if (word.is_in_name || !is_unit(word.text) || (word.text.size() == 1 && !is_placed)) continue;
    const int rank = 1 + (word.in_brackets ? 2 : 0) + (is_placed ? 1 : 0);
    if (rank > best) stated = word.text;
    best = std::max(best, rank);
  }
  return stated;
}

bool has_word(const std::string& name, std::initializer_list<std::string_view> wanted) {
  return std::ranges::any_of(words_of(name), [&](const HeaderWord& word) {
    return std::ranges::count(wanted, word.text) > 0;
  });
}

}  // namespace

double bytes_per_word(const std::string& unit) {
  const std::string word = lowercase(unit);
  for (const std::string_view prefix :
       {"k", "ki", "kilo", "kibi", "m", "mi", "mega", "mebi", "g", "gi", "giga", "gibi"}) {
    if (word == std::string(prefix) + "byte" || word == std::string(prefix) + "bytes")
      return bytes_per_unit(prefix.substr(0, 1));
  }
  return bytes_per_unit(word);
}

std::string latency_unit_of(const std::string& unit) {
  const std::string word = lowercase(unit);
  if (word == "cy" || word.starts_with("cyc") || word.starts_with("clk") || word == "clocks")
    return "cycles";
  if (seconds_per_unit(word) == 1e-9 || word.starts_with("nanosec")) return "ns";
  if (seconds_per_unit(word) == 1e-6 || word.starts_with("microsec")) return "us";
  return seconds_per_unit(word) == 1e-3 ? "ms" : "";
}

std::string size_unit_in(const std::string& name) {
  return stated_unit(name, [](const std::string& word) { return bytes_per_word(word) > 0; });
}

std::string latency_unit_in(const std::string& name) {
  return latency_unit_of(
      stated_unit(name, [](const std::string& word) { return !latency_unit_of(word).empty(); }));
}

int footprint_score(const std::string& name) {
  if (has_word(name, {"stride"})) return 0;
  if (has_word(name, {"footprint"})) return 3;
  if (has_word(name, {"size", "working", "array", "region"})) return 2;
  return size_unit_in(name).empty() ? 0 : 1;
}

int latency_score(const std::string& name) {
  if (has_word(name, {"stride"})) return 0;
  if (has_word(name, {"latency", "lat"})) return 2;
  return latency_unit_in(name).empty() || has_word(name, {"mhz", "ghz"}) ? 0 : 1;
}

}  // namespace warpgauge
