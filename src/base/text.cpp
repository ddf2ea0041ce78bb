#include "base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <cstring>

#include "base/json.hpp"

namespace warpgauge {

std::string_view trim(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::string uppercase(std::string_view text) {
  std::string upper(text);
  for (char& letter : upper)
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return upper;
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::string joined(const std::vector<std::string>& pieces, std::string_view separator) {
  return fmt::format("{}", fmt::join(pieces, separator));
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string first_few(const std::vector<std::string>& names, std::size_t most) {
  if (names.size() <= most) return joined(names, ", ");
  return fmt::format(
      "{} and {} more",
      joined({names.begin(), names.begin() + static_cast<std::ptrdiff_t>(most)}, ", "),
      names.size() - most);
}

std::string aligned_table(const std::vector<std::vector<std::string>>& rows,
                          const std::function<bool(std::size_t column)>& holds_figures) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string table;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      table +=
          fmt::format(fmt::runtime(holds_figures(i) ? "{:>{}}  " : "{:<{}}  "), row[i], widths[i]);
    table.erase(table.find_last_not_of(' ') + 1) += '\n';
  }
  return table;
}

bool in_natural_order(const std::string& first, const std::string& second) {
  return strverscmp(first.c_str(), second.c_str()) < 0;
}

bool matches_glob(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (byte < 0x20 || byte == 0x7f) {
      shown += fmt::format("\\x{:02x}", byte);
    } else if (byte == 0xc2 && next >= 0x80 && next < 0xa0) {  // a C1 control, in UTF-8
      shown += fmt::format("\\x{:02x}", next);
      ++i;
    } else if (text.substr(i, 2) == "\xef\xbf" && text.size() > i + 2 &&
               (static_cast<unsigned char>(text[i + 2]) | 1U) == 0xbf) {  // XML forbids these two
      shown += text[i + 2] == '\xbf' ? "\\uffff" : "\\ufffe";
      i += 2;
    } else {
      shown += text[i];
    }
  }
  return shown;
}

std::string in_ink(std::string_view text, Ink ink, bool colour) {
  if (!colour || ink == Ink::plain) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", word_for(ink, {"", "1", "2", "32", "33", "31"}), text);
}

std::string markup_text(std::string_view text) {
  constexpr std::string_view kSpecial = "<>&\"'";
  std::string escaped;
  for (const char letter : valid_utf8(printable(text))) {
    if (kSpecial.find(letter) == std::string_view::npos) {
      escaped += letter;
    } else {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    }
  }
  return escaped;
}

}  // namespace warpgauge
