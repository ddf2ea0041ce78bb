#include "fit/table_text.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/error.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

constexpr std::string_view kCommentMarks = "#%";

bool is_comment(std::string_view line) { return line.find_first_of(kCommentMarks) == 0; }

bool is_rule(std::string_view line) {
  return line.find_first_not_of("-=:+|,; \t") == std::string_view::npos;
}

bool is_number(const std::string& cell) { return parse_number_cell(cell).has_value(); }

// A remark may follow the second cell or a later one. A '#' that begins a cell is part of it.
std::string_view without_remark(std::string_view line, char delimiter) {
  const std::size_t mark = line.find('#', line.find(delimiter));
  const bool is_remark = mark != std::string_view::npos && line[mark - 1] != delimiter &&
                         std::ranges::count(line.substr(0, mark), '"') % 2 == 0;
  return is_remark ? line.substr(0, mark) : line;
}

// Never empty. With blanks for a delimiter, a run of them is one, and "size (KiB)" is one cell.
Cells cells_of(std::string_view line, char delimiter) {
  std::string text(line);
  if (delimiter == ' ') std::ranges::replace(text, '\t', ' ');
  Cells cells;
  for (std::string& cell : csv_cells(without_remark(text, delimiter), delimiter)) {
    if (delimiter == ' ' && !cells.empty() && cell.find_first_of("([") == 0) {
      cells.back() += cell;
    } else if (delimiter != ' ' || !cell.empty()) {
      cells.push_back(std::move(cell));
    }
  }
  while (cells.size() > 1 && cells.back().empty()) cells.pop_back();
  if (delimiter == '|' && cells.size() > 1 && trim(line).starts_with('|'))
    cells.erase(cells.begin());
  return cells.empty() ? Cells{std::string(trim(line))} : cells;
}

// 0 for a line with fewer than two numbers; 2 where they are most of it, as they are not in a
// title.
int row_likeness(const Cells& cells) {
  const auto numbers = static_cast<std::size_t>(std::ranges::count_if(cells, is_number));
  if (numbers < 2 || is_comment(cells.front())) return 0;
  return 2 * numbers >= cells.size() ? 2 : 1;
}

struct Layout {
  char delimiter;
  std::size_t width = 0;  // that most rows have
  int weight = 0;
};

// The comma comes last, since it may be a decimal one.
Layout choose_layout(const std::vector<std::string_view>& lines) {
  constexpr std::size_t kLinesToJudgeBy = 500;
  Layout best{';'};
  for (const char delimiter : {';', '|', '\t', ' ', ','}) {
    std::map<std::size_t, int> weights;
    int all = 0;
    Layout most{delimiter};
    for (const std::string_view line : lines | std::views::take(kLinesToJudgeBy)) {
      const Cells cells = cells_of(line, delimiter);
      const int likeness = row_likeness(cells);
      all += likeness;
      const int weight = weights[cells.size()] += likeness;
      if (weight > most.weight) most = {delimiter, cells.size(), weight};
    }
    if (all > best.weight) best = {delimiter, most.width, all};
  }
  return best;
}

}  // namespace

std::optional<Numeral> parse_number_cell(std::string_view cell) {
  const auto amount = parse_numeral(cell);
  const auto is_letter = [](unsigned char letter) {
    return std::isalpha(letter) != 0 || letter >= 0x80;  // as in "µs"
  };
  return amount && std::ranges::all_of(amount->unit, is_letter) ? amount : std::nullopt;
}

TextTable::TextTable(std::string_view text, int (*header_score)(const Cells&))
    : lines_(split(text, '\n')) {
  const Layout layout = choose_layout(lines_);
  delimiter_ = layout.delimiter;
  // A line of another width is a row only if it begins as one, and not as "clock: 1500 1500".
  const auto first = std::ranges::find_if(lines_, [&](std::string_view line) {
    const Cells cells = cells_of(line, delimiter_);
    return cells.size() == layout.width ? row_likeness(cells) > 0
                                        : row_likeness(cells) > 1 && is_number(cells.front());
  });
  if (first == lines_.end())
    throw InputError(trim(text).empty() ? "the file is empty" : "no line holds two numbers");
  next_line_ = static_cast<std::size_t>(first - lines_.begin());
  columns_ = cells_of(*first, delimiter_).size();
  find_header(header_score);
}

// The nearest line above that is as wide. It may be a comment, but a remark that happens to be as
// wide gives way to a line further up that reads more like a header.
void TextTable::find_header(int (*score)(const Cells&)) {
  std::size_t first_row = next_line_;
  bool has_remark = false;
  for (std::size_t index = next_line_; index-- > 0;) {
    std::string_view line = lines_[index];
    const bool commented = is_comment(trim(line));
    if (commented) line = trim(trim(line).substr(1));
    if (is_rule(line)) continue;
    auto cells = cells_of(line, delimiter_);
    if (cells.size() != columns_) continue;
    if (has_remark) {
      if (score(cells) > score(names_)) names_ = std::move(cells);
      continue;
    }
    // A first row that is damaged is no header. One such as "size,4090" is, if none is above it.
    const bool has_number = !commented && std::ranges::any_of(cells, is_number);
    if (has_number && is_number(cells.front())) {
      next_line_ = first_row = index;
      continue;
    }
    names_ = std::move(cells);
    next_line_ = first_row;
    has_remark = commented;
    if (!has_number && !commented) break;
    first_row = index;
  }
}

std::optional<TextTable::Row> TextTable::next_row() {
  while (next_line_ < lines_.size()) {
    const std::string_view line = lines_[next_line_++];
    // lmbench titles each series with an open quote.
    const bool is_title =
        line.starts_with('"') && std::ranges::count(line, '"') == 1 && contains(line, "=");
    if (is_comment(trim(line)) || is_title ||
        (line.size() > 3 && contains(line, "--") && is_rule(line)))
      continue;
    auto cells = cells_of(line, delimiter_);
    if (cells != names_ && (cells.size() > 1 || !cells.front().empty()))
      return Row{next_line_, std::move(cells)};
  }
  return std::nullopt;
}

}  // namespace warpgauge
