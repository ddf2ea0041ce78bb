#include "capture/launch_batch.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/text.hpp"

namespace warpgauge {
namespace {

// Nothing for "n/a" and other text. A metric's instances follow it in brackets.
std::optional<Numeral> reading_in(std::string_view cell) {
  const auto number = parse_numeral(trim(cell.substr(0, cell.find_first_of("({"))));
  return number && number->unit.empty() && number->value >= 0 && number->value < 1e24
             ? number
             : std::nullopt;
}

// What a sentence or a launch's shape says gives way to any metric.
constexpr std::size_t kLastRank = 100;

}  // namespace

void LaunchBatch::begin_table(char delimiter) {
  hand_over();
  marks_ = DecimalMarks(delimiter);
}

const std::optional<Spelling>& LaunchBatch::spelling(std::string_view label,
                                                     std::string_view unit) {
  constexpr std::size_t kMostRemembered = 20'000;
  if (spellings_.size() > kMostRemembered) spellings_.clear();
  const auto [known, is_new] = spellings_.try_emplace(key_.assign(label).append("\n").append(unit));
  if (is_new) known->second = spelling_of(label, unit);
  return known->second;
}

void LaunchBatch::note(Launch& launch, const std::optional<Spelling>& spelling,
                       std::string_view cell) {
  if (!spelling && marks_.has_seen_a_mark()) return;
  const auto number = reading_in(cell);
  if (!number) return;
  marks_.see(*number);
  if (spelling && launch.readings.size() < 4 * kMostCounters)
    launch.readings.push_back({*spelling, number->value, number->doubtful_mark});
}

void LaunchBatch::note_rule(Launch& launch, std::string_view sentences) {
  for (const auto& [counter, value] : readings_in_rule(sentences))
    launch.readings.push_back({{counter, kLastRank}, value});
}

void LaunchBatch::note_volume(Launch& launch, Counter counter, std::string_view shape) {
  if (shape.starts_with('(') && shape.ends_with(')')) shape = shape.substr(1, shape.size() - 2);
  const auto sides = split(shape, ',');
  double volume = 1;
  for (const std::string_view side : sides) volume *= reading_in(side).value_or(Numeral{}).value;
  if (sides.size() == 3 && volume >= 1 && volume < 1e24)
    launch.readings.push_back({{counter, kLastRank}, volume});
}

void LaunchBatch::note_capability(Launch& launch, std::string_view cell) {
  if (const auto number = reading_in(cell))
    launch.compute_capability = fmt::format("{:.1f}", number->value);
}

void LaunchBatch::hand_over() {
  if (launches_.empty()) return;
  settled_.clear();
  for (Launch& launch : launches_) {
    CapturedLaunch& settled = settled_.emplace_back();
    settled.kernel = std::move(launch.kernel);
    settled.device_name = std::move(launch.device_name);
    settled.compute_capability = std::move(launch.compute_capability);
    std::array<std::uint8_t, kMostCounters> ranks{};
    for (const auto& [spelling, value, doubtful_mark] : launch.readings) {
      const std::size_t index = spelling.counter.index;
      if (settled.counters.at(index) && ranks.at(index) <= spelling.rank) continue;
      ranks.at(index) = spelling.rank;
      if (index > counter::kBlockSize.index) settled.has_only_times = false;
      settled.counters.at(index) =
          spelling.scale *
          marks_.value_of({.value = value, .doubtful_mark = doubtful_mark}, spelling.is_whole);
    }
  }
  if (const auto& doubt = marks_.first_ambiguity; doubt && !std::exchange(has_doubted_, true))
    warnings_.push_back(fmt::format("{}; it is read as {}", doubt->message, doubt->read_as));
  launches_.clear();
  handed_over_ = true;
  take_(settled_);
}

}  // namespace warpgauge
