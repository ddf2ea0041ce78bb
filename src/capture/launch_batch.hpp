// The launches of one table, held until enough of its numbers have shown their decimal mark.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "base/csv.hpp"
#include "capture/counters.hpp"

namespace warpgauge {

// It gets a table's launches, some thousands at a time.
using TakeLaunches = std::function<void(const std::vector<CapturedLaunch>&)>;

class LaunchBatch {
 public:
  static constexpr std::size_t kFull = 4000;

  struct Reading {
    Spelling spelling;
    double value;
    char doubtful_mark = 0;
  };
  struct Launch {
    std::string kernel{}, device_name{}, compute_capability{};
    std::vector<Reading> readings{};
  };

  LaunchBatch(TakeLaunches take, std::vector<std::string>& warnings)
      : take_(std::move(take)), warnings_(warnings) {}

  void begin_table(char delimiter);

  // It lasts until the batch is handed over.
  Launch& add(std::string_view kernel) {
    return launches_.emplace_back(Launch{std::string(kernel)});
  }
  [[nodiscard]] bool is_full() const { return launches_.size() >= kFull; }
  void hand_over();
  [[nodiscard]] bool has_any() const { return handed_over_ || !launches_.empty(); }

  // spelling_of, remembered.
  const std::optional<Spelling>& spelling(std::string_view label, std::string_view unit);

  // A metric that is not read may still show the decimal mark.
  void note(Launch& launch, const std::optional<Spelling>& spelling, std::string_view cell);
  static void note_rule(Launch& launch, std::string_view sentences);
  // Of "(256, 4, 1)".
  static void note_volume(Launch& launch, Counter counter, std::string_view shape);
  static void note_capability(Launch& launch, std::string_view cell);

 private:
  TakeLaunches take_;
  std::vector<std::string>& warnings_;
  DecimalMarks marks_{','};
  std::deque<Launch> launches_;
  std::vector<CapturedLaunch> settled_;
  std::unordered_map<std::string, std::optional<Spelling>> spellings_;
  std::string key_;
  bool handed_over_ = false;
  bool has_doubted_ = false;
};

}  // namespace warpgauge
