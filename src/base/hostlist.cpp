#include "base/hostlist.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/refuse.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

constexpr std::string_view kHostDigits = "0123456789";
constexpr std::size_t kMostDigits = 9;
constexpr std::size_t kLongestName = 255;

bool is_number(std::string_view text) {
  return !text.empty() && text.size() <= kMostDigits &&
         text.find_first_not_of(kHostDigits) == std::string_view::npos;
}

[[noreturn]] void refuse_name(std::string_view name) {
  refuse("'{:.80}' is no host's name, and no range like node[01-04,09]", name);
}

// Each bracket in turn. A range's first number gives the width.
void expand_name(std::string_view whole, const std::string& start, std::string_view rest,
                 std::vector<std::string>& names) {
  const std::size_t open = rest.find_first_of("[]*");
  if (open == std::string_view::npos) {
    names.push_back(start + std::string(rest));
    if (names.size() > kMostHosts) refuse("it names more than {} hosts", kMostHosts);
    return;
  }
  const std::size_t close = rest.find(']');
  if (rest[open] != '[' || close == std::string_view::npos || start.size() > kLongestName)
    refuse_name(whole);
  for (const std::string_view range : split(rest.substr(open + 1, close - open - 1), ',')) {
    const auto ends =
        collect(split(range, '-'), [](std::string_view end) { return std::string(trim(end)); });
    if (ends.size() > 2 || !std::ranges::all_of(ends, is_number) ||
        std::stol(ends.front()) > std::stol(ends.back()))
      refuse_name(whole);
    for (auto number = std::stol(ends.front()); number <= std::stol(ends.back()); ++number) {
      expand_name(
          whole,
          fmt::format("{}{}{:0{}}", start, rest.substr(0, open), number, ends.front().size()),
          rest.substr(close + 1), names);
    }
  }
}

// "01-04,09"
std::string ranges_of(const std::set<std::pair<std::size_t, std::string>>& numbers) {
  std::vector<std::string> ranges;
  std::string first;
  std::string expected;
  for (const auto& [width, number] : numbers) {
    if (number == expected) {
      ranges.back() = fmt::format("{}-{}", first, number);
    } else {
      first = ranges.emplace_back(number);
    }
    expected = fmt::format("{:0{}}", std::stol(number) + 1, width);
  }
  return joined(ranges, ",");
}

}  // namespace

std::string bare_host_name(std::string_view name) {
  return lowercase(name.substr(0, name.find('.')));
}

std::vector<std::string> expand_hostlist(std::string_view text) {
  std::vector<std::string> names;
  std::size_t start = 0;
  bool in_brackets = false;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i < text.size()) {
      in_brackets = text[i] == '[' || (in_brackets && text[i] != ']');
      if (in_brackets || std::string_view(", \t").find(text[i]) == std::string_view::npos) continue;
    }
    const std::string_view name = text.substr(start, i - start);
    if (!name.empty()) expand_name(name, "", name, names);
    start = i + 1;
  }
  return names;
}

std::string compress_hostlist(const std::vector<std::string>& names) {
  // By what stands before and after the last number that is not in the domain.
  std::map<std::pair<std::string, std::string>, std::set<std::pair<std::size_t, std::string>>>
      families;
  std::set<std::string> parts;
  for (const std::string& name : names) {
    const std::size_t end = name.find_last_of(kHostDigits, name.find('.')) + 1;
    const std::size_t start = end == 0 ? 0 : name.find_last_not_of(kHostDigits, end - 1) + 1;
    const std::string number = name.substr(start, end - start);
    if (is_number(number)) {
      families[{name.substr(0, start), name.substr(end)}].emplace(number.size(), number);
    } else {
      parts.insert(name);
    }
  }
  for (const auto& [around, numbers] : families) {
    parts.insert(fmt::format(fmt::runtime(numbers.size() > 1 ? "{}[{}]{}" : "{}{}{}"), around.first,
                             ranges_of(numbers), around.second));
  }
  return joined({parts.begin(), parts.end()}, ",");
}

}  // namespace warpgauge
