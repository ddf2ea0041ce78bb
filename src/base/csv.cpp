#include "base/csv.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"

namespace warpgauge {
namespace {

constexpr std::string_view kDigits = "0123456789";

// The length of a blank, an apostrophe or a typographic one that stands before three digits.
std::size_t group_separator(std::string_view text) {
  const auto is_wide = [](unsigned char byte) { return byte >= 0x80; };
  const std::size_t length = text.starts_with(' ') || text.starts_with('\'')
                                 ? 1
                                 : std::ranges::find_if_not(text, is_wide) - text.begin();
  const std::string_view rest = text.substr(length);
  return std::min(rest.find_first_not_of(kDigits), rest.size()) == 3 ? length : 0;
}

}  // namespace

const std::vector<std::string_view>& CellSplitter::operator()(std::string_view line,
                                                              char delimiter) {
  const auto add = [](void* text, std::size_t size, void* splitter) {
    auto& self = *static_cast<CellSplitter*>(splitter);
    const std::string_view cell = trim({static_cast<const char*>(text), size});
    self.cells_.emplace_back(self.text_.data() + self.text_.size(), cell.size());
    self.text_ += cell;
  };
  cells_.clear();
  text_.clear();
  text_.reserve(line.size());  // so that it does not move
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, delimiter);
  csv_set_blk_size(&parser, line.size() + 1);
  csv_parse(&parser, line.data(), line.size(), add, nullptr, this);
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  if (csv_fini(&parser, add, nullptr, this) != 0) cells_.clear();
  csv_free(&parser);
  return cells_;
}

Cells csv_cells(std::string_view line, char delimiter) {
  CellSplitter split_cells;
  const auto& cells = split_cells(line, delimiter);
  return {cells.begin(), cells.end()};
}

std::optional<Numeral> parse_numeral(std::string_view cell) {
  if (cell.starts_with('+')) cell.remove_prefix(1);
  std::string digits;
  while (!cell.empty()) {
    if (!digits.empty()) cell.remove_prefix(group_separator(cell));
    if (std::string_view("0123456789.,").find(cell.front()) == std::string_view::npos &&
        (!digits.empty() || cell.front() != '-'))
      break;
    digits += cell.front();
    cell.remove_prefix(1);
  }
  Numeral numeral;
  if (const std::size_t last = digits.find_last_of(".,"); last != std::string::npos) {
    const char mark = digits[last];
    const char other = mark == ',' ? '.' : ',';
    const std::size_t decimals = digits.size() - last - 1;
    const bool repeats = digits.find(mark) != last;
    if (repeats ? decimals != 3 : decimals == 0 && mark == ',') return std::nullopt;
    const bool may_group = decimals == 3 && last >= 1 && last <= 3 && digits.front() > '0' &&
                           digits.find(other) == std::string::npos && !cell.starts_with('e') &&
                           !cell.starts_with('E');
    const char decimal = repeats ? other : mark;
    (may_group && !repeats ? numeral.doubtful_mark : numeral.decimal_mark) = decimal;
    std::erase(digits, repeats ? mark : other);
    std::ranges::replace(digits, ',', '.');
  }
  auto amount = parse_amount(digits.append(cell));
  if (!amount) return std::nullopt;
  numeral.value = amount->value;
  numeral.unit = std::move(amount->unit);
  return numeral;
}

void DecimalMarks::see(const Numeral& numeral) {
  commas_ += numeral.decimal_mark == ',' ? 1 : 0;
  points_ += numeral.decimal_mark == '.' ? 1 : 0;
}

double DecimalMarks::value_of(const Numeral& numeral, bool is_whole) {
  const char mark = numeral.doubtful_mark;
  if (mark == 0) return numeral.value;
  const double grouped = std::round(numeral.value * 1000);
  if ((commas_ == 0) != (points_ == 0))
    return (commas_ > 0) == (mark == ',') ? numeral.value : grouped;
  if (is_whole) return grouped;
  if (mark == '.' && delimiter_ != ';' && commas_ == 0) return numeral.value;

  const bool decimal_comma = commas_ == points_ ? delimiter_ == ';' : commas_ > points_;
  const double likelier = mark == '.' || decimal_comma ? numeral.value : grouped;
  if (!first_ambiguity) {
    std::string written = fmt::format("{:.3f}", numeral.value);
    std::ranges::replace(written, '.', mark);
    first_ambiguity = {
        mark,
        fmt::format("'{}' is ambiguous: it may be {} or, with a thousands separator, {}", written,
                    numeral.value, grouped),
        likelier};
  }
  return likelier;
}

}  // namespace warpgauge
