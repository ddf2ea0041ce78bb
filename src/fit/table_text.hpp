// Tables of numbers as other tools write them: any usual delimiter, quotes, titles and comments.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/csv.hpp"

namespace warpgauge {

// A number, with nothing after it but a unit.
std::optional<Numeral> parse_number_cell(std::string_view cell);

class TextTable {
 public:
  // `text` must outlive it. Throws InputError if no line holds two numbers.
  TextTable(std::string_view text, int (*header_score)(const Cells&));

  // Empty where the table has no header.
  [[nodiscard]] const Cells& names() const { return names_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] char delimiter() const { return delimiter_; }

  struct Row {
    std::size_t line;
    Cells cells;
  };

  // The next row that is not blank, a comment or the header again.
  std::optional<Row> next_row();

 private:
  void find_header(int (*score)(const Cells&));

  std::vector<std::string_view> lines_;
  char delimiter_ = ',';
  std::size_t next_line_ = 0;
  std::size_t columns_ = 0;
  Cells names_;
};

}  // namespace warpgauge
