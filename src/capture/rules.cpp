// A rule is known by its words, since plain text leaves its name out.
#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "capture/counters.hpp"

namespace warpgauge {
namespace {

using Words = std::pair<std::string_view, std::string_view>;

// A word that tells each stall's sentence from the others'. The first that is found counts.
constexpr auto kStallWords = std::to_array<Words>({
    {"CTA barrier", "barrier"},
    {"memory barrier", "membar"},
    {"dependency on a L1TEX", "long_scoreboard"},
    {"dependency on a MIO", "short_scoreboard"},
    {"MIO", "mio_throttle"},
    {"local and global", "lg_throttle"},
    {"local/global", "lg_throttle"},
    {"texture operations", "tex_throttle"},
    {"execution pipe", "math_pipe_throttle"},
    {"micro scheduler", "not_selected"},
    {"fixed latency", "wait"},
    {"after EXIT", "drain"},
    {"fetch an instruction", "no_instruction"},
    {"branch target", "branch_resolving"},
    {"constant cache", "imc_miss"},
    {"sleep", "sleeping"},
    {"WARPGROUP", "gmma"},
});

// Rules write their numbers in one way, whatever the locale.
Number number_after(std::string_view text, std::string_view words) {
  const std::size_t at = text.find(words);
  if (at == std::string_view::npos) return std::nullopt;
  text.remove_prefix(at + words.size());
  double number = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  return parsed.ec == std::errc{} && number >= 0 && number < 1e24 ? std::optional(number)
                                                                  : std::nullopt;
}

// Of "FMA is the highest-utilized pipeline", or the part of a shared one that dominates it.
std::optional<Counter> busiest_pipe_in(std::string_view sentences) {
  std::string_view subject = sentences.substr(0, sentences.find(" is the highest-utilized"));
  if (constexpr std::string_view kPart = "dominated by its "; contains(sentences, kPart))
    subject = sentences.substr(sentences.find(kPart), 2 * kPart.size());
  for (const auto& [word, pipe] : {std::pair{"Tensor", counter::kTensorPipe},
                                   {"TC", counter::kTensorPipe},
                                   {"FP64", counter::kFp64Pipe},
                                   {"FP16", counter::kFp16Pipe},
                                   {"FMA", counter::kFp32Pipe},
                                   {"ALU", counter::kIntegerPipe},
                                   {"XU", counter::kSpecialPipe}}) {
    if (contains(subject, word)) return pipe;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::pair<Counter, double>> readings_in_rule(std::string_view sentences) {
  std::vector<std::pair<Counter, double>> readings;
  const auto note = [&](Counter counter, Number value) {
    if (value) readings.emplace_back(counter, *value);
  };
  const auto note_waste = [&](Counter all, Counter ideal) {
    const Number excess = number_after(sentences, "a total of ");
    const Number total = number_after(sentences, "of the total ");
    if (!(excess < total)) return;
    note(all, total);
    note(ideal, total - excess);
  };
  if (contains(sentences, "uncoalesced global accesses"))
    note_waste(counter::kSectors, counter::kIdealSectors);
  if (contains(sentences, "uncoalesced shared accesses"))
    note_waste(counter::kWavefronts, counter::kIdealWavefronts);
  if (contains(sentences, "way bank conflict")) {
    note(contains(sentences, "shared loads") ? counter::kLoadConflicts : counter::kStoreConflicts,
         number_after(sentences, "results in "));
  }
  if (const Number share = number_after(sentences, "highest-utilized pipeline (")) {
    if (const auto pipe = busiest_pipe_in(sentences)) note(*pipe, share);
  }
  if (const std::size_t at = sentences.find("On average, each warp"); at != std::string::npos) {
    const std::string_view first = sentences.substr(at, sentences.find(". ", at) - at);
    const auto* stall = std::ranges::find_if(
        kStallWords, [&](const Words& words) { return contains(first, words.first); });
    if (stall != kStallWords.end()) {
      note(std::ranges::find(counter::kStalls, stall->second, &counter::Named::name)->counter,
           number_after(first, "spends "));
    }
  }
  return readings;
}

}  // namespace warpgauge
