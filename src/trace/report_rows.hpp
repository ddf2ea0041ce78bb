// The rows of the tables that `nsys stats` and nvprof print: as CSV, or aligned under a rule.
#pragma once

#include "base/csv.hpp"
#include "base/number.hpp"

namespace warpgauge {

class ReportRows {
 public:
  // Nothing unless `line` is such a table's header.
  static std::optional<ReportRows> headed_by(std::string_view line);

  // Whether `line` is a row, which then is the current one.
  bool take(std::string_view line);

  // By name, without its unit. The first of them that the table has.
  using Column = std::optional<std::size_t>;
  [[nodiscard]] Column column(std::initializer_list<std::string_view> names) const;
  [[nodiscard]] const Cells& names() const { return names_; }

  [[nodiscard]] std::string_view text(Column column) const;
  [[nodiscard]] Number count(Column column) const { return number(column, true); }
  // Throws InputError where the table has not said the unit.
  [[nodiscard]] Number microseconds(Column column) const;
  [[nodiscard]] Number bytes(Column column) const;  // or bytes per second

 private:
  ReportRows(std::string_view header, char delimiter);

  void name_columns(const std::vector<std::string_view>& cells);
  bool take_aligned(std::string_view line);
  [[nodiscard]] Number number(Column column, bool is_whole) const;

  std::string header_;
  char delimiter_;                   // a blank where the columns are aligned
  std::vector<std::size_t> starts_;  // of aligned columns
  Cells names_;
  Cells units_;
  bool units_follow_ = false;  // as nvprof has them
  CellSplitter split_;
  std::vector<std::string_view> cells_;
  mutable DecimalMarks marks_;
};

}  // namespace warpgauge
