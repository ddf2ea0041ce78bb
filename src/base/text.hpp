#pragma once

#include <charconv>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpgauge {

std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);
std::string uppercase(std::string_view text);
inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}
bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts);
inline std::string or_else(const std::string& text, const char* if_empty) {
  return text.empty() ? if_empty : text;
}

// Keeps empty pieces, so that indices are line or column numbers. The pieces point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string joined(const std::vector<std::string>& pieces, std::string_view separator);

// What `project` gives for each item.
template <class Range, class Project>
auto collect(const Range& items, const Project& project) {
  std::vector<std::decay_t<decltype(std::invoke(project, *std::begin(items)))>> all;
  all.reserve(std::size(items));
  for (const auto& item : items) all.push_back(std::invoke(project, item));
  return all;
}

// `words` has one for each enumerator, in order.
template <class Enum>
std::string_view word_for(Enum value, std::initializer_list<std::string_view> words) {
  return words.begin()[static_cast<std::size_t>(value)];
}

// "1 GPU", "8 GPUs"
std::string counted(std::size_t count, std::string_view noun);

// The first few, and "and 5 more".
std::string first_few(const std::vector<std::string>& names, std::size_t most);

// Rows of equal length as lines, with figures flush right.
std::string aligned_table(const std::vector<std::vector<std::string>>& rows,
                          const std::function<bool(std::size_t column)>& holds_figures);

// node9 comes before node10.
bool in_natural_order(const std::string& first, const std::string& second);

bool matches_glob(const std::string& pattern, const std::string& name);

// Spells out control characters, U+FFFE and U+FFFF, so that text from a file can neither drive a
// terminal nor break a format.
std::string printable(std::string_view text);

// Nothing unless all of `text` is one. An integer may be given its base.
template <class T>
std::optional<T> number_from(std::string_view text, auto... base) {
  T number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

// For a terminal.
enum class Ink { plain, bold, faint, green, yellow, red };
std::string in_ink(std::string_view text, Ink ink, bool colour);

// Text for HTML or XML, in an element or in quotes. Bytes that are no UTF-8 are replaced.
std::string markup_text(std::string_view text);

}  // namespace warpgauge
