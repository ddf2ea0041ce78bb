// The cells of a table, and the numbers in them as any locale writes them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpgauge {

using Cells = std::vector<std::string>;

// One line, since tools print other lines around their tables. Cells come without the blanks around
// them. Empty where a quote is left open, as in a line that was cut short.
Cells csv_cells(std::string_view line, char delimiter);

// The same for many lines, with no allocation for each.
class CellSplitter {
 public:
  // The cells last until the next call.
  const std::vector<std::string_view>& operator()(std::string_view line, char delimiter);

 private:
  std::string text_;
  std::vector<std::string_view> cells_;
};

// A number as it is written, and what follows it.
struct Numeral {
  double value = 0;  // with a doubtful mark taken for the decimal one
  std::string unit{};
  char decimal_mark = 0;   // that its own form shows: ',' for "2,5" and for "1.250.000"
  char doubtful_mark = 0;  // in "8,192" or "8.192", which may be eight or eight thousand
};

// Nothing unless the cell begins with a number.
std::optional<Numeral> parse_numeral(std::string_view cell);

// The one rule for a doubtful mark. The table's other numbers settle it; failing that, a unit that
// has no fractions; and failing that, a point in a table without semicolons is a decimal one. What
// is left is ambiguous.
class DecimalMarks {
 public:
  explicit DecimalMarks(char delimiter) : delimiter_(delimiter) {}

  // Every number must be seen before the first is asked for.
  void see(const Numeral& numeral);
  double value_of(const Numeral& numeral, bool is_whole);

  [[nodiscard]] bool has_seen_a_mark() const { return commas_ + points_ > 0; }

  struct Ambiguity {
    char mark;
    std::string message;
    double read_as;
  };
  std::optional<Ambiguity> first_ambiguity;

 private:
  char delimiter_;
  std::size_t commas_ = 0;
  std::size_t points_ = 0;
};

}  // namespace warpgauge
