#include "base/suggestion.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include <optional>
#include <utility>

#include "base/text.hpp"

namespace warpgauge {
namespace {

// What people type, and the word that keys or probes have for it.
// clang-format off
constexpr auto kOtherTerms = std::to_array<std::pair<std::string_view, std::string_view>>({
  {"hbm", "dram"}, {"hbm2", "dram"}, {"hbm3", "dram"}, {"hbm3e", "dram"}, {"gddr", "dram"}, {"vram", "dram"},
  {"gmem", "dram"}, {"mem", "dram"}, {"memory", "dram"}, {"global", "dram"},
  {"smem", "shared"}, {"dsmem", "distributed"}, {"icache", "instruction"}, {"tlb", "translation"},
  {"pcie", "host"}, {"htod", "h2d"}, {"dtoh", "d2h"}, {"nvlink", "peer"}, {"p2p", "peer"},
  {"bandwidth", "gb"}, {"bw", "gb"}, {"bw", "bandwidth"}, {"gbs", "gb"}, {"gbps", "gb"}, {"throughput", "gb"},
  {"flops", "tflop"}, {"tflops", "tflop"}, {"tops", "top"}, {"size", "capacity"}, {"atomics", "atomic"},
  {"float", "fp32"}, {"double", "fp64"}, {"half", "fp16"}, {"barrier", "sync"}, {"power", "w"},
});
// clang-format on

// Letters that are added, dropped, replaced, or swapped with their neighbour.
std::size_t slips_between(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> last = row;
  for (std::size_t i = 0; i < from.size(); ++i) {
    const std::vector<std::size_t> before_last = std::exchange(last, row);
    row[0] = i + 1;
    for (std::size_t j = 0; j < to.size(); ++j) {
      row[j + 1] = std::min({last[j] + (from[i] == to[j] ? 0 : 1), last[j + 1] + 1, row[j] + 1});
      if (i > 0 && j > 0 && from[i] == to[j - 1] && from[i - 1] == to[j])
        row[j + 1] = std::min(row[j + 1], before_last[j - 1] + 1);
    }
  }
  return row.back();
}

std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words(1);
  for (const char letter : lowercase(text)) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
      words.back() += letter;
    } else {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

bool stands_for(const std::string& typed, const std::string& word) {
  return typed == word || (typed.size() >= 3 && word.starts_with(typed)) ||
         std::ranges::count(kOtherTerms,
                            std::pair<std::string_view, std::string_view>(typed, word)) > 0;
}

}  // namespace

bool describes(std::string_view typed, std::string_view name) {
  const auto asked = words_in(typed);
  const auto words = words_in(name);
  return !asked.empty() && std::ranges::all_of(asked, [&](const std::string& each) {
    return std::ranges::any_of(words,
                               [&](const std::string& word) { return stands_for(each, word); });
  });
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& candidates) {
  constexpr std::size_t kLongest = 100;
  const std::string lower = lowercase(typed.substr(0, kLongest));
  const std::size_t most_slips = joined(words_in(lower), "").size() < 8 ? 1 : 2;
  // One slip comes first, then the shortest name that the words describe, then two slips.
  std::optional<std::size_t> best;
  std::string text;
  for (const std::string& candidate : candidates) {
    const std::size_t slips = slips_between(lower, lowercase(candidate.substr(0, kLongest)));
    const bool is_described = describes(lower, candidate);
    if (!is_described && (slips > most_slips || slips >= candidate.size())) continue;
    const std::size_t otherwise = is_described ? 1 + words_in(candidate).size() : kLongest;
    const std::size_t rank = slips <= 1 ? slips : otherwise;
    if (best && *best <= rank) continue;
    best = rank;
    text = "; did you mean '" + candidate + "'?";
  }
  return text;
}

}  // namespace warpgauge
